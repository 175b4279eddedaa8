"""The embedded PostgreSQL server."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg

from cityhall.home import APP_ROLE, DATABASE, OWNER_ROLE
from cityhall.services import account
from cityhall.services.programs import programs
from cityhall.services.server import Server

OPTIONS = {
    "listen_addresses": "",
    "unix_socket_permissions": "0700",
    "max_connections": "200",
    "shared_buffers": "256MB",
    "timezone": "UTC",
    "jit": "off",  # compiling costs more than our short queries do
    "log_checkpoints": "off",
    "log_min_error_statement": "panic",  # a failed statement can quote a tenant's text
}


class Postgres(Server):
    name = "PostgreSQL"

    @property
    def _data(self) -> Path:
        return self.home.path / "postgres"

    def answers(self) -> bool:
        try:
            self._connect().close()
        except psycopg.OperationalError:
            return False
        return True

    def start(self) -> None:
        if not self.answers():
            self.stop()  # one that lives on without its socket
            binaries = programs(self.home.cache)
            if not self._data.exists():
                self._initialise(binaries)
            # No server has this folder, so these are stale, even if their pid is in use again.
            for stale in (self._data / "postmaster.pid", *self.home.sockets.glob(".s.PGSQL.*")):
                stale.unlink(missing_ok=True)
            options = OPTIONS | {"unix_socket_directories": str(self.home.sockets)}
            flags = [f"--{name}={value}" for name, value in options.items()]
            with _reachable(self._data) as (data, handle):
                process = self._launch([binaries / "postgres", "-D", data, *flags], keep=[handle])
            self._await_answer(process)
        self._create_role_and_database()

    def _process(self) -> psutil.Process | None:
        with suppress(OSError, ValueError, psutil.Error):
            server = psutil.Process(int((self._data / "postmaster.pid").read_text().split("\n")[0]))
            ours = f"--unix_socket_directories={self.home.socket_prefix}"
            if any(argument.startswith(ours) for argument in server.cmdline()):
                return server
        return None

    def _initialise(self, binaries: Path) -> None:
        staging = self._data.with_suffix(".partial")
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir()
        # No passwords: whoever can enter the socket's folder can read the data folder too.
        options = [f"--username={OWNER_ROLE}", "--auth-local=trust", "--auth-host=reject"]
        options += ["--encoding=UTF8", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        with _reachable(staging) as (data, handle):
            if self._launch([binaries / "initdb", "-D", data, *options], keep=[handle]).wait():
                raise self._failure()
        staging.rename(self._data)

    def _create_role_and_database(self) -> None:
        with self._connect() as db:
            if not db.execute("SELECT 1 FROM pg_roles WHERE rolname = %s", [APP_ROLE]).rowcount:
                db.execute(f"CREATE ROLE {APP_ROLE} LOGIN NOSUPERUSER NOBYPASSRLS")
            if not db.execute("SELECT 1 FROM pg_database WHERE datname = %s", [DATABASE]).rowcount:
                db.execute(f"CREATE DATABASE {DATABASE}")

    def _connect(self) -> psycopg.Connection:
        url = self.home.embedded_database_url(OWNER_ROLE, "postgres")
        return psycopg.connect(url, autocommit=True, connect_timeout=10)


@contextmanager
def _reachable(folder: Path) -> Iterator[tuple[str, int]]:
    """A path by which the servers' account can use a folder, and the handle that it must inherit.

    Root's home is closed to that account. Through an open handle it needs no right to the folders
    above, so nothing has to be opened up or moved out of the home.
    """
    account.hand_over(folder)
    handle = os.open(folder, os.O_RDONLY)
    try:
        yield str(folder) if account.can_reach(folder.parent) else f"/proc/self/fd/{handle}", handle
    finally:
        os.close(handle)
