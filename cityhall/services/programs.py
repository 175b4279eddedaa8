"""Installs PostgreSQL, pgvector and Valkey from conda-forge, once."""

import asyncio
import os
import shutil
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from filelock import FileLock

from cityhall.services.account import can_reach
from projects.errors import Refusal

# A data folder opens only under its own major version of PostgreSQL, so that one is fixed.
PACKAGES = ("postgresql 18.*", "pgvector >=0.8.1,<0.9", "valkey-server 9.*")
RELEASE = "postgresql-18-valkey-9"
PUBLIC_CACHE = Path("/var/cache/cityhall")


def programs(cache: Path) -> Path:
    """The folder that holds the programs. Only the first call needs the network."""
    prefix, packages = cache / RELEASE, cache / "conda"
    _install(prefix, packages, lambda: _solve(packages))
    if can_reach(prefix):
        return prefix / "bin"
    # Under root the servers' account cannot enter a cache in /root, and the programs have their
    # own path built in, so the same packages are installed again where it can.
    _install(PUBLIC_CACHE / RELEASE, packages, lambda: _installed_in(prefix))
    return PUBLIC_CACHE / RELEASE / "bin"


def _install(prefix: Path, packages: Path, records: Callable[[], Awaitable[list[Any]]]) -> None:
    receipt = prefix / "installed-at"  # also tells if the cache has been moved

    def is_installed() -> bool:
        return receipt.exists() and receipt.read_text() == str(prefix)

    async def install() -> None:
        import rattler

        chosen = await records()
        shutil.rmtree(prefix, ignore_errors=True)  # what an interrupted start left
        await rattler.install(chosen, prefix, packages / "packages", execute_link_scripts=False)

    if is_installed():
        return
    umask = os.umask(0o022)  # the servers' account must be able to run them
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{prefix}.lock"):
            if not is_installed():
                print(f"Installing PostgreSQL, pgvector and Valkey in {prefix}", file=sys.stderr)
                asyncio.run(install())
                receipt.write_text(str(prefix))
    except Exception as error:  # rattler's errors share no base class
        raise Refusal(
            f"Could not install PostgreSQL and Valkey from conda-forge: {error}\n"
            "Check the network and start again, or set DATABASE_URL and REDIS_URL."
        ) from error
    finally:
        os.umask(umask)


async def _solve(packages: Path) -> list[Any]:
    import rattler

    return await rattler.solve(
        ["conda-forge"],
        PACKAGES,
        gateway=rattler.Gateway(cache_dir=packages / "repodata"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )


async def _installed_in(prefix: Path) -> list[Any]:
    import rattler

    return [rattler.PrefixRecord.from_path(file) for file in prefix.glob("conda-meta/*.json")]
