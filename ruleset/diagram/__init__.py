"""Draws a game's phases and decisions as a flowchart, for `ruleset graph`.

The chart is made from the compiled phase graph, so it shows the flow that is really played. That
graph has many nodes that the designer never wrote. `outline` removes them and labels the rest as
boxes and arrows, and `formats` writes the result as Mermaid, DOT or SVG.
"""
