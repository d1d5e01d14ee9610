"""The routes that tell a load balancer whether the process is up and can serve games."""

from flask import Response

from kings_corner.http.operations import Operations, Tag
from kings_corner.http.replies import as_json
from kings_corner.http.service import current_service
from kings_corner.infra.redis.readiness import require_ready
from kings_corner.site.schemas import Health

api = Operations(__name__, Tag("health", "Probes for load balancers and orchestrators."))


@api.plain("GET", "/healthz", answer=Health)
def get_health() -> Response:
    """Is the process up?

    This checks nothing else, so it passes even while Redis is down.
    """
    return as_json({"status": "ok"})


@api.plain("GET", "/readyz", answer=Health, errors=[503])
def get_readiness() -> Response:
    """Can games be served?

    Passes when Redis, or any shard of a cluster, takes a scripted write, a publish and every other
    command that the service sends. A 503 names what is missing.
    """
    require_ready(current_service().database)
    return as_json({"status": "ok"})
