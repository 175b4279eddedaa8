"""Where an installation keeps its things, and how it reaches its servers."""

import hashlib
import os
import secrets
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock
from platformdirs import user_cache_path, user_data_path

from projects.errors import Refusal

DATABASE = APP_ROLE = "cityhall"
OWNER_ROLE = "cityhall_owner"


@dataclass(frozen=True)
class Home:
    path: Path
    cache: Path

    @classmethod
    def from_environment(cls) -> "Home":
        path = os.environ.get("CITYHALL_HOME") or user_data_path("cityhall")
        cache = os.environ.get("CITYHALL_CACHE") or user_cache_path("cityhall")
        home = cls(Path(path).expanduser().resolve(), Path(cache).expanduser().resolve())
        try:
            home.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise Refusal(f"Cannot use {home.path} as CITYHALL_HOME: {error.strerror}.") from error
        return home

    @property
    def socket_link(self) -> Path:
        return self.path / "sockets"

    @property
    def socket_prefix(self) -> Path:
        mark = hashlib.sha256(bytes(self.path)).hexdigest()[:10]
        return Path("/tmp").resolve() / f"cityhall-{mark}-"  # not TMPDIR, which can be long too

    @property
    def sockets(self) -> Path:
        """A socket's path may have only about 100 bytes, so the folder lies outside the home."""
        return self.socket_link.resolve()

    @property
    def embeds_database(self) -> bool:
        return not os.environ.get("DATABASE_URL")

    @property
    def embeds_redis(self) -> bool:
        return not os.environ.get("REDIS_URL")

    def embedded_database_url(self, role: str, database: str = DATABASE) -> str:
        return f"postgresql://{role}@/{database}?host={quote(str(self.sockets))}&port=5432"

    @property
    def database_url(self) -> str:
        return os.environ.get("DATABASE_URL") or self.embedded_database_url(APP_ROLE)

    @property
    def owner_database_url(self) -> str:
        if self.embeds_database:
            return self.embedded_database_url(OWNER_ROLE)
        return os.environ.get("DATABASE_OWNER_URL") or self.database_url

    @property
    def redis_url(self) -> str:
        return os.environ.get("REDIS_URL") or f"unix://{self.sockets}/valkey.sock"

    def secret_key(self) -> str:
        if key := os.environ.get("SECRET_KEY"):
            return key
        file = self.path / "secret_key"
        with FileLock(self.path / "secret_key.lock"):
            if not (file.exists() and file.stat().st_size):
                file.touch(mode=0o600)
                file.write_text(secrets.token_urlsafe(50))
            return file.read_text()
