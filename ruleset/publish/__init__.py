"""Makes a rulebook, a print-and-play kit and a Tabletop Simulator save from a spec.

All three take their words and faces from `ruleset.show`, as the table does, so they cannot drift
apart from it. docs/printing.md describes them for designers.

- `book` gathers the rulebook's blocks, and `book_formats` writes them as Markdown, HTML or PDF.
- `inventory` lists what is in the box, with sizes and copies. `changes` compares two such lists.
- `imposition` lays pieces out on sheets, and `kit` makes the PDF.
- `export` renders PNG files, and `tabletop` writes the save.
- `drawing`, `board_drawing` and `pictures` draw pieces, boards and positions as SVG, which needs no
  typesetter. `art` reads the spec's image files, and `text` cleans its text.
- `typesetter` runs Typst on the templates here, with `fonts`. A spec's text reaches a template only
  as strings in a JSON file, so it can never be markup.
"""
