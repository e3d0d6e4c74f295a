ARG BASE_IMAGE=python:3.11-slim
FROM ${BASE_IMAGE}
COPY constraints.txt /opt/plugin/
RUN --mount=type=secret,id=pip-conf,target=/etc/pip.conf --mount=type=secret,id=pip-cert \
    python -m pip install --no-cache-dir -c /opt/plugin/constraints.txt grpcio protobuf
COPY e2e /opt/plugin/e2e
RUN python -m compileall -q --invalidation-mode unchecked-hash /opt/plugin
WORKDIR /opt/plugin
ENTRYPOINT ["python", "-m", "e2e.fake_gpu"]
