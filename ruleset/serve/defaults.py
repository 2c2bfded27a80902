"""Says where the server listens by default. The help reads this without loading the server."""

USUAL_HOST, USUAL_PORT = "127.0.0.1", 8765
