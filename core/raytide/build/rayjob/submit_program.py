"""The program of a submitter that needs its own variables or files.

It runs in the user's image, whose Ray uploads the files. Its arguments are the entrypoint, the rest
of the request, the variables to fill in, and the `session_name` of the Ray that it is meant for.
In any other session it submits nothing, since an earlier Pod of its Job may have done so.
"""

# The kubelet rewrites `$$` and `$(`, so the builder escapes this text like any other argument.
PROGRAM = r"""
import asyncio, json, os, re, signal, sys, time

signal.signal(signal.SIGTERM, lambda *_: os._exit(143))  # PID 1 would ignore it.
os.environ.pop("RAY_ADDRESS", None)
from ray.job_submission import JobSubmissionClient

entrypoint, request, names, session = sys.argv[1], *map(json.loads, sys.argv[2:])
job_id, printed = request["submission_id"], 0
values = {name: os.environ[name] for name in names if name in os.environ}
reference = re.compile(r"\$(?:\((\w+)\)|\{(\w+)\}|(\w+))")

def filled(value):
    if isinstance(value, dict):
        return {key: filled(item) for key, item in value.items()}
    if isinstance(value, list):
        return [filled(item) for item in value]
    if isinstance(value, str):
        return reference.sub(lambda m: values.get(m[1] or m[2] or m[3], m[0]), value)
    return value

def patiently(call):
    deadline = time.monotonic() + 120
    while True:
        try:
            return call()
        except OSError:
            if time.monotonic() > deadline:
                raise
            time.sleep(1)

def status():
    answer = patiently(lambda: client._do_request("GET", "/api/jobs/" + job_id))
    if answer.status_code == 404:
        return None
    answer.raise_for_status()
    return answer.json()["status"]

def is_in_session():
    if session.startswith("head_"):  # An older Ray is known by the id of its head node.
        return session[5:] in client._do_request("GET", "/api/v0/nodes?limit=10000").text
    return client._do_request("GET", "/api/version").json().get("session_name") == session

def submit():
    if not is_in_session():
        sys.exit("Ray's head has restarted, so this attempt is not submitted")
    for field in ("runtime_env", "metadata"):
        request[field] = filled(request.get(field, {}))
    in_shell = values.keys() & re.findall(r"\$\{?[#!]?(\w+)", entrypoint)
    if in_shell:
        own = request["runtime_env"].get("env_vars") or {}
        request["runtime_env"]["env_vars"] = {**{name: values[name] for name in in_shell}, **own}
    command = reference.sub(lambda m: values.get(m[1], m[0]), entrypoint)
    client.submit_job(entrypoint=command, **request)

def show(text, start):
    global printed
    print(text[max(0, printed - start):], end="", flush=True)
    printed = max(printed, start + len(text))

async def follow():
    start = 0
    async for text in client.tail_job_logs(job_id):
        show(text, start)
        start += len(text)

client = patiently(lambda: JobSubmissionClient("http://" + os.environ["RAY_DASHBOARD_ADDRESS"]))
if status() is None:
    submit()
try:
    while status() in ("PENDING", "RUNNING"):
        try:
            asyncio.run(follow())
        except Exception:
            time.sleep(1)
    show(client.get_job_logs(job_id), 0)
    print("Job", job_id, "has ended:", status(), file=sys.stderr)
except (OSError, RuntimeError) as error:
    print("The rest of the log cannot be read:", error, file=sys.stderr)
"""
