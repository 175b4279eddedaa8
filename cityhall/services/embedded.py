"""Runs a home's servers for as long as any command uses them.

Each user holds a shared lock. Whoever leaves last stops the servers, and after a crash the next
command adopts those that were left. The kernel frees a dead process's lock, so none goes stale.
"""

import fcntl
import shutil
import stat
import tempfile
from pathlib import Path

from filelock import FileLock

from cityhall.home import Home
from cityhall.services import account
from cityhall.services.postgres import Postgres
from cityhall.services.server import Server
from cityhall.services.valkey import Valkey


class EmbeddedServers:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._servers: list[Server] = []
        if home.embeds_database:
            self._servers.append(Postgres(home))
        if home.embeds_redis:
            self._servers.append(Valkey(home))
        self._changing = FileLock(home.path / "servers.lock")

    def __enter__(self) -> "EmbeddedServers":
        with self._changing:
            self._users = (self._home.path / "users.lock").open("w")
            fcntl.flock(self._users, fcntl.LOCK_SH)
            try:
                self._start()
            except BaseException:
                self.__exit__()
                raise
        return self

    def __exit__(self, *_: object) -> None:
        with self._changing, self._users:
            try:
                fcntl.flock(self._users, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return
            if self._servers and self._has_socket_folder():
                for server in self._servers:
                    server.stop()
                shutil.rmtree(self._home.sockets)
                self._home.socket_link.unlink()

    def revive(self) -> None:
        """Start again a server that has died. One that is only recovering is left to finish."""
        for server in self._servers:
            if not server.is_alive():
                with self._changing:
                    server.start()

    def _start(self) -> None:
        if self._servers and not self._has_socket_folder():
            prefix = self._home.socket_prefix
            folder = Path(tempfile.mkdtemp(prefix=prefix.name, dir=prefix.parent))
            account.hand_over(folder)
            self._home.socket_link.unlink(missing_ok=True)
            self._home.socket_link.symlink_to(folder)
        for server in self._servers:
            server.start()

    def _has_socket_folder(self) -> bool:
        """The link may have been copied from another home, or its name taken after a reboot."""
        folder = self._home.sockets
        if not (str(folder).startswith(str(self._home.socket_prefix)) and folder.is_dir()):
            return False
        status = folder.stat()
        return status.st_uid == account.service_uid() and stat.S_IMODE(status.st_mode) == 0o700
