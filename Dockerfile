# Any Debian 12 or later will do as the base, for amd64 or arm64.
ARG BASE=debian:bookworm-slim

FROM $BASE AS python
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates python3 \
    && rm -rf /var/lib/apt/lists/*

FROM python AS build
RUN apt-get update && apt-get install --yes --no-install-recommends python3-venv
COPY pyproject.toml requirements.lock README.md /source/
COPY engine /source/engine
COPY daemon /source/daemon
RUN python3 -m venv /opt/ink2mqtt \
    && /opt/ink2mqtt/bin/pip install --no-cache-dir --constraint /source/requirements.lock '/source[words]'

FROM python AS daemon
COPY --from=build /opt/ink2mqtt /opt/ink2mqtt
RUN useradd --uid 1883 --user-group ink2mqtt && install -d -o ink2mqtt -g ink2mqtt -m 700 /data /login
# The embedded broker listens on loopback only, where nobody outside the container could reach it.
ENV PATH=/opt/ink2mqtt/bin:$PATH \
    INK2MQTT_STATE_DIR=/data \
    HF_HOME=/tmp/huggingface \
    INK2MQTT_PAD__HOST=0.0.0.0 \
    INK2MQTT_EMBEDDED__ENABLED=false
USER 1883:1883
VOLUME /data
EXPOSE 8765
HEALTHCHECK --interval=60s --timeout=20s --start-period=60s CMD ["ink2mqtt", "status"]
CMD ["ink2mqtt", "run"]
