"""`ruleset lsp`, driven by a real client."""

import random
import shutil
import sys
from pathlib import Path

import pytest
import pytest_lsp
from editing import Editor, position
from helpers import BASE, ROOT, write
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pytest_lsp import ClientServerConfig, client_capabilities
from sweeps import size

from ruleset.lsp.colours import TYPES

pytestmark = pytest.mark.asyncio(loop_scope="module")

SHOP = """\
ruleset: 1
name: "Shop 🦊 دکان"
players: 2
include: parts/rules.yaml
components:
  items:
    card: {attrs: {cost: int, effect: effect, text: text}, list: cards.csv, start: deck}
  zones:
    deck: {of: card}
    stall: {of: card, per: player, visible: owner}
  vars: {purse: {per: player, start: 5}}
phases:
  main: {turn: choose buy, until: empty(deck)}
look:
  hide: [purse]
text:
  fa:
    names: {purse: کیسه, Old_Mill: آسیاب}
tests:
  buying:
    given: move Old_Mill to deck
    play: buy
    expect: P1.purse == 4
"""
RULES = """\
actions:
  buy:
    doc: Take the *top* card.
    do: |
      let card = top(deck)
      say "🦊 دکان {card}"; me.purse -= card.cost  # pay
      move card to me.stall
      run card.effect
"""
CARDS = 'name,cost,text,effect\nOld Mill,2,Pay {cost}.,"say ""🦊""; me.purse += 1"\nBarn,1,,\n'
PARTS = "parts/rules.yaml"


@pytest_lsp.fixture(
    config=ClientServerConfig([sys.executable, "-m", "ruleset", "lsp"]),
    scope="module",
)
async def client(lsp_client: pytest_lsp.LanguageClient):
    await lsp_client.initialize_session(
        types.InitializeParams(client_capabilities("visual-studio-code"))
    )
    yield
    await lsp_client.shutdown_session()


@pytest.fixture
def editor(client, tmp_path, request):
    (tmp_path / ".git").mkdir()
    (tmp_path / "parts").mkdir()
    for name, text in {
        "shop.yaml": SHOP,
        PARTS: RULES,
        "cards.csv": CARDS,
        "base.yaml": BASE,
    }.items():
        (tmp_path / name).write_bytes(text.replace("\n", getattr(request, "param", "\n")).encode())
    yield (editor := Editor(client, tmp_path))
    editor.close_all()


with_crlf = pytest.mark.parametrize("editor", ["\n", "\r\n"], ids=["lf", "crlf"], indirect=True)


@with_crlf
@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("shop.yaml", "empty(deck)", "empty(dekc)"),
        (PARTS, "me.purse", "me.pures"),
        ("cards.csv", "me.purse", "me.pures"),
    ],
)
async def test_a_mistake_in_unsaved_text_is_shown_and_fixed(editor, name, right, wrong):
    sound, culprit = editor.text(name), wrong.strip(")")[-5:].strip("(")
    editor.type(name, sound.replace(right, wrong))
    assert await editor.problems(name) == [("unknown-name", culprit)]
    (found,) = (d for d in editor.client.diagnostics[editor.id(name).uri] if d.severity == 1)
    asked = types.CodeActionParams(editor.id(name), found.range, types.CodeActionContext([found]))
    (fix,) = await editor.client.text_document_code_action_async(asked)
    assert editor.applied(fix.edit) == {name: sound}
    editor.type(name, sound)
    assert await editor.problems(name) == []


async def test_a_large_spec_gets_its_errors_and_its_warnings(editor):
    for name in ("duel.yaml", "duel.csv"):
        large = Path(shutil.copy(ROOT / "specs/examples" / name, editor.folder)).with_suffix(
            ".yaml"
        )
    editor.type("duel.yaml")
    assert await editor.problems("duel.yaml") == []
    editor.type("duel.yaml", large.read_text("utf-8") + "position: P1.lfie\n")
    assert await editor.problems("duel.yaml") == [("unknown-name", "lfie")]
    editor.type("duel.yaml", large.read_text("utf-8").replace("define:", "define:\n  spare: 1"))
    assert await editor.problems("duel.yaml", until=lambda found: found == [("unused", "spare")])


