"""Stand-ins for the outside world, served on loopback."""
