# Makes an ESPHome touch screen a tablet. Put it beside the device's own YAML, which needs `mqtt:` and a
# touchscreen with `id: touch`, and add:
#
#   packages:
#     ink: !include {file: esphome.yaml, vars: {tablet: hall, width: 320, height: 240}}
globals:
  - {id: ink_seq, type: uint32_t}
  - {id: ink_boot, type: uint32_t, initial_value: random_uint32()}

touchscreen:
  - id: !extend touch
    on_update:
      # This also fires when the finger lifts, with its old position.
      - if:
          condition:
            lambda: return !touches.empty() && touches[0].state <= touchscreen::STATE_UPDATED;
          then:
            - mqtt.publish_json:
                topic: ink/${tablet}/pen
                payload: |-
                  // A second finger leaves a hole in the count, so that a pinch is rejected.
                  if (touches.size() > 1) id(ink_seq) += 100;
                  root["seq"] = id(ink_seq)++;
                  root["x"] = touches[0].x;
                  root["y"] = touches[0].y;
                  root["t"] = millis();
                  root["pressed"] = true;
                  if (touches[0].state == touchscreen::STATE_PRESSED) {
                    root["boot"] = id(ink_boot);
                    root["size"][0] = ${width};
                    root["size"][1] = ${height};
                  }
    on_release:
      - mqtt.publish_json:
          topic: ink/${tablet}/pen
          payload: |-
            root["seq"] = id(ink_seq)++;
            root["pressed"] = false;
