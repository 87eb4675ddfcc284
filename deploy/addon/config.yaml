name: ink2mqtt
version: "@VERSION@"
slug: ink2mqtt
description: Draw a symbol on any tablet, and something happens
arch: [amd64, aarch64]
services: [mqtt:need]
ingress: true
ingress_port: 8765
panel_icon: mdi:draw
panel_title: Ink
# The pad answers only to names that it knows for its own, such as homeassistant.local.
host_uts: true
ports:
  8765/tcp: 8765
ports_description:
  8765/tcp: The pad, for wall panels and phones. It needs a link from the sidebar's page.
map: [addon_config]
# The library is one SQLite file, which a copy made during a write could tear.
backup: cold
options:
  frame_origins: []
schema:
  frame_origins: [url]
  public_url: url?
  log_level: list(debug|info|warning|error)?
