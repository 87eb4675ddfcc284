# Mosquitto for compose.yaml.
ARG BASE=debian:bookworm-slim

FROM $BASE
RUN apt-get update \
    && apt-get install --yes --no-install-recommends mosquitto mosquitto-clients \
    && rm -rf /var/lib/apt/lists/* \
    && install -d -o 1883 -g 1883 -m 700 /data /login
COPY config/mosquitto.conf /etc/mosquitto/ink2mqtt.conf
COPY config/mosquitto.acl /etc/mosquitto/ink2mqtt.acl
COPY deploy/ink2mqtt-login deploy/broker/start-broker /usr/local/bin/
ENV MOSQUITTO_DIR=/data MOSQUITTO_PID=/tmp/mosquitto.pid MQTT_PORT=1883 XDG_CONFIG_HOME=/tmp
# The daemon's user, which has to read its password.
USER 1883:1883
VOLUME /data
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s CMD ["mosquitto_sub", "-t", "ink/bridge/state", "-E"]
CMD ["start-broker"]
