"""What any service needs of its machine: the clock, logs, systemd and private files."""