async def test_an_edit_to_a_base_reaches_an_open_variant(editor):
    editor.type("variant.yaml", "extends: base.yaml\nsetup: n = 1\n")
    assert await editor.problems("variant.yaml") == []
    editor.type("base.yaml", BASE.replace("    n: 0", "    number: 0"))
    assert ("unknown-name", "n") in await editor.problems("variant.yaml", until=bool)


async def test_saving_runs_the_tests_and_the_playouts_but_no_python(editor):
    for module in ("yaml", "ruleset", "sitecustomize"):
        write(editor.folder / f"{module}.py", "open('ran', 'w')")
    editor.type("shop.yaml", SHOP.replace("== 4", "== 3") + "invariants: P2.purse > 4\n")
    editor.save("shop.yaml")
    found = await editor.problems("shop.yaml", until=lambda found: len(found) == 2)
    assert found == [("test", "P1.purse == 3"), ("invariant", "P2.purse > 4")]
    editor.type("shop.yaml", SHOP)
    assert (await editor.problems("shop.yaml"), (editor.folder / "ran").exists()) == ([], False)


async def test_other_yaml_is_left_alone(editor):
    at = editor.type("ci.yaml", "on: [push\nname: ‸x\n")
    assert await editor.client.text_document_completion_async(types.CompletionParams(**at)) == []
    assert await editor.client.text_document_hover_async(types.HoverParams(**at)) is None
    editor.type("shop.yaml")
    await editor.problems("shop.yaml")
    assert editor.id("ci.yaml").uri not in editor.client.diagnostics


async def test_nothing_outside_the_project_is_read(editor, tmp_path_factory):
    outside = write(tmp_path_factory.mktemp("other") / "base.yaml", BASE)
    text = f"extends: {outside}\nsetup: shuffle ‸\n"
    assert "deck" not in await editor.choices("variant.yaml", text)
    assert await editor.problems("variant.yaml") == [("extends", str(outside))]


@pytest.mark.parametrize(
    ("line", "wanted", "unwanted"),
    [
        ("ph‸", ["phases", "actions"], ["deck"]),
        ("actions:\n  wait:\n    do: n = 1\n    ‸", ["when", "pick"], ["do", "phases"]),
        ("components:\n  zones:\n    box: {of: card, vis‸", ["visible", "per"], ["of"]),
        ("components:\n  zones:\n    box: {of: card, visible: ‸}", ["owner", "top"], ["deck"]),
        ("components:\n  zones:\n    box:\n      of: ‸", ["card", "pawn"], ["deck"]),
        (
            "setup: |\n  let best = top(deck)\n  if count(‸",
            ["best", "deck", "size", "count"],
            ["wait"],
        ),
        (
            "setup: |\n  for one in deck:\n    n += one.‸",
            ["rank", "wear", "owner"],
            ["wet", "deck"],
        ),
        ("setup: if P1.‸", ["hand", "coins", "score"], ["rank"]),
        ("setup: |\n  for c in field if c.w‸", ["wet"], []),
        ("invariants: [n > 0, top(pile).‸", ["rank", "suit"], ["wet"]),
        ("phases:\n  play:\n    turn: choose wait | ‸", ["wait"], ["deck"]),
        ("phases:\n  play:\n    until: phase == ‸", ["play"], ["deck"]),
        ("actions:\n  go:\n    pick: {mine: me.hand}\n    when:\n      - mi‸", ["mine"], ["wait"]),
        ('actions:\n  wait:\n    say: "🦊 {me.‸', ["coins"], ["deck"]),
        ('actions:\n  wait:\n    say: "{me.‸"', ["coins"], ["deck"]),
        ("params: {‸}", ["size", "mode"], ["deck"]),
        ("phases:\n  play:\n    next: ‸", ["play", "end"], ["deck"]),
        ("components: {items: {card: {attrs: {fee: ‸}}}}", ["int", "suit", "text"], ["deck"]),
        ("components: {items: {card: {changes: {joker: {suit: ‸}}}}}", ["clubs"], ["deck"]),
        ("look:\n  items:\n    ‸", ["card", "pawn"], ["deck"]),
    ],
)
async def test_completion(editor, line, wanted, unwanted):
    found = await editor.choices("variant.yaml", f"extends: base.yaml\n{line}\n")
    assert (set(wanted) - set(found), set(unwanted) & set(found)) == (set(), set()), found


