"""`raytide why`, run in this process."""

from typer.testing import CliRunner

from e2e.harness.api import Api
from e2e.waiting import until
from raytide_cli.main import app


def why(api: Api, *arguments: str) -> str:
    """Returns what it prints for the API's namespace, on one line."""
    scope = ("-n", str(api.namespace), "--kubeconfig", api.env["KUBECONFIG"])
    printed = CliRunner().invoke(app, ["why", *scope, *arguments], catch_exceptions=False).stdout
    return " ".join(printed.split())


def wait_until_why_says(api: Api, *words: str) -> str:
    """Waits until its text has all of these words, and returns it. The last text is printed."""
    text = ""

    def look() -> bool:
        nonlocal text
        text = why(api)
        return all(word in text for word in words)

    try:
        until(f"why to say {words}", look, interval=0.5)
    finally:
        print(text)
    return text
