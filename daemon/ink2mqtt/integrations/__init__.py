"""Each of these listens to the core, which knows none of them."""
