"""The operator's orders to an agent, and the agent's report. Each is JSON in a ConfigMap.

The operator decides, and the agent only talks to Ray. Both formats may gain fields, since an agent
keeps running through an upgrade of the operator.
"""

from typing import Annotated, TypeVar

from pydantic import AfterValidator, Field, ValidationError

from raytide.meta.base import ApiModel, Json, Sentence
from raytide.meta.limits import is_within
from raytide.meta.times import LATEST
from raytide.protocol.serve import ServeOrder, ServeReport

_Message = TypeVar("_Message", bound=ApiModel)

ORDERS_KEY, REPORT_KEY = "orders.json", "report.json"
# The variables of the agent's container. It also gets Ray's own RAY_AUTH_* variables.
AGENT_NAME_VARIABLE = "RAYTIDE_AGENT_NAME"
NAMESPACE_VARIABLE = "RAYTIDE_NAMESPACE"
DASHBOARD_HOST_VARIABLE = "RAYTIDE_DASHBOARD_HOST"
DASHBOARD_PORT_VARIABLE = "RAYTIDE_DASHBOARD_PORT"
# A container that has exited makes its Pod unready, which would take a head out of its Service.
RESTARTS_ITSELF_VARIABLE = "RAYTIDE_AGENT_RESTARTS_ITSELF"
# The folder with `token` and `ca.crt` for the API server, as in any Pod.
CREDENTIAL_FOLDER = "/var/run/secrets/kubernetes.io/serviceaccount"
# The key in the metadata of a Ray job that says which attempt submitted it.
ATTEMPT_METADATA = "raytide.io/attempt"
# While it has a job that has not ended, the agent writes its report at least this often.
HEARTBEAT_SECONDS = 60
MAX_ORDERS_BYTES = 2**20
MAX_REPORT_BYTES, MAX_REPORT_VALUES = 128 * 1024, 1_000
MAX_SERVE_REPORT_BYTES, MAX_SERVE_REPORT_VALUES = 768 * 1024, 40_000
MAX_MESSAGE_LENGTH = 8_000

# Ray had the job, or may have had it, and has lost it or its driver.
LOST = "Lost"
# Ray never ran it, and never will: it refused the request, or the agent did not send it.
REFUSED = "Refused"


def keep_ends(text: str) -> str:
    """Cuts the middle out of a long message. Ray's starts with the cause and ends with the log."""
    if len(text) <= MAX_MESSAGE_LENGTH:
        return text
    return f"{text[:1000]}\n...\n{text[1005 - MAX_MESSAGE_LENGTH :]}"


_LongText = Annotated[str, AfterValidator(keep_ends)]
_Seconds = Annotated[float, Field(ge=0, le=LATEST)]


class JobOrder(ApiModel):
    # Names the attempt. A report on another attempt counts for nothing.
    attempt: str
    submission_id: str
    # The body of Ray's POST /api/jobs/. With none, the agent only watches.
    request: Json | None = None
    # KubeRay may have submitted the job, so a record without this attempt's mark is ours too.
    may_exist: bool = False
    # Whether the cluster can get a node that holds the driver. If not, one has to be there now.
    can_add_node: bool = True
    # Ray has had the job, or nobody will submit it any more. So an unknown id is final.
    expected: bool = False
    # Stop the job, and never submit it.
    stop: bool = False
    # Copy the driver's log to the agent's own.
    print_log: bool = False


class Orders(ApiModel):
    job: JobOrder | None = None
    serve: ServeOrder | None = None


class JobFailure(ApiModel):
    # LOST or REFUSED.
    reason: Sentence
    message: _LongText


class JobReport(ApiModel):
    attempt: Sentence
    # Ray's session_name, which changes when the GCS starts empty.
    session: Sentence = ""
    # Stored before the POST, so that no agent repeats it in another session.
    submitting: bool = False
    # Ray's own status, message and times. The status is empty until Ray has shown the job.
    status: Sentence = ""
    message: _LongText = ""
    start_time: _Seconds | None = None
    end_time: _Seconds | None = None
    # The address of the node that has the driver and its log.
    driver_ip: Sentence = ""
    # Ray has taken the call to stop the job, or does not have the job.
    stop_sent: bool = False
    # Once set, it never changes. Neither does a final status.
    failure: JobFailure | None = None
    log_printed: bool = False


class AgentReport(ApiModel):
    # When it was written, by the agent's clock. Only the fact that it changes is used.
    time: _Seconds = 0
    # Why calls to Ray fail, and for how long they have.
    problem: Sentence | None = None
    problem_seconds: _Seconds = 0
    job: JobReport | None = None
    # None until the dashboard has answered this agent once.
    serve: ServeReport | None = None


def read_orders(config_map: Json | None) -> Orders | None:
    """Parses the orders in a ConfigMap. Returns None if they are missing, too large or invalid."""
    return _read(Orders, config_map, ORDERS_KEY, size=MAX_ORDERS_BYTES)


def read_agent_report(config_map: Json | None) -> AgentReport | None:
    """Parses the report in a ConfigMap. Returns None if it is missing, too large or invalid."""
    return _read(
        AgentReport, config_map, REPORT_KEY, size=MAX_REPORT_BYTES, values=MAX_REPORT_VALUES
    )


def read_serve_report(config_map: Json | None) -> AgentReport | None:
    """Parses the report of a RayService's agent, which may be larger than one on a job."""
    most = {"size": MAX_SERVE_REPORT_BYTES, "values": MAX_SERVE_REPORT_VALUES}
    return _read(AgentReport, config_map, REPORT_KEY, **most)


def _read(model: type[_Message], config_map: Json | None, key: str, **most: int) -> _Message | None:
    text = ((config_map or {}).get("data") or {}).get(key)
    if not (text and is_within(text, **most)):
        return None
    try:
        return model.model_validate_json(text)
    except ValidationError:
        return None
