"""The pages of sketches. `store` is their file, and `keeper` holds those that are being drawn on."""
