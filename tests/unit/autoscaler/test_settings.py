import pytest

from raytide_autoscaler.settings import SettingsError, from_environment

BASE = {"RAY_CLUSTER_NAME": "c", "RAY_CLUSTER_NAMESPACE": "n"}


def test_no_token_is_sent_while_auth_is_off():
    env = BASE | {"RAY_AUTH_TOKEN": "s3cret\n"}
    assert from_environment(env).read_token() == "s3cret"
    assert from_environment(env | {"RAY_AUTH_MODE": "disabled"}).read_token() is None
    assert "s3cret" not in repr(from_environment(env))


def test_an_ipv6_head():
    assert from_environment(BASE | {"RAYTIDE_GCS_HOST": "fd00::1"}).gcs_address == "[fd00::1]:6379"


@pytest.mark.parametrize(
    "bad", [{"RAY_CLUSTER_NAME": ""}, {"RAYTIDE_GCS_PORT": "x"}, {"RAY_AUTH_TOKEN_PATH": "/none"}]
)
def test_a_bad_variable_is_named(bad):
    with pytest.raises(SettingsError, match=next(iter(bad))):
        from_environment(BASE | bad)
