"""The embedded Valkey server. It saves nothing: Postgres can replace all that it holds."""

import psutil
from redis import Redis, RedisError

from cityhall.services.programs import programs
from cityhall.services.server import Server


class Valkey(Server):
    name = "Valkey"

    def answers(self) -> bool:
        return self.is_alive()

    def start(self) -> None:
        if self.answers():
            return
        options = {
            "port": "0",
            "unixsocket": str(self.home.sockets / "valkey.sock"),
            "unixsocketperm": "700",
            "dir": str(self.home.sockets),
            "save": "",
            "loglevel": "warning",
        }
        flags = [part for name, value in options.items() for part in (f"--{name}", value)]
        self._await_answer(self._launch([programs(self.home.cache) / "valkey-server", *flags]))

    def _process(self) -> psutil.Process | None:
        try:
            with Redis.from_url(self.home.redis_url, socket_timeout=10) as client:
                return psutil.Process(client.info("server")["process_id"])
        except (RedisError, psutil.NoSuchProcess):
            return None
