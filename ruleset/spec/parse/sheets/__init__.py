"""Reads item lists from spreadsheets, into the entries that the same list would have in YAML.

1. `workbooks` turns one tab of a workbook into CSV text, after `workbook_survey` has checked that
   it is safe to open. From then on a tab is a text file like any other, so saved games, workers
   and `--against` need know nothing of workbooks.
2. `grid` splits CSV text into rows of cells that know their places.
3. `layout` gathers what the spec says of the list: its attrs, `columns`, `header` and so on.
4. `headers` finds the header, and works out what each column gives.
5. `cells` reads one cell as a value of its attr's type.
6. `entries` goes through the rows, and gives each item its name and id.

The reader follows the spec. It is `ruleset new --cards` that guesses, and it writes its guesses
into the spec. No filled row is passed over without a note, unless the spec or a `#` asks for that.
"""
