"""Using what was gathered."""
