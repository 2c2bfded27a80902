"""A spec's own `tests`: checking them, running them, and telling which rules they miss."""
