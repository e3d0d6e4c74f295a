"""A Redis in a test's namespace, and the options of a cluster that uses it."""

from raytide.meta import kinds

PASSWORD = "two words; $HOME"
_FROM_SECRET = {"valueFrom": {"secretKeyRef": {"name": "redis", "key": "password"}}}
REDIS = {"gcsFaultToleranceOptions": {"redisAddress": "redis:6379", "redisPassword": _FROM_SECRET}}


def start_redis(api, image):
    container = {
        "name": "redis",
        "image": image,
        "command": ["redis-server", "--requirepass", PASSWORD],
    }
    container["readinessProbe"] = {"tcpSocket": {"port": 6379}, "periodSeconds": 1}
    labels = {"app": "redis"}
    api.create(
        kinds.POD,
        {"metadata": {"name": "redis", "labels": labels}, "spec": {"containers": [container]}},
    )
    service = {"selector": labels, "ports": [{"port": 6379}]}
    api.create(kinds.SERVICE, {"metadata": {"name": "redis"}, "spec": service})
    api.create(kinds.SECRET, {"metadata": {"name": "redis"}, "stringData": {"password": PASSWORD}})
    api.kubectl("wait", "--for=condition=Ready", "pod/redis")
