"""Each spec has one mistake. `»` stands before the character that the error must point at."""

import pytest
from helpers import BASE, write

import ruleset

MAP = "components:\n boards:\n  field:\n   attrs:\n    x: |\n     1 2 3\n     "


def check(load, text, code, words):
    before = text[: text.index("»")].split("\n")
    with pytest.raises(ruleset.SpecError) as caught:
        load(text.replace("»", ""))
    found = [(d.line, d.column, d.code) for d in caught.value.diagnostics]
    assert found == [(len(before), len(before[-1]) + 1, code)], str(caught.value)
    assert words in caught.value.diagnostics[0].message
    assert caught.value.diagnostics[0].file.endswith("game.yaml")


@pytest.mark.parametrize(
    ("statement", "code", "words"),
    [
        ("shuffle »dekc", "unknown-name", "did you mean `deck`?"),
        ("n = top(deck).»rnak", "unknown-name", "did you mean `rank`?"),
        ("n = deck.»rank", "unknown-name", "write `top(deck).rank`"),
        ("n = »cuont(deck)", "unknown-name", "did you mean `count`?"),
        ("shuffle »hand", "unknown-name", "`me.hand`"),
        ("choose »wiat by P1", "unknown-name", "did you mean `wait`?"),
        ("if true:\n    let x = 1\n  n = »x", "unknown-name", "`x` is not defined"),
        ("let x = »nope\n  n = x + x", "unknown-name", "`nope`"),
        ("»me.score = 1", "no-player", "no `me` in `setup`"),
        ("»choose wait", "no-player", "add `by`"),
        ("n = »true", "type", "a number"),
        ("if »n: n = 1", "type", "`n > 0`"),
        ("if »deck: n = 1", "type", "`not empty(deck)`"),
        ("if top(deck).suit == »calm: n = 1", "type", "one of clubs, hearts, spades"),
        ("if P1 == »1: n = 1", "type", "never match"),
        ("n = count(»c.wet for c in field)", "type", "count every entry"),
        ("move top(deck) to »a1", "type", "holds pawn items"),
        ("move »deck to pile", "type", "`move all deck`"),
        ("n = count(ray(a1, »forward))", "type", "no such direction"),
        ("n = »count(deck, 2)", "call", "`count(collection)`"),
        ("»size = 4", "assign", "a param"),
        ("»top(deck).rank = 4", "assign", "an attr"),
        ("»a1.owner = P1", "assign", "top item"),
        ("»turn = 1", "assign", "engine"),
        ("»n == 1", "effect", "one `=`"),
        ("»end_turn", "effect", "outside any turn"),
        ("n = (»1 if (may wait by P1) else 2)", "effect", "let"),
        ('say "{»roll(6)}"', "effect", "use chance"),
        ("let »me = 1", "name", "word of the language"),
        ("if n »= 1: n = 2", "syntax", "`==`"),
        ("n = n »/ 2", "syntax", "`//`"),
        ("n = »–1", "syntax", "write `-`"),
        ("n = count»(deck", "syntax", "never closed"),
        ("if n == 1»\n    n = 2", "syntax", "`:`"),
        ("if n == 1:\n  »n = 2", "syntax", "indented"),
        ("if n == 1:\n      n = 2\n    »n = 3", "syntax", "indentation"),
        ("n = 1\n    »n = 2", "syntax", "indentation"),
        ("»shufle deck", "syntax", "did you mean `shuffle`?"),
        ("move top(deck)»", "syntax", "`to`"),
        ('say "a »{ b"', "syntax", "no partner"),
        ("n = 1».5", "syntax", "no fractions"),
        ("if n »is none: n = 1", "syntax", "`==`"),
        ("choose wait »or wait by P1", "syntax", "`|`"),
        ("n = »len(deck)", "unknown-name", "`count(…)`"),
        ("a1.wet = »no", "unknown-name", "`false`"),
        ("»fresh = 3\n  n = fresh", "unknown-name", "`let fresh = …`"),
        ("n = »2147483648", "limit", "2,147,483,647"),
    ],
)
def test_in_a_block_of_statements(make, statement, code, words):
    check(make, f"setup: |  # a comment\n  n = 0\n\n  {statement}", code, words)


