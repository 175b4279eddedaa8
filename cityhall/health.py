from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, JsonResponse
from redis import RedisError

from projects import broker


def healthz(request: HttpRequest) -> JsonResponse:
    checks = {"database": _database_answers(), **_redis_and_workers()}
    response = JsonResponse(checks, status=200 if all(checks.values()) else 503)
    response._has_been_logged = True  # type: ignore[attr-defined]  # an answer, not an error
    return response


def _database_answers() -> bool:
    try:
        connection.ensure_connection()  # the pool tests a connection before lending it
    except DatabaseError:
        return False
    return True


def _redis_and_workers() -> dict[str, bool]:
    try:
        return {"redis": True} | {
            f"{name}_worker": broker.is_staffed(name) for name in (broker.STEPS, *broker.QUEUES)
        }
    except RedisError:
        return {"redis": False}
