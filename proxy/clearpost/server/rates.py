"""One rate limit for each token, over all routes, workers and replicas."""

import time
from pathlib import Path
from typing import Any

import limits
from flask import Flask, g
from flask_limiter import Limiter, RateLimitExceeded

from clearpost.errors import SetupError
from clearpost.server.access import caller
from clearpost.server.errors import ApiError
from clearpost.server.settings import Settings
from clearpost.server.shared_counts import SharedCounts

_REDIS: dict[str, Any] = {"socket_timeout": 0.5, "socket_connect_timeout": 0.5}


def check_settings(settings: Settings) -> None:
    """Raise SetupError for a limit or a Redis address that cannot work."""
    try:
        usable = all(limit.amount > 0 for limit in limits.parse_many(settings.rate_limit))
    except ValueError:
        usable = False
    if not usable:
        raise SetupError("CLEARPOST_RATE_LIMIT must look like 600/minute.")
    if not settings.redis_url:
        return
    try:
        redis = limits.storage.RedisStorage(settings.redis_url, **_REDIS)
    except (limits.errors.ConfigurationError, ValueError):
        raise SetupError(
            "CLEARPOST_REDIS_URL must look like redis://HOST:6379, and needs the `replicas` extra: "
            "pip install '.[replicas]'"
        ) from None
    if not redis.check():
        raise SetupError("Redis does not answer at CLEARPOST_REDIS_URL. Check its address and password.")


def limit_rates(app: Flask, settings: Settings, scratch: Path) -> None:
    """Call it after `require_tokens`, and before the fork."""
    limiter = Limiter(
        lambda: caller().key,
        app=app,
        application_limits=[settings.rate_limit],
        storage_uri=settings.redis_url or f"{SharedCounts.STORAGE_SCHEME[0]}://",
        storage_options=_REDIS if settings.redis_url else {"folder": str(scratch)},
        key_prefix="clearpost",
        # While Redis is down each worker counts alone, and posts are still checked.
        in_memory_fallback_enabled=bool(settings.redis_url),
    )
    limiter.request_filter(lambda: "caller" not in g)

    @app.errorhandler(RateLimitExceeded)
    def refuse(error: RateLimitExceeded) -> Any:
        breached = limiter.current_limit
        wait = breached.window.reset_time - time.time() if breached else 1
        message = f"This token has used up its {error.limit.limit}."
        return app.handle_user_exception(ApiError(429, "rate_limited", message, retry_after=wait))
