"""The bundled web game and its server."""
