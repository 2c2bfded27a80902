"""Draws the phase graph for a designer."""
