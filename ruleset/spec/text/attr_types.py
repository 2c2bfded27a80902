"""How the type of an attr is written. The sheet reader, the resolver and the checker share this."""

import re

CODE_TYPES = ("effect", "formula", "abilities")  # their values are code, perhaps of several lines
PRINTED_TYPES = ("text", "image")  # their values are for people, and no rule can read them
SET_TYPE = re.compile(r"set +of +(\S+)")
TABLE_TYPE = re.compile(r"(\S+) +per +(.+)")
# These attrs need no declaration. They say what an item covers on a board, or what it joins.
OUTLINE_ATTRS = ("shape", "sides", "joins", "middle")
OUTLINE = "outline"  # the type of those attrs, which has to be declared only for a sheet's columns
