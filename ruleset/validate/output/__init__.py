"""Decides which diagnostics are shown, and writes them out.

`silence` reads the `# ruleset: ignore[code]` comments. `formats` writes diagnostics as text, as
JSON, as GitHub annotations or as SARIF. Both `validate` and `test` use them. Every format is made
from the fields of a `Diagnostic` alone, so a new check needs no change here.
"""
