import os
import socket
import time
from contextlib import suppress
from urllib.request import ProxyHandler, build_opener

import click
from django.conf import settings

from cityhall.network import local_url
from cityhall.services.embedded import EmbeddedServers
from cityhall.services.processes import Children
from projects.broker import BACKGROUND, LIBRARY, STEPS

WORKERS = (f"{STEPS},{BACKGROUND}", LIBRARY)  # the first holds one copy of each language model


def fetch_models() -> None:
    settings.MODELS.fetch_language_models()
    settings.MODELS.fetch_encoder()


def supervise(listener: socket.socket, servers: EmbeddedServers) -> None:
    """Keep the web process and the workers running until a signal arrives."""
    fetch_models()
    for job, name, place in settings.MODELS.placement():
        click.echo(f"{job.capitalize() + ' model':<13} {name} {place}")
    click.echo(f"{'Data':<13} {settings.HOME.path}")

    url, handle, announced = local_url(listener), listener.fileno(), False
    with Children() as children, suppress(KeyboardInterrupt):
        while True:
            servers.revive()
            children.keep("web", f"--socket={handle}", sockets=[handle])
            for queues in WORKERS:
                children.keep("worker", f"--queues={queues}")
            if not announced and (announced := _is_healthy(url)):
                address = os.environ.get("CITYHALL_URL") or url
                click.secho(f"\nCity Hall is open at {address}", bold=True)
                click.echo("Press Ctrl-C to close it.")
            time.sleep(1 if announced else 0.2)


def _is_healthy(url: str) -> bool:
    try:
        with build_opener(ProxyHandler({})).open(f"{url}/healthz", timeout=5):
            return True
    except OSError:
        return False