@pytest.mark.parametrize(
    "style",
    [
        "n + »nope",
        "'n + »nope'",
        '"n\\x20+\\t\\u0031 + »nope"',
        "n +\n      1 + »nope",
        '"n + \\\n      »nope"',
        ">\n      n +\n\n      »nope",
        "|-\n      n +  # more\n        »nope",
        "&anchor n + ۱۲ + »nope",
    ],
)
def test_in_every_style_of_string(make, style):
    check(make, f"phases:\n  play:\n    until: {style}", "unknown-name", "`nope`")


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("»phase: {}", "unknown-key", "did you mean `phases`?"),
        ("ruleset: »2", "shape", "write one of: 1"),
        ("players: »[2, 4]", "shape", "`2..4`"),
        ("setup:\n  »- n = 1\n  - n = 2", "shape", "with no `-`"),
        ("players: »two", "shape", "`2..4`"),
        ("players: »2..17", "limit", "16"),
        ("params: {size: {default: »10}}", "bad-param", "from 1 to 9"),
        ("params: {size: »–5}", "bad-param", "en dash (write `-`)"),
        ("phases: {play: {until: »[n > 1, true]}}", "type", "join them with `and`"),
        ("params: {size: {default: »1e3}}", "bad-param", "whole number"),
        ("params: {»extra: {by_players: {2: 1}}}", "bad-param", "3 players"),
        ("require: »size > 5", "require", "size=3"),
        ("require: »n > 5", "unknown-name", "before play"),
        ("components: {zones: {box: {of: »crad}}}", "unknown-name", "`card`"),
        ("components: {zones: {box: »{visible: none}}}", "shape", "`of` is missing"),
        (
            "components: {zones: {pile: {visible: »hidden}}}",
            "shape",
            "all, owner, others, none, top",
        ),
        ("components: {zones: {pile: {visible: »owner}}}", "shape", "`per: player`"),
        ("components: {vars: {»deck: 0}}", "duplicate", "already names a zone"),
        ("components: {vars: {»a b: 0}}", "shape", "a space"),
        ("components: {vars: {»who: none}}", "shape", "needs a `type`"),
        ("components: {vars: {»x: {start: 0, visible: none}}}", "shape", "`range`"),
        ("components: {vars: {x: {start: »5, range: 0..3}}}", "type", "from 0 to 3"),
        ("components: {items: {pawn: {start: »deck}}}", "type", "does not hold pawn"),
        ("components: {items: {card: {list: [{id: x, »rnak: 1}]}}}", "unknown-key", "`rank`"),
        ("components: {items: {card: {list: [{id: x, suit: »calm}]}}}", "type", "clubs, hearts"),
        ("components: {items: {card: {list: [x, {id: »x, rank: 1}]}}}", "duplicate", "same attrs"),
        ("components: {items: {pawn: {copies: »10000000}}}", "limit", "8,192 items"),
        (
            "components: {items: {pawn: {list: [{id: »'p{a}{b}', each: {a: 1..99, b: 1..99}}]}}}",
            "limit",
            "8,192",
        ),
        ("components: {boards: {field: {grid: »9999x9999}}}", "limit", "4,096 cells"),
        ("components: {boards: {field: {grid: »9}}}", "shape", "`9x9`"),
        ("components: {boards: {field: {attrs: {gate: [a1, »d1]}}}}", "unknown-name", "a1 to c3"),
        (
            MAP + "»1 2\n     1 2 3",
            "shape",
            "3 cells",
        ),
        (
            MAP + "1 »q 3\n     1 2 3",
            "unknown-name",
            "`q`",
        ),
        ("define: {a: b, b: »a}\nsetup: n = a", "cycle", "inside itself"),
        ("define: {f(x): x}\nsetup: n = »f", "call", "`f(x)`"),
        ("define: {count(a): a}\nsetup: n = »count(1, 2)", "call", "hides the built-in"),
        ("define: {f: n = 1}\nactions: {wait: {when: »f}}", "type", "has no value"),
        ("define: {unused: n +»}", "syntax", "too soon"),
        ("define: {unused: »nope}", "unknown-name", "`nope`"),
        ("define: {unused(x): x + »nope}", "unknown-name", "`nope`"),
        ("actions: {wait: {when: »roll(6) > 1}}", "effect", "`when` cannot use chance"),
        ("actions: {wait: {do: choose »wait}}", "cycle", "wait → wait"),
        ("actions: {wait: {when: can(»wait)}}", "cycle", "wait → wait"),
        ("actions: {wait: {do: »shuffle deck, ensure: n == 0}}", "effect", "`ensure`"),
        ("actions: {wait: {pick: {x: »1..n}}}", "limit", "known bounds"),
        ("actions: {»skip: {}}", "name", "`may`"),
        ("phases: {play: {next: »paly}}", "unknown-name", "`play`"),
        ("end: {rank: me.score, wins: »true}", "shape", "not both"),
        ("end: {when: {x: »me.score > 1}}", "no-player", "`end.when`"),
        ("limits: {steps: »0}", "shape", "whole number"),
        ("actions: {»nope: null}", "extends", "no `nope` to remove"),
    ],
)
def test_in_the_structure(make, text, code, words):
    check(make, text, code, words)


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("doc: a\n»doc: b", "duplicate", "line 1"),
        ("params:\n»\tsize: 3", "yaml", "tab"),
        ("params:\n»\xa0 size: 3", "encoding", "no-break space"),
        ("doc: a»\ufeffb", "encoding", "U+FEFF"),
        ("doc: a»\u2028b", "encoding", "U+2028"),
        ("setup: if n == 1»: n = 2", "yaml", "under `|`"),
        ("setup: n = n +» #deck", "syntax", "comment"),
        ("require: »>3", "syntax", "start of a block"),
        ("setup: »! done", "yaml", "`not`"),
        ("setup: »*x", "yaml", "alias"),
        ("setup: »@x", "yaml", "cannot start"),
        ('doc: »"never closed', "yaml", "never closed"),
        ("require: [max(1», 2) > 0]", "yaml", "comma"),
        ("require:\n  - size > 0\n    »- size > 1", "yaml", "indented too far"),
        ("setup: >\n  n = 1\n  »n = 2", "syntax", "`|`"),
        ("»params:\ndoc: x", "yaml", "no value"),
        ("doc: {»me} wins", "yaml", "in quotes"),
        ("doc: x\n---\n»doc: y", "yaml", "one game a file"),
        ("doc: " + "[" * 63 + "»" + "[" * 5000, "limit", "64 levels"),
        ("setup: n = " + "(" * 49 + "»" + "(" * 200 + "1" + ")" * 249, "limit", "50 levels"),
    ],
)
def test_in_the_yaml(make, text, code, words):
    check(make, text, code, words)


