"""Every code that a diagnostic can have. docs/diagnostics.md has an entry for each."""

CODES = {
    # Reading
    "encoding": "The file's encoding, or an invisible character, cannot be read.",
    "yaml": "YAML cannot read the line, or would read something other than was meant.",
    "csv": "A CSV list cannot be found or read.",
    "extends": "A variant's base cannot be found or changed in this way.",
    "shape": "A value has the wrong form, or a key is missing.",
    "unknown-key": "A key does not belong here.",
    "duplicate": "A key or a name is given twice.",
    "limit": "Something is larger than Ruleset allows.",
    "unused-anchor": "YAML took a word after `&` for an anchor.",
    "unused-column": "A column of a CSV list is passed over.",
    "bad-ignore": "A comment that should silence a warning names no code.",
    # Options
    "no-spec": "There is nothing to read at this path.",
    "bad-option": "The spec does not allow this number of players or value of a param.",
    "bad-param": "A param's value does not fit its range or options.",
    "require": "The params do not meet the spec's `require`.",
    # Code
    "syntax": "The code cannot be parsed.",
    "unknown-name": "A name is not defined.",
    "name": "A name cannot be used for this.",
    "type": "A value is of the wrong type.",
    "call": "A function, define or move has the wrong arguments.",
    "assign": "This cannot be changed.",
    "constant": "A value must be known before play.",
    "effect": "Code decides, uses chance or ends the turn where it may not, or does nothing.",
    "no-player": "There is no `me` here.",
    "cycle": "A define or an action leads back to itself.",
    # Flow
    "no-end": "Play cannot leave a loop, so the game cannot end.",
    "no-decision": "Play goes round a loop in which nobody decides.",
    "unreachable": "A phase is never reached.",
    "never-offered": "No decision offers an action.",
    "unused": "A param, var, zone, effect or define is never used.",
    # Secrets
    "leak": "A rule gives away what its audience cannot see.",
    "secret": "A secret pick is kept past another decision.",
    # Looks and translations
    "look": "A colour, picture, symbol or map cannot be read.",
    "translation": "A translation is missing, is of nothing, or has a blank of its own.",
    # Play
    "stuck": "A player must move and cannot.",
    "endless": "A game or a loop ran past its limit.",
    "none": "`none` was used as a value.",
    "zero": "A number was divided by 0.",
    "overflow": "A number grew too large.",
    "range": "A number went outside its range.",
    "holds": "An item is in a zone whose `holds` is not true of it.",
    "invariant": "An invariant does not hold.",
    "resample": "No guess at the hidden items leaves the player a move.",
    "too-long": "A random game was too long for the playouts to finish.",
    "never-fired": "A rule never fired in the playouts.",
    # Tests and saved games
    "test": "A test failed.",
    "goal": "A goal does not hold, or cannot be checked.",
    "too-few-games": "The games cannot tell whether a goal holds.",
    "untested": "No test reaches a rule.",
    "bad-save": "The file is not a saved game that can be read.",
    "differs": "A saved game does not play as it did.",
}
