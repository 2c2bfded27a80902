"""Reads YAML files into a checked model in which every piece of text knows its place."""
