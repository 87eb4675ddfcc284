"""What runs beside the daemon."""
