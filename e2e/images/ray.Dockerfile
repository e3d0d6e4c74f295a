ARG BASE_IMAGE=python:3.11-slim
FROM ${BASE_IMAGE}
# Debian's Redis server is the program in redis-tools, under another name.
RUN if ! command -v wget || ! command -v ps || ! command -v redis-cli; then \
        apt-get update && apt-get install -y --no-install-recommends procps redis-tools wget \
        && rm -rf /var/lib/apt/lists/*; \
    fi \
    && ln -s /usr/bin/redis-check-rdb /usr/local/bin/redis-server
ARG RAY_VERSION
COPY constraints.txt /usr/share/ray/
# The other pins were resolved for the pinned Ray and may not suit another version.
RUN --mount=type=secret,id=pip-conf,target=/etc/pip.conf --mount=type=secret,id=pip-cert \
    if grep -qx "ray==${RAY_VERSION}" /usr/share/ray/constraints.txt; then \
        export PIP_CONSTRAINT=/usr/share/ray/constraints.txt; \
    fi \
    && python -m pip install --no-cache-dir --no-compile "ray[default]==${RAY_VERSION}" \
    && python -m compileall -q -j 0 --invalidation-mode unchecked-hash \
        $(python -c "import sysconfig; print(*map(sysconfig.get_path, ['stdlib', 'purelib']))") \
    && mkdir -m 1777 /home/ray
# With these two, Ray also runs under a UID that is not in /etc/passwd.
ENV HOME=/home/ray USER=ray RAY_USAGE_STATS_ENABLED=0
WORKDIR /home/ray
