"""Every code that a diagnostic can have. docs/diagnostics.md has an entry for each."""

from enum import StrEnum


class Code(StrEnum):
    # Reading
    ENCODING = "encoding"
    YAML = "yaml"
    CSV = "csv"
    EXTENDS = "extends"
    INCLUDE = "include"
    SHAPE = "shape"
    UNKNOWN_KEY = "unknown-key"
    DUPLICATE = "duplicate"
    LIMIT = "limit"
    UNUSED_ANCHOR = "unused-anchor"
    UNUSED_COLUMN = "unused-column"
    SKIPPED_ROW = "skipped-row"
    IMAGE = "image"
    BAD_IGNORE = "bad-ignore"
    # Options
    NO_SPEC = "no-spec"
    BAD_OPTION = "bad-option"
    BAD_PARAM = "bad-param"
    REQUIRE = "require"
    # Code
    SYNTAX = "syntax"
    UNKNOWN_NAME = "unknown-name"
    NAME = "name"
    TYPE = "type"
    CALL = "call"
    ASSIGN = "assign"
    CONSTANT = "constant"
    EFFECT = "effect"
    NO_PLAYER = "no-player"
    CYCLE = "cycle"
    # Flow
    NO_END = "no-end"
    NO_DECISION = "no-decision"
    UNREACHABLE = "unreachable"
    NEVER_OFFERED = "never-offered"
    UNUSED = "unused"
    # Secrets
    LEAK = "leak"
    SECRET = "secret"
    # Looks and translations
    LOOK = "look"
    TRANSLATION = "translation"
    WORDS = "words"
    PRINT = "print"
    # Play
    STUCK = "stuck"
    ENDLESS = "endless"
    NONE = "none"
    ZERO = "zero"
    OVERFLOW = "overflow"
    RANGE = "range"
    HOLDS = "holds"
    INVARIANT = "invariant"
    RESAMPLE = "resample"
    TOO_LONG = "too-long"
    NEVER_FIRED = "never-fired"
    # Tests and saved games
    TEST = "test"
    GOAL = "goal"
    TOO_FEW_GAMES = "too-few-games"
    UNTESTED = "untested"
    BAD_SAVE = "bad-save"
    DIFFERS = "differs"


# What each code means, in one sentence.
CODES: dict[str, str] = {
    Code.ENCODING: "The file's encoding, or an invisible character, cannot be read.",
    Code.YAML: "YAML cannot read the line, or would read something other than was meant.",
    Code.CSV: "A CSV file or a workbook cannot be found or read.",
    Code.EXTENDS: "A variant's base cannot be found or changed in this way.",
    Code.INCLUDE: "A file cannot be included.",
    Code.SHAPE: "A value has the wrong form, or a key is missing.",
    Code.UNKNOWN_KEY: "A key does not belong here.",
    Code.DUPLICATE: "A key or a name is given twice.",
    Code.LIMIT: "Something is larger than Ruleset allows.",
    Code.UNUSED_ANCHOR: "YAML took a word after `&` for an anchor.",
    Code.UNUSED_COLUMN: "A column of a sheet is passed over.",
    Code.SKIPPED_ROW: "A filled row of a sheet is passed over.",
    Code.IMAGE: "An image is missing, or is not an image file in the project.",
    Code.BAD_IGNORE: "A comment that should silence a warning names no code.",
    Code.NO_SPEC: "There is nothing to read at this path.",
    Code.BAD_OPTION: "The spec does not allow this number of players or value of a param.",
    Code.BAD_PARAM: "A param's value does not fit its range or options.",
    Code.REQUIRE: "The params do not meet the spec's `require`.",
    Code.SYNTAX: "The code cannot be parsed.",
    Code.UNKNOWN_NAME: "A name is not defined.",
    Code.NAME: "A name cannot be used for this.",
    Code.TYPE: "A value is of the wrong type.",
    Code.CALL: "A function, define or move has the wrong arguments.",
    Code.ASSIGN: "This cannot be changed.",
    Code.CONSTANT: "A value must be known before play.",
    Code.EFFECT: "Code decides, uses chance or ends the turn where it may not, or does nothing.",
    Code.NO_PLAYER: "There is no `me` here.",
    Code.CYCLE: "A define or an action leads back to itself.",
    Code.NO_END: "Play cannot leave a loop, so the game cannot end.",
    Code.NO_DECISION: "Play goes round a loop in which nobody decides.",
    Code.UNREACHABLE: "A phase is never reached.",
    Code.NEVER_OFFERED: "No decision offers an action.",
    Code.UNUSED: "A param, var, zone, effect or define is never used.",
    Code.LEAK: "A rule gives away what its audience cannot see.",
    Code.SECRET: "A secret pick is kept past another decision.",
    Code.LOOK: "A colour, picture, symbol or map cannot be read.",
    Code.TRANSLATION: "A translation is missing, is of nothing, or has a blank of its own.",
    Code.WORDS: "Players would meet something that has no words, or words explain nothing.",
    Code.PRINT: "A text does not fit, a font lacks a character, or an image would print badly.",
    Code.STUCK: "A player must move and cannot.",
    Code.ENDLESS: "A game or a loop ran past its limit.",
    Code.NONE: "`none` was used as a value.",
    Code.ZERO: "A number was divided by 0.",
    Code.OVERFLOW: "A number grew too large.",
    Code.RANGE: "A number went outside its range.",
    Code.HOLDS: "An item is in a zone whose `holds` is not true of it.",
    Code.INVARIANT: "An invariant does not hold.",
    Code.RESAMPLE: "No guess at the hidden items leaves the player a move.",
    Code.TOO_LONG: "A random game was too long for the playouts to finish.",
    Code.NEVER_FIRED: "A rule never fired in the playouts.",
    Code.TEST: "A test failed.",
    Code.GOAL: "A goal does not hold, or cannot be checked.",
    Code.TOO_FEW_GAMES: "The games cannot tell whether a goal holds.",
    Code.UNTESTED: "No test reaches a rule.",
    Code.BAD_SAVE: "The file is not a saved game that can be read.",
    Code.DIFFERS: "A saved game does not play as it did.",
}
