"""The address that the web process listens on."""

import errno
import ipaddress
import os
import socket

import psutil

from projects.errors import Refusal


def listen(host: str, port: int) -> socket.socket:
    """Taken before anything slow happens, so that a port in use is reported at once."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Refusal(
                f"Port {port} is already in use on {host}. "
                f"Stop what is using it, or choose another: --port {port + 1}"
            ) from error
        raise Refusal(f"Cannot listen on {host}, port {port}: {error.strerror}.") from error
    names = [_bracketed(host)]
    if ipaddress.ip_address(listener.getsockname()[0]).is_unspecified:
        names += [socket.gethostname(), *_own_addresses()]
    os.environ["CITYHALL_HOSTS"] = ",".join([*names, os.environ.get("CITYHALL_HOSTS", "")])
    return listener


def local_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{_bracketed(host)}:{port}"


def _own_addresses() -> list[str]:
    return [
        _bracketed(address.address)
        for addresses in psutil.net_if_addrs().values()
        for address in addresses
        if address.family in (socket.AF_INET, socket.AF_INET6)
    ]


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host
