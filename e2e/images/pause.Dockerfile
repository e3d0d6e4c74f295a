# Holds a Pod's namespaces open. The base costs nothing: every other image brings it to the node.
ARG BASE_IMAGE=python:3.11-slim
FROM ${BASE_IMAGE}
ENTRYPOINT ["sleep", "infinity"]
