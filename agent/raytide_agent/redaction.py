"""Keeps the secrets of a runtime environment out of the texts in which Ray quotes it."""

import json
import re
from collections.abc import Iterable, Iterator

_HIDDEN = "<hidden>"
# Hiding values such as "1" and "true" would only garble a message.
_SHORTEST_SECRET = 5
_MOST_SECRETS = 1_000
_URL_USER = re.compile(r"(?<=://)[^/\s]{1,2000}(?=@)")
_URL_QUERY = re.compile(r"(://[^\s?]{1,500}\?)[^\s'\"]+")
# Pydantic quotes the two ends of a value that it refuses, and so parts of secrets.
_QUOTED_INPUT = re.compile(r", input_value=.{0,200}?, input_type=\w+")
_SECRET_KEYS = ("runtime_env", "args", "user_config", "ssl_keyfile_password")


def hide_credentials(text: str, runtime_env: object) -> str:
    """Hides the variables' values, and the users and queries of URLs.

    Names of packages and files stay, since a failure to install one has to say which.
    """
    variables = runtime_env.get("env_vars") if isinstance(runtime_env, dict) else None
    return hide(text, _strings(variables))


def hide_all_values(text: str, runtime_env: object) -> str:
    """Hides every value of a runtime environment, for a text that may quote the whole request."""
    return hide(text, _strings(runtime_env))


def secret_parts(value: object) -> list[object]:
    """Returns each runtime_env, args, user_config and password in a request, however deep."""
    if isinstance(value, list):
        return [part for item in value for part in secret_parts(item)]
    if not isinstance(value, dict):
        return []
    own = [value[key] for key in _SECRET_KEYS if key in value]
    return own + secret_parts([item for key, item in value.items() if key not in _SECRET_KEYS])


def serve_secrets(config: object) -> list[str]:
    """Returns the texts of a Serve config that no status may show.

    Of a runtime environment, these are the ones that `hide_credentials` hides.
    """
    if isinstance(config, list):
        return [secret for item in config for secret in serve_secrets(item)]
    secrets: list[str] = []
    for key, part in config.items() if isinstance(config, dict) else ():
        if key == "runtime_env" and isinstance(part, dict):
            secrets += (*_strings(part.get("env_vars")), *_url_users(part))
        elif key in _SECRET_KEYS:
            secrets += (*_strings(part), *_url_users(part))
        else:
            secrets += serve_secrets(part)
    return secrets


def _url_users(value: object) -> Iterator[str]:
    """Yields the users and passwords in URLs. An older Ray names a download's folder after them."""
    for user in (user for text in _strings(value) for user in _URL_USER.findall(text)):
        yield from _strings([*user.split(":", 1), re.sub(r"[:@+.()]", "_", user)])


def hide(text: str, secrets: Iterable[str]) -> str:
    """Hides these secrets, and the users and queries of URLs."""
    if not text:
        return text
    text = _QUOTED_INPUT.sub("", text)
    longest_first = sorted(set(secrets), key=lambda secret: (-len(secret), secret))
    if len(longest_first) > _MOST_SECRETS:
        return f"Ray's message is hidden: there are over {_MOST_SECRETS} values to keep out of it."
    for secret in longest_first:
        # Python escapes an apostrophe only in a string that has a double quote too.
        quoted = repr(secret)[1:-1], repr(f'"{secret}')[2:-1], json.dumps(secret)[1:-1]
        for form in dict.fromkeys((secret, *quoted)):
            text = text.replace(form, _HIDDEN)
    return _URL_QUERY.sub(rf"\1{_HIDDEN}", _URL_USER.sub(_HIDDEN, text))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
    elif isinstance(value, str) and len(value) >= _SHORTEST_SECRET and value not in _HIDDEN:
        yield value
