"""The table in the browser. docs/playing.md describes it, and docs/architecture.md its requests."""
