"""Opening gRPC channels to Ray's servers, with the cluster's credentials."""

import grpc

from raytide_autoscaler.settings import Tls

_OPTIONS = (
    ("grpc.enable_http_proxy", 0),
    # Each of these adds to the cost of every poll.
    ("grpc.enable_retries", 0),
    ("grpc.enable_channelz", 0),
    ("grpc.http2.bdp_probe", 0),
    # The default backoff grows to two minutes, and the GCS starts after us.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
)


def open_channel(address: str, *, tls: Tls | None, max_reply_bytes: int) -> grpc.aio.Channel:
    """Returns a channel that connects at its first call, and refuses a longer reply unread."""
    options = (*_OPTIONS, ("grpc.max_receive_message_length", max_reply_bytes))
    if tls is None:
        return grpc.aio.insecure_channel(address, options)
    credentials = grpc.ssl_channel_credentials(tls.authority, tls.key, tls.certificate)
    return grpc.aio.secure_channel(address, credentials, options)


def authorization(token: str | None) -> tuple[tuple[str, str], ...]:
    """Returns a call's metadata, which is empty if there is no token."""
    return (("authorization", f"Bearer {token}"),) if token else ()