async def test_completion_in_a_sheet(editor):
    assert "purse" in await editor.choices("cards.csv", CARDS.replace("Barn,1,,", "Barn,1,,me.p‸"))


async def test_a_test_is_offered_the_moves_that_are_legal_there(editor):
    text = "extends: tic-tac-toe\ntests: {one: {play: [mark a1, mark b2, mark c1], expect: true}}"
    editor.type("own.yaml", text)
    await editor.problems("own.yaml")
    found = await editor.choices("own.yaml", text.replace("mark c1", "mark ‸"))
    assert sorted(found) == [f"mark {c}" for c in ("a2", "a3", "b1", "b3", "c1", "c2", "c3")]


@pytest.mark.parametrize(
    ("name", "marked", "wanted"),
    [
        (
            PARTS,
            "me.st‸all",
            ["zone `stall`", "a zone of card items", "Only its owner can see it."],
        ),
        (PARTS, "card.co‸st", ["attr `cost` of `card`: a number"]),
        (PARTS, "let ca‸rd", ["local `card`", "a card"]),
        (PARTS, "t‸op(deck)", ["`top(zone)`"]),
        (PARTS, "mo‸ve card", ["`move x to zone`", "Puts an item"]),
        ("shop.yaml", "choose b‸uy", ["action `buy`", "Take the \\*top\\* card."]),
        ("shop.yaml", "move Old_‸Mill", ["item `Old_Mill`", "cost: 2"]),
        ("shop.yaml", "un‸til", ["tested after each turn"]),
    ],
)
async def test_hover(editor, name, marked, wanted):
    found = await editor.client.text_document_hover_async(
        types.HoverParams(**editor.at(name, marked))
    )
    assert [words for words in wanted if words not in found.contents.value] == [], found.contents


@with_crlf
async def test_definitions_and_references_cross_files(editor):
    def places(found):
        return [(name := editor.name_of(one.uri), editor.cut(name, one.range)) for one in found]

    at = editor.at("shop.yaml", "move Old_‸Mill")
    found = await editor.client.text_document_definition_async(types.DefinitionParams(**at))
    assert places(found) == [("cards.csv", "Old Mill")]
    asked = types.ReferenceParams(types.ReferenceContext(False), **editor.at(PARTS, "me.pu‸rse"))
    found = await editor.client.text_document_references_async(asked)
    assert places(found) == [(name, "purse") for name in ("cards.csv", PARTS, *["shop.yaml"] * 3)]


async def test_the_outline(editor):
    editor.type("shop.yaml", SHOP + "define: [\n")
    found = await editor.client.text_document_document_symbol_async(
        types.DocumentSymbolParams(editor.id("shop.yaml"))
    )
    sections = {one.name: one.children for one in found}
    assert [zone.name for zone in sections["components"][1].children] == ["deck", "stall"]
    assert [test.name for test in sections["tests"]] == ["buying"]


@with_crlf
async def test_colours(editor):
    editor.type(PARTS)
    data = (
        await editor.client.text_document_semantic_tokens_full_async(
            types.SemanticTokensParams(editor.id(PARTS))
        )
    ).data
    found, line, column = [], 0, 0
    for down, across, length, kind, _ in zip(*[iter(data)] * 5, strict=True):
        line, column = line + down, across + column * (not down)
        place = types.Range(types.Position(line, column), types.Position(line, column + length))
        found += [(editor.cut(PARTS, place), TYPES[kind])] * (line == 5)
    assert found == [
        *(("say", "keyword"), ('"🦊 دکان', "string"), ("card", "variable"), ('"', "string")),
        *(("me", "variable"), ("purse", "variable"), ("-=", "operator"), ("card", "variable")),
        *(("cost", "property"), ("# pay", "comment")),
    ]


