# The daemon, and a Mosquitto that makes its own logins. See docs/install.md.
#
#   docker compose up --build --wait
#   docker compose exec ink2mqtt ink2mqtt pair
#
# Both use the host's network, so that the pad's links name an address that other devices can reach.
name: ink2mqtt

services:
  broker:
    build:
      context: .
      dockerfile: deploy/broker/Dockerfile
      args:
        BASE: ${BASE:-debian:bookworm-slim}
    network_mode: host
    environment:
      MQTT_PORT: ${MQTT_PORT:-1883}
    volumes:
      - broker:/data
      - login:/login
      - ./config/mosquitto.acl:/etc/mosquitto/ink2mqtt.acl:ro
    restart: unless-stopped

  ink2mqtt:
    build:
      context: .
      args:
        BASE: ${BASE:-debian:bookworm-slim}
    network_mode: host
    depends_on:
      broker:
        condition: service_healthy
    environment:
      INK2MQTT_CONFIG: /etc/ink2mqtt/ink2mqtt.toml
      INK2MQTT_BROKER__URL: mqtt://127.0.0.1:${MQTT_PORT:-1883}
      INK2MQTT_BROKER__USERNAME: ink2mqtt
      INK2MQTT_BROKER__PASSWORD_FILE: /login/password
      INK2MQTT_PAD__PORT: ${PAD_PORT:-8765}
      INK2MQTT_HOMEASSISTANT__ENABLED: ${DISCOVERY:-true}
    volumes:
      - state:/data
      - login:/login:ro
      - ./config:/etc/ink2mqtt:ro
    restart: unless-stopped

volumes:
  broker:
  login:
  state:
