"""The resolver, on small specs. `«name»` marks a definition, and `‹name›` each reference to it."""

import re
from textwrap import dedent

import pytest
from helpers import BASE, write

from ruleset.diagnostics import SpecError
from ruleset.language.check.builtins import FUNCTIONS
from ruleset.language.resolve import Kind, Role, built_ins, resolve
from ruleset.spec.load.files import read

MARKED = re.compile("«([^»]*)»|‹([^›]*)›")


def unmarked(text):
    return re.sub("[«»‹›]", "", text)


def marks(path, text):
    """Gives the regions of the marked definitions, and those of the marked references."""
    found = [], []
    for number, line in enumerate(text.split("\n"), 1):
        for mark in MARKED.finditer(line):
            column = len(unmarked(line[: mark.start()])) + 1
            region = str(path), number, column, number, column + len(mark[0]) - 2
            found[mark[1] is None].append(region)
    return found


@pytest.fixture
def indexed(tmp_path):
    """Indexes a spec that extends the base game."""

    def index(text, base=BASE, sheet=""):
        files = {"game.yaml": dedent(text) + "\nextends: base.yaml\n", "base.yaml": base}
        for name, content in (files | {"cards.csv": sheet}).items():
            (tmp_path / name).write_text(unmarked(content), "utf-8")
        return resolve(read(tmp_path / "game.yaml", recover=True))

    return index


@pytest.fixture
def check(indexed, tmp_path):
    """Asserts that the marks are all the places of one symbol. An unmarked base is left out."""

    def check(text, base=BASE, sheet=""):
        index, files = indexed(text, base, sheet), {"game.yaml": dedent(text), "cards.csv": sheet}
        files |= {} if base is BASE else {"base.yaml": base}
        marked = [marks(tmp_path / name, content) for name, content in files.items()]
        definitions, references = ([r for one in marked for r in one[n]] for n in (0, 1))
        symbol = index.at(*(definitions or references)[0][:3]).symbol

        def places(found):
            paths = {str(tmp_path / name) for name in files}
            return sorted(tuple(one.region) for one in found if one.region.file in paths)

        assert places(index.references(symbol)) == sorted(references)
        assert symbol.origin or places(index.definitions(symbol)) == sorted(definitions)
        return symbol

    return check


SCOPES = {
    "a let begins after its own statement": "setup: |\n  let «n» = n + 1\n  P1.coins = ‹n›",
    "a let ends with its block": "setup: |\n  if true:\n    let «n» = 1\n    ‹n› += 1\n  n = 2",
    "a later let hides it": "setup: |\n  let «x» = 1\n  let x = ‹x›\n  n = x",
    "a for": "setup: |\n  for «n» in 1..n if ‹n› > 1: P1.coins = ‹n›\n  n = 0",
    "a comprehension": "setup: n = best(‹n› for «n» in 1..n for m in 1..‹n› if ‹n› > m by ‹n›) + n",
    "a define's param": "define:\n  f(a, «n»): ‹n› + g\n  g: n",
    "a define that calls itself": "define:\n  «f»(a): 1 if a < 2 else a * ‹f›(a - 1)",
    "a define of several lines": "define:\n  f(«a»): |\n    ‹a›\n    + ‹a›  # a",
    "a call is never a local": "define: {«f»(a): a}\nsetup: let f = 1; n = ‹f›(f)",
    "a define hides a built-in": "define: {«count»(a): 1}\nsetup: n = ‹count›(deck)",
    "a pick": """
        actions:
          wait:
            pick: {a: 1..n, «n»: 1..n, b: 1..‹n›}
            when: {n is large: ‹n› > 1}
            pay: {me.coins: ‹n›}
            say: "n is {‹n›} {{n}}"
            do: say "{‹n›}"
            ensure: [‹n› > 0]
        setup: |
          let chosen = choose wait by P1
          n = chosen.‹n›
        """,
    "an action's param": "actions:\n  give(«n»): {pick: {a: 1..‹n›}}\nsetup: choose give(n) by P1",
    "an each": """
        components:
          items:
            card:
              attrs: {act: effect}
              copies: ‹k›
              list: [{id: "c{‹k›}", each: {«k»: 1..2}, rank: ‹k›, act: n += ‹k›}]
        """,
}
NAMESPACES = {
    "a phase": """
        phases:
          «deck»: {enter: shuffle deck, next: ‹deck› if phase == ‹deck› else end}
          play: {next: which}
        define: {which: ‹deck›}
        tests: {one: {phase: ‹deck›, expect: "phase in [‹deck›]"}}
        """,
    "a phase on the left": "phases: {«late»: {until: ‹late› == phase}}\nactions: {late: {}}",
    "an action": """
        actions: {«deck»: {when: not can(‹deck›) and empty(deck)}}
        setup: n = (may wait | ‹deck› by P1) == ‹deck›; shuffle deck
        tests: {one: {play: ‹deck›, legal: [‹deck›], illegal: {‹deck›: why}}}
        goals: {used: "action_use.‹deck› > action_count['‹deck›']"}
        text: {fa: {actions: {‹deck›: x}, names: {deck: y}}}
        """,
    "a kind": """
        components:
          items: {«die»: {start: cup}}
          zones: {cup: {of: ‹die›}}
          vars: {last: {type: ‹die›}}
        setup: move ‹die› to cup
        look: {items: {‹die›: {}}}
        """,
    "a player's zone": """
        components:
          zones: {«bag»: {of: pawn, per: player}}
          items: {pawn: {start: ‹bag›}}
        setup: rotate ‹bag› by count(P1.‹bag›)
        look: {hide: ‹bag›, stack: [‹bag›]}
        tests: {one: {play: wait pawn@P1.‹bag›#2}}
        """,
    "a value that enums share": """
        params: {way: {default: ‹up›, options: [«up», down]}}
        components: {enums: {side: [«up», left]}, vars: {v: ‹up›}}
        tests: {one: {params: {way: ‹up›}, expect: v == ‹up›}}
        """,
    "a param": """
        params: {«k»: 2}
        require: ‹k› > 0
        components:
          boards: {yard: {grid: ‹k› x ‹k›}}
          vars: {v: {start: ‹k›, range: 0..‹k›, per: 1..‹k›}}
        end: {payoff: 0..‹k›}
        goals: {short: mean_turns < ‹k›}
        tests: {one: {params: {‹k›: 3}, dice: [‹k›]}}
        """,
    "an ending": "end: {when: {«won»: n > 1}}\ntests: {a: {then: [{ended_by: ‹won›}]}}",
    "a metric": "metrics: {«n»: n}\ngoals: {few: ‹n› < metrics.‹n› + 1}",
    "a place": """
        components:
          boards:
            land: {graph: {«north»: [bay], bay: [‹north›]}, attrs: {port: [‹north›]}}
        setup: n = distance(‹north›, land.‹north›)
        look: {boards: {land: {map: ‹north› . bay, cases: {‹north›: {}}}}}
        """,
}
MEMBERS = {
    "by the holder": """
        components: {boards: {field: {vars: {«wear»: 0}}}}
        setup: |
          for x in field: x.‹wear› = top(deck).wear
          for x in neighbors(a1) + [b2]: x.‹wear› = 1
          step(field.a1, north).‹wear› = deck[0].wear
          top(P1.supply).cell.‹wear› = joker.wear + clubs1.wear
        look: {boards: {field: {label: "{it.‹wear›}"}}, items: {card: {label: "{it.wear}"}}}
        """,
    "through defines": """
        components: {items: {pawn: {vars: {«wear»: 0}}}}
        define:
          worn(x): x.‹wear›
          on(cell): top(cell)
          deep(x, k): worn(x) if k == 0 else deep(x, k - 1)
        setup: n = deep(on(a1), 3) + on(a1).‹wear› + top(deck).wear
        """,
    "through vars, picks and subsets": """
        components:
          items: {pawn: {vars: {«wear»: 0}}}
          vars: {best_pawn: {type: pawn, per: [player, suit]}}
        actions:
          wait:
            pick: {some: subsets(me.supply), one: me.hand}
            do: n = me.best_pawn[clubs].‹wear› + sum(x.‹wear› for x in some) + one.wear
        """,
    "a player's own item": """
        components: {items: {pawn: {copies: 1, list: [«king», rook]}}}
        setup: move P1.‹king› to a1
        """,
    "an attr in a list": """
        components:
          items:
            card:
              attrs: {«cost»: int}
              list: [{id: "a{‹cost›}", each: {‹cost›: 1..2}}, {id: b, ‹cost›: 3, copies: ‹cost›}]
        setup: n = a2.‹cost›
        text: {fa: {names: {‹cost›: x, "a{‹cost›}": "y {‹cost›}"}}}
        """,
    "an effect's param": """
        components:
          items:
            card:
              attrs:
                act: effect(a, «n»)
              list: [{id: a, act: P1.coins = ‹n›}, {id: b, act: P2.coins = ‹n› + it.rank}]
        setup: n = 1
        """,
    "a formula's param": """
        components:
          items: {card: {attrs: {cost: formula(«n»)}, list: [{id: a, cost: ‹n› + 1}]}}
        setup: n = 1
        """,
    "a param of a board's effect": """
        components: {boards: {field: {effects: {land(«n»): {a1: P1.coins = ‹n›}}}}}
        setup: n = 1
        """,
    "an effect with arguments": """
        components: {boards: {field: {effects: {«land»(p): {a1: p.coins = 1}}}}}
        setup: run a1.‹land›(P1)
        """,
}
QUOTATIONS = {
    "a translated sentence": """
        actions: {wait: {pick: {«k»: 1..2}, say: "k is {‹k›}", when: ‹k› > n}}
        text: {fa: {lines: {"k  is {‹k›}": "{‹k›} k", ‹k› > n: k}}}
        """,
    "the rule that refuses a move": """
        actions: {wait: {pick: {«k»: 1..2}, when: n > 0 and ‹k› > n}}
        tests: {one: {illegal: {wait 1: ‹k› > n}}}
        """,
    "an alias": "params: {«k»: 1}\nphases: {a: &same {until: ‹k› > 1}, b: *same}",
}
POSITIONS = {
    "folded": "params: {«k»: 1}\nsetup: >\n  n = ‹k›\n  + ‹k›",
    "plain over two lines": "params: {«k»: 1}\nsetup: n = ‹k›\n     + ‹k›",
    "after escapes": 'params: {"«k»": 1}\nsetup: "say \\"\\u00e9\\"\\nn = ‹k›"',
    "after doubled quotes": "params: {«k»: 1}\nsetup: 'say ''😀 {‹k›}'''",
    "a list that is code": "params: {«k»: 1}\nactions: {wait: {pick: {a: [‹k›, 2]}}}",
    "Persian": "params: {«سکه‌ها»: 1}\nsetup: n = ‹سكهها› + ‹سکه‌ها›",
}
BROKEN = {
    "one bad line": "setup: |\n  let «x» = 1\n  n = ‹x› +* ‹x›\n  n = ‹x›",
    "a let on a bad line": "setup: |\n  let «x» = n +\n  n = ‹x›",
    "a bad for": "setup: |\n  for «n» in\n    P1.coins = ‹n›\n  n = 1",
    "an open bracket": "setup: |\n  let «x» = 1\n  n = max(‹x›,\n  n = [‹x›,\n    ‹x›]",
    "wrong indentation": "setup: |\n  let «x» = 1\n      n = ‹x›\n    n = ‹x›",
    "scopes around a bad line": """
        setup: |
          if n > 0:
            let «n» = 1
            ?
            P1.coins = ‹n›
          elif n > 1: n = 1
          else:
            n = 2
        """,
    "half a comprehension": "invariants: all(‹n› > 1 for «n» in",
    "a member in half a line": """
        components: {boards: {field: {vars: {«wear»: 0}}}}
        setup: a1.‹wear› = joker.wear +
        """,
    "an action in half a line": "actions: {«deck»: {}}\nsetup: choose ‹deck› | ; shuffle deck",
    "a sentence in half a line": "params: {«k»: 1}\nsetup: say 'k {‹k›}' 3  # k",
    "unknown names": "params: {«k»: 1}\nsetup: nope(what.ever, ‹k›)",
    "a misspelt section": "params: {«k»: 1}\nedn: {wehn: {over: ‹k› > 1}}",
    "a misshapen declaration": """
        components: {zones: {«bag»: [1, 2]}}
        actions: {wait: {secret: perhaps, do: [shuffle ‹bag›]}}
        setup:
          - shuffle ‹bag›
        """,
    "a key with no value": "params: {«k»: 1}\nactions:\n  wait:\n    when:\n    do: n = ‹k›",
    "half a key": "params: {«k»: 1}\nactions:\n  wait:\n    do: n = ‹k›\n    whe\nsetup: n = ‹k›",
    "a value that YAML misreads": "define:\n  «f»: if n: n = 1\nsetup: ‹f›",
    "a tab": "params: {«k»: 1}\ndefine:\n\tf: 1\nsetup: n = ‹k›",
}
CASES = SCOPES | NAMESPACES | MEMBERS | QUOTATIONS | POSITIONS | BROKEN


@pytest.mark.parametrize("name", CASES)
def test_a_symbol_is_found_at_its_marks_and_nowhere_else(check, name):
    assert check(CASES[name]).kind is not Kind.BUILT_IN


SHEET = """
    components:
      enums: {good: [wood, dark_red]}
      items:
        card:
          attrs: {suit: null, rank: null, cost: int per good, tone: good, act: effect, spare: int}
          list: cards.csv
    setup: n = Big_Card.cost[wood]
    """
ROWS = """\
id,Cost Wood,dark_red,tone,act,spare
Big Card,1,2,Dark Red,"say ""{size}""
n += size",
small,3,,wood,n = it.cost[wood],
"""


def marking(text, *pieces):
    """Each piece is written with its marks, and is put in place of the same text without them."""
    for piece in pieces:
        assert unmarked(piece) in text
        text = text.replace(unmarked(piece), piece)
    return text


@pytest.mark.parametrize(
    ("in_spec", "in_sheet"),
    [
        (["«cost»:", ".‹cost›"], ["‹Cost› Wood", ".‹cost›"]),
        (["[«wood»,", "[‹wood›]"], ["Cost ‹Wood›", ",‹wood›,", "[‹wood›]"]),
        (["«dark_red»"], ["‹dark_red›", "‹Dark Red›"]),
        (["«spare»"], ["‹spare›"]),
        (["‹Big_Card›"], ["«Big Card»"]),
        ([], ["‹size›"]),
    ],
)
def test_names_in_a_csv_file(check, in_spec, in_sheet):
    assert check(marking(SHEET, *in_spec), sheet=marking(ROWS, *in_sheet)).kind is not Kind.FILE


@pytest.mark.parametrize(
    ("base", "variant", "kind"),
    [
        ("params: {«k»: {default: 1}}\nsetup: n = ‹k›", "params: {«k»: 2}", Kind.PARAM),
        ("actions: {«go»(a): {}}", "actions: {«go»: {when: a}}", Kind.ACTION),
        ("actions: {go(«a»): {}}", "actions: {go: {when: ‹a›}}", Kind.ARGUMENT),
        ("define: {«f»(a): a}", "define: {«f»(b): b}", Kind.DEFINE),
        ("define: {«f»(a): a}", "define: {‹f›: null}", Kind.REMOVED),
        (
            "components: {items: {«die»: {}}}\nlook: {items: {‹die›: {label: a}}}",
            "look: {items: {‹die›: {note: b}}}",
            Kind.ITEM_KIND,
        ),
    ],
)
def test_a_key_that_a_variant_repeats(check, base, variant, kind):
    assert check(variant, base).kind is kind


def test_a_file_name_leads_to_the_file(indexed, tmp_path):
    index = indexed(SHEET, sheet=ROWS)
    for line, column, name in [(7, 13, "cards.csv"), (10, 10, "base.yaml")]:
        (start,) = index.definitions(index.at(str(tmp_path / "game.yaml"), line, column).symbol)
        assert start.region == (str(tmp_path / name), 1, 1, 1, 1)


def test_a_generated_name_is_defined_by_its_template_or_board(indexed):
    index = indexed("setup: move hearts2 to h9")
    (item,), (cell,) = index.named("hearts2"), index.named("h9")
    origins = [index.definitions(symbol)[0].span.whole for symbol in (item, cell)]
    assert (origins, item.owner.name) == (["{suit}{rank}", "field"], "card")


@pytest.mark.parametrize(
    "text",
    [
        "components: {enums: {suit: [«red», blue]}}\nsetup: move ‹red›2 to pile",
        "components: {boards: {«road»: {track: size}}}\nsetup: n = ‹road›12.position",
    ],
)
def test_a_generated_name_contains_other_names(check, indexed, text):
    symbol, index = check(text), indexed(text)
    (inside,) = index.references(*index.named(symbol.name))
    assert inside.role is Role.EMBEDDED
    assert index.at(*inside.region[:3]).symbol.origin


def test_names_that_no_setting_has_are_unresolved(indexed):
    text = """
        components: {boards: {field: {grid: 3x2}, road: {ring: 4}}}
        setup: n = [c2, d2, c3, road4, road5, clubs3, clubs4, stars1, P1.nope, coin, nope(1)]
        """
    unknown = [one.span.whole for one in indexed(text).unresolved]
    assert unknown == ["d2", "c3", "road5", "clubs4", "stars1", "nope", "coin", "nope"]


def test_a_member_can_have_several_meanings_or_be_a_guess(indexed):
    index = indexed("""
        components: {items: {pawn: {vars: {wear: 0}}}, boards: {field: {vars: {wear: 0}}}}
        define: {both(x): x.wear, never(x): x.wear}
        setup: n = both(a1) + both(top(deck))
        """)
    uses = [one for one in index.occurrences if one.span.whole == "wear" and one.role is Role.USE]
    assert [({s.owner.name for s in one.symbols}, one.guessed) for one in uses] == [
        ({"card", "field"}, False),
        ({"card", "pawn", "field"}, True),
    ]


def test_what_is_at_a_position(indexed, tmp_path):
    index, file = indexed("setup: n = size+P1.coins  # size"), str(tmp_path / "game.yaml")
    found = [index.at(file, 1, column) for column in (1, 8, 9, 10, 12, 16, 17, 20, 30)]
    assert [one and one.symbol.name for one in found] == [
        *(None, "n", "n", None, "size", "size", "P1", "coins", None)
    ]
    assert index.at(file, 99, 1) is index.at("other.yaml", 1, 8) is None


def test_a_define_that_wraps_its_own_result_is_resolved(check):
    assert check("define:\n  «f»(x): '[‹f›([x])]'\nsetup: n = ‹f›(deck)").kind is Kind.DEFINE


def test_a_long_chain_of_defines_carries_a_shape(check):
    chain = "".join(f"  f{n}(x): f{n - 1}(x)\n" for n in range(1, 1200))
    start = "components: {items: {pawn: {vars: {«wear»: 0}}}}\ndefine:\n  f0(x): x\n"
    check(start + chain + "setup: n = f1199(top(a1)).‹wear› + top(deck).wear")


@pytest.mark.parametrize("text", ["", "[", "- a", "extends: nowhere", "extends: [a]", "a: *b"])
def test_a_file_that_is_no_spec_has_an_error_and_no_names(tmp_path, text):
    path = write(tmp_path / "game.yaml", text)
    with pytest.raises(SpecError) as refusal:
        read(path)
    document = read(path, recover=True)
    assert document.collector.errors[0] == refusal.value.diagnostics[0]
    assert resolve(document).occurrences == []


def test_the_resolver_knows_every_built_in_function():
    assert built_ins.FUNCTIONS.keys() == {*FUNCTIONS, "can"}


def test_shapes_pass_into_and_out_of_effects_and_formulas(check, indexed):
    text = """
        components:
          items:
            pawn: {vars: {«wear»: 0}}
            card:
              attrs: {cost: formula(x), act: effect(y), mine: formula}
              list: [{id: a, cost: x.‹wear› + it.wear, act: y.‹wear› = 1, mine: top(me.supply)}]
        setup: |
          n = a.cost(top(P1.supply)) + a.mine.‹wear›
          run a.act(top(a1))
        """
    check(text)
    assert all(one.symbols and not one.guessed for one in indexed(text).occurrences)