def test_independent_mistakes_are_reported_together(make):
    with pytest.raises(ruleset.SpecError) as caught:
        make("setup: |\n  n = a\n  if b: n = c\nactions: {wait: {when: d}}\nend: {rank: e}")
    assert [d.line for d in caught.value.diagnostics] == [2, 3, 3, 4, 5]


def test_an_invisible_mark_is_spelt_out(make):
    with pytest.raises(ruleset.SpecError, match=r"\{vars: \{x\\u200f: 1\}\}"):
        make("components: {vars: {x\u200f: 1}}")


def test_an_error_in_an_extended_file_points_there(tmp_path):
    write(tmp_path / "base.yaml", BASE.replace("choose wait", "choose wiat"))
    with pytest.raises(ruleset.SpecError, match=r"base.yaml:\d+:18"):
        ruleset.load(write(tmp_path / "top.yaml", "extends: base.yaml"))


TIERS = "components: {zones: {row: {of: card, per: 1..2}}, items: {card: {start: %s}}}"


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        (TIERS % "»row", "type", "as in `row[1]`"),
        (TIERS % '"row[»3]"', "type", "no zone for 3, only 1, 2"),
        (TIERS % '»"pile[1]"', "unknown-name", "not a table of zones"),
        ("components: {items: {card: {attrs: {rank: »number}}}}", "unknown-name", "not a type"),
        (
            "components: {items: {pawn: {attrs: {x: 1..2}, list: [{id: p, x: »3}]}}}",
            "type",
            "1 to 2",
        ),
        (
            "components: {items: {card: {vars: {wear: {start: 0, visible: »owner}}}}}",
            "shape",
            "zone",
        ),
        ("components: {boards: {b: {graph: {x: [»y, z]}}}}", "unknown-name", "`y: []`, `z: []`"),
        ("define: {heights: »{2: 3, 3: 5}}", "shape", "write a list"),
        ("define: {mine: me.score}\nsetup: n = »mine", "no-player", "`mine` needs `me`, on line"),
        ("actions: {wait: {pay: {»me.stock[wood]: 1}}}", "yaml", '`"me.stock[wood]":`'),
        ('actions: {wait: {pay: »"{me.coins: 1}"}}', "shape", "inside quotes"),
        ("params: {komi: »0.5}", "bad-param", "count every score double"),
        ("setup: move pile[1»:] to deck", "syntax", "no slices"),
        ("setup: move »pile - [top(pile)] to deck", "type", "if x not in"),
        ("setup: move all »[a1, a2] to P1.supply", "type", "`for place in"),
        (
            "components: {vars: {dice: {per: 1..2, start: 0}}}\nsetup: dice = »roll(6)",
            "effect",
            "same",
        ),
        (
            "actions: {wait: {pick: {c: »nope}}}\nsetup: let m = choose wait by P1; n = m.c.rank",
            "unknown-name",
            "`nope`",
        ),
    ],
)
def test_what_newcomers_write(make, text, code, words):
    check(make, text, code, words)
