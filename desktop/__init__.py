"""The operating system: focus, monitors, permissions, browsers, private screens."""
