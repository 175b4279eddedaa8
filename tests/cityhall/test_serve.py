import os
import socket
import stat
import subprocess
import sys

import httpx2
import psutil
import pytest

from cityhall.home import Home
from cityhall.services.account import is_root
from tests.support.api import Api
from tests.support.hall import Hall, cityhall, eventually, processes_of


def token(home):
    result = cityhall("token", "--org", "acme", "--email", "a@example.org", CITYHALL_HOME=home.path)
    return result.stdout.splitlines()[-1]


def test_data_outlives_a_crash_and_a_stale_pid_file_and_sigterm_stops_everything(new_home):
    secret = token(new_home)
    assert processes_of(new_home) == []

    with Hall(CITYHALL_HOME=new_home.path) as hall:
        assert "Fast model    openai:quick at 127.0.0.1" in hall.output
        project = Api(hall.url, secret).project()
        children = [
            hall.child(name) for name in ("web", "--queues=steps,background", "--queues=library")
        ]
        hall.process.kill()
        eventually(lambda: not set(children) & set(processes_of(new_home)))
        servers = processes_of(new_home)
        backends = [backend for server in servers for backend in server.children()]
        for process in servers + backends:
            process.kill()
        eventually(lambda: not processes_of(new_home))

    pid_file = new_home.path / "postgres" / "postmaster.pid"
    pid_file.write_text(f"{os.getpid()}\n" + pid_file.read_text().partition("\n")[2])
    with Hall(CITYHALL_HOME=new_home.path) as hall:
        assert Api(hall.url, secret).get(f"projects/{project}/").is_success
    assert hall.process.returncode == 0
    assert processes_of(new_home) == []


def test_a_taken_port_is_reported_before_anything_starts(new_home):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cityhall("serve", "--port", taken.getsockname()[1], CITYHALL_HOME=new_home.path)
    assert result.returncode == 1
    assert "already in use" in result.stderr
    assert not new_home.path.exists()


def test_health_names_what_is_missing(hall):
    def health():
        return httpx2.get(f"{hall.url}/healthz", trust_env=False)

    eventually(lambda: health().status_code == 200)
    worker = hall.child("--queues=library")
    worker.suspend()
    try:
        response = eventually(lambda: (found := health()).status_code == 503 and found)
    finally:
        worker.resume()
    assert (response.json()["library_worker"], response.json()["database"]) == (False, True)
    eventually(lambda: health().status_code == 200)


def test_only_the_web_port_is_open_and_only_on_loopback(hall):
    home = Home.from_environment()
    listening = {
        f"http://{connection.laddr.ip}:{connection.laddr.port}"
        for process in processes_of(home)
        for connection in process.net_connections()
        if connection.status == psutil.CONN_LISTEN
    }
    assert listening == {hall.url}
    assert stat.S_IMODE(home.sockets.stat().st_mode) == 0o700
    assert stat.S_IMODE((home.path / "secret_key").stat().st_mode) == 0o600


@pytest.mark.skipif(not is_root(), reason="Only root can act as another user.")
@pytest.mark.parametrize("name", ["valkey.sock", ".s.PGSQL.5432"])
def test_another_user_cannot_reach_the_embedded_servers(name):
    program = (
        "import os, socket, sys; s = socket.socket(socket.AF_UNIX); "
        "os.setuid(int(sys.argv[1])); s.connect(sys.argv[2])"
    )
    path = Home.from_environment().sockets / name
    root, nobody = (
        subprocess.run([sys.executable, "-c", program, uid, path], capture_output=True)
        for uid in ("0", "65534")
    )
    assert root.returncode == 0
    assert b"PermissionError" in nobody.stderr
