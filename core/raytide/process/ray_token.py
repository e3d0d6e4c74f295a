"""The token for calls to Ray, from the variables that Ray itself reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from raytide.meta import names


@dataclass(frozen=True)
class RayToken:
    """A token, a file that holds one, or neither."""

    value: str | None = field(default=None, repr=False)
    file: Path | None = None

    def read(self) -> str | None:
        """Returns the token. A file is read each time, since the kubelet rotates it."""
        return self.file.read_text().strip() if self.file else self.value


def find_ray_token(env: Mapping[str, str]) -> RayToken:
    """Returns the first source of a token that is set, whatever RAY_AUTH_MODE says."""
    if token := env.get("RAY_AUTH_TOKEN", "").strip():
        return RayToken(token)
    if path := env.get("RAY_AUTH_TOKEN_PATH"):
        return RayToken(file=Path(path))
    if env.get(names.KUBERNETES_AUTH_VARIABLE, "").lower() in ("1", "true"):
        return RayToken(file=Path(names.KUBERNETES_AUTH_FOLDER, "token"))
    return RayToken()