@with_crlf
@pytest.mark.parametrize(
    ("marked", "new", "changes"),
    [
        ("{pu‸rse:", "coins", {"purse": "coins"}),
        ("move Old_‸Mill", "New Mill", {"Old_Mill": "New_Mill", "Old Mill": "New Mill"}),
        ("{co‸st:", "price", {"cost": "price"}),
    ],
)
async def test_a_rename_mends_every_file_and_variant(editor, marked, new, changes):
    write(editor.folder / "more.yaml", "extends: shop.yaml\nsetup: P1.purse = Old_Mill.cost\n")
    edit = await editor.client.text_document_rename_async(
        types.RenameParams(new_name=new, **editor.at("shop.yaml", marked))
    )
    texts = editor.applied(edit)
    for name in ("shop.yaml", PARTS, "cards.csv", "more.yaml"):
        wanted = editor.text(name)
        for pair in changes.items():
            wanted = wanted.replace(*pair)
        assert texts.get(name, editor.text(name)) == wanted


@pytest.mark.parametrize(
    ("name", "marked", "new", "cause"),
    [
        (PARTS, "let ca‸rd", "deck", "already the name of a zone"),
        (PARTS, "me.pu‸rse", "stall", "stall"),
        (PARTS, "me.pu‸rse", "two words", "cannot be a name"),
        (PARTS, "me.pu‸rse", "if", "a word of the language"),
        (PARTS, "card.co‸st", "Name", "already in line 1 of cards.csv"),
        (PARTS, "t‸op(deck)", "first", "cannot be renamed"),
        ("own.yaml", "er‸upted", "blasts", "outside this project"),
    ],
)
async def test_a_rename_that_would_break_the_game_is_refused(editor, name, marked, new, cause):
    write(editor.folder / "own.yaml", "extends: pompeii\ninvariants: erupted < 9\n")
    with pytest.raises(JsonRpcException, match=cause):
        await editor.client.text_document_rename_async(
            types.RenameParams(new_name=new, **editor.at(name, marked))
        )


@pytest.mark.parametrize("game", ["pompeii", "sunset"])
async def test_typing_a_game_in_pieces(editor, game):
    """Each piece ends at a random letter. A request that fails raises an error here."""
    whole, rng, client = (
        (ROOT / f"specs/{game}.yaml").read_text("utf-8"),
        random.Random(game),
        editor.client,
    )
    shutil.copy(ROOT / f"specs/{game}.yaml", editor.folder / "game.yaml")
    for end in sorted(rng.sample(range(300, len(whole)), size(4, 400))):
        rest = rng.choice(["", whole[whole.find("\n", end) :]])
        at = editor.type("game.yaml", whole[:end] + "‸" + rest)
        await client.text_document_completion_async(types.CompletionParams(**at))
        at["position"] = position(whole, rng.randrange(end))
        await client.text_document_hover_async(types.HoverParams(**at))
        await client.text_document_definition_async(types.DefinitionParams(**at))
        await client.text_document_document_symbol_async(
            types.DocumentSymbolParams(at["text_document"])
        )
        await client.text_document_semantic_tokens_full_async(
            types.SemanticTokensParams(at["text_document"])
        )
        assert not any("Ruleset itself" in d.message for d in await editor.published("game.yaml"))
    editor.type("game.yaml", whole)
    assert await editor.problems("game.yaml", until=lambda found: not found) == []


@pytest.mark.parametrize(
    "junk",
    ["\0", "\ud83e", "\u2028", "\t- [{", "&a [*a]", "[" * 5000, "x" * 1_100_000],
    ids=range(7),
)
async def test_no_text_stops_the_server(editor, junk):
    editor.type("shop.yaml", "ruleset: 1\n")
    await editor.problems("shop.yaml")
    editor.type("shop.yaml", f"ruleset: 1\nname: {junk}\n")
    found = await editor.published("shop.yaml")
    assert found and "Ruleset itself" not in found[0].message
    assert "purse" in await editor.choices("shop.yaml", SHOP + "setup: P1.‸\n")
