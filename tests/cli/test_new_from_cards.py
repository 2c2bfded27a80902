"""`ruleset new --cards`, on card lists as designers keep them. The cards here are invented."""

import datetime
import os
import random
import shutil
from collections import Counter

import pytest
import yaml
from card_lists import SAMPLES, names, printed, save, save_csv, save_xlsx
from sweeps import sample, size

import ruleset

CARDS_IN_SAMPLES = {
    **dict.fromkeys(("card-reference", "checkboxes", "cost-string", "dressed-number"), 2),
    **dict.fromkeys(("name-heading", "rules-text", "stars-column", "windows-1252", "workbook"), 2),
    **dict.fromkeys(("dash-cell", "hash-note", "multi-valued", "numeric-id", "totals"), 3),
    "name-punctuation": 6,
    "no-id-column": 4,
    "qty-column": 5,
    "num-column": 12,
    "sections": 5,
    "hash-silent": 9,
}
# For each sheet: its text, the names of its cards, and the types of its attrs.
SHEETS = {
    "a deck builder": (
        "Name,Set,Types,Cost,Text,+Cards,Victory Points\n"
        "Penny,Base,Treasure,$0,$1,,\nOld Mill,Base,Action - Attack,$4*,+2 Cards,2,\n"
        'Manor,Base,Victory,$2,,,1\nHex,Seas,Action - Victory,$3P,"Gain a\ncard.",1,-1\n',
        ["Penny", "Old Mill", "Manor", "Hex"],
        "set=set types=set_of_types cost=text text=text cards=int victory_points=int",
    ),
    "type lines and mana": (
        "name,mana_cost,type_line,power,colors,id,released\n"
        "Ash Elf,{1}{G},Creature — Elf Druid,1,\"['G']\",0a-1,2020-01-02\n"
        "Fog // Fire,{X}{R}{R},Instant,,\"['R', 'G']\",0b-2,2020-01-02\n"
        '"Ur, Who Waits",{5},Legendary Creature — Elf,*,[],0c-3,2021-03-04\n',
        ["Ash Elf", "Fog // Fire", "Ur, Who Waits"],
        "mana_cost=int_per_resource type_line=set_of_type_line power=text colors=set_of_colors "
        "card_id=text released=text",
    ),
    "birds": (
        "Common name;Scientific name;Forest;Wingspan (cm);Eggs;/ (food cost);* (food cost)\n"
        "Reed Piper;Avis una;X;25,5;2;/;\nLee's Gull;Avis altera;;*;3;;*\n",
        ["Reed Piper", "Lee's Gull"],
        "scientific_name=text forest=bool wingspan_cm=text eggs=int food_cost=text "
        "food_cost_2=text",
    ),
    "two rows of headings": (
        "Wonders v3,,,,\n,,,,\nAge,Name,Cost,,Chain\n,,Wood,Stone,\n"
        "1,Baths,,1,Canal\n2,Canal,1,3,\n2,Canal,1,3,\n3,Baths,2,2,\n",
        ["Baths", "Canal", "Canal", "Baths"],
        "age=int wood=int stone=int chain=card",
    ),
    "gems with no names": (
        "Level,Color,PV,Black,Blue\n1,Black,0,0,1\n1,Black,1,2,0\n2,Blue,3,0,6\n",
        ["card_1", "card_2", "card_3"],
        "level=int color=color pv=int black=int blue=int",
    ),
    "words of the language": (
        "Name,if,Start,Owner,Type,Type,copies,2,Abilities,,null\n"
        "deck,none,deck,me,hand,card,some,a,Fly high.,note,1\n"
        "players,none,deck,me,type,int,1,b,,,2\nP1,for,round,true,hand,text,2,c,,,3\n"
        "card,no,deck,me,hand,card,2,d,,,4\nhand_size,no,deck,me,p,n,2,d,,,5\n",
        ["deck", "players", "P1", "card", "hand_size"],
        "card_if=card_if card_start=card_start card_owner=card_owner type=type_kind type_2=type_2 "
        "card_copies=text column_2=text card_abilities=text column_j=text card_null=int",
    ),
    "names that look like code": (
        'Name,Cost\n=1+1,2\n<script>,X\n"a ""b"": {c}",3+\n+1 Card,1/2\n-1 Card,0.5\n7,1\n🔥,1\n',
        ["=1+1", "<script>", 'a "b": {c}', "+1 Card", "-1 Card", "7", "🔥"],
        "cost=text",
    ),
    "Persian": (
        "نام کارت,نوع,هزینه,تعداد\nشاه سیاه,سرباز,۳,۲\nآتش‌فشان,جادو,۵,۱\nجمع,,۸,۳\n",
        ["شاه سیاه", "شاه سیاه", "آتش‌فشان"],
        "نوع=نوع هزینه=int",
    ),
    "titles with no header under them": (
        "Card,Cost,Power,Qty\nWEAPONS,,,\nAxe,1,2,x2\nClub,1,1,1\nGold,,,\nGold,2,0,1\n"
        ",,,0\nAverage,1.3,1,\n\nLast changed in May,,,\n",
        ["Axe", "Axe", "Club", "Gold"],
        "cost=int power=int",
    ),
    "captions above the header": (
        "Game:|My Game\nName:|First draft\n\nTitle|Card #\nAxe|1\nBow|2\n",
        ["Axe", "Bow"],
        "card_number=int",
    ),
    "cards that read like headings and totals": (
        "Name,Cost,Text\nAxe,1,\nName,2,Cost\nTotal War,6,\nMean,2,Be mean.\n",
        ["Axe", "Name", "Total War", "Mean"],
        "cost=int text=text",
    ),
    "no header": ("Axe,1,red\nClub,2,red\nBow,2,blue\n", ["Axe", "Club", "Bow"], None),
    "only names": ("Axe\nOld Club\n", ["Axe", "Old Club"], ""),
    "short and long rows": (
        "Name,Cost,Note\nAxe,1\nClub,2,heavy,too strong?\n",
        ["Axe", "Club"],
        "cost=int note=text column_d=text",
    ),
    "a card with no name": ("Name,A,B\nAxe,1,2\n,3,4\n", ["Axe", "card_2"], "a=int b=int"),
    "questions": (
        "Question\tAnswer\nWhat is two, twice?\tFour\nWho goes there?\tA friend, I hope\n",
        ["What is two, twice?", "Who goes there?"],
        "answer=text",
    ),
}


@pytest.fixture
def new(cli, tmp_path):
    """Makes a game from a sheet and checks it. Returns the game, its kind's keys and the output."""

    def new(file, *options, strict=True):
        before = (tmp_path / file).read_bytes()
        status, out, err = cli("new", "mine", "--cards", file, *options)
        assert (status, (tmp_path / file).read_bytes()) == (0, before), err
        checks = ["--playouts", 4, *["--strict"] * strict, *size(["--players", 2], [])]
        status, report, _ = cli("validate", "mine.yaml", *checks)
        assert status == 0, report
        spec = yaml.load((tmp_path / "mine.yaml").read_text("utf-8"), yaml.BaseLoader)
        assert "tests" not in spec or cli("test", "mine.yaml")[0] == 0
        game = ruleset.load(tmp_path / "mine.yaml", engine="python")
        return game, spec["components"]["items"]["card"], out

    return new


@pytest.mark.parametrize("name", sample(sorted(os.listdir(SAMPLES)), 6))
def test_a_sample(new, tmp_path, name):
    shutil.copy(path := SAMPLES / name, tmp_path)
    assert len(names(new(path.name)[0])) == CARDS_IN_SAMPLES[path.stem]


@pytest.mark.parametrize("name", SHEETS)
def test_a_sheet(new, tmp_path, name):
    text, cards, types = SHEETS[name]
    (tmp_path / "cards.csv").write_text(text, "utf-8")
    game, kind, _ = new("cards.csv")
    assert names(game) == cards
    guessed = (f"{attr}={type.replace(' ', '_')}" for attr, type in kind.get("attrs", {}).items())
    assert types in (None, " ".join(guessed))


@pytest.mark.parametrize(
    ("encoding", "cards"),
    [
        ("cp1252", ["Épée", "Fléau"]),
        ("cp1251", ["Старый рыцарь", "Огненный шар", "Лесной разбойник"]),
        ("cp1256", ["الفارس القديم", "كرة النار", "لص الغابة"]),
        ("cp932", ["古い騎士のつるぎ", "ほのおの玉", "森のどろぼう"]),
        ("utf-16", ["Épée", "火"]),
    ],
)
def test_an_encoding(new, tmp_path, encoding, cards):
    rows = [["Name", "Cost"], *([card, 1] for card in cards)]
    save_csv(tmp_path / "cards.csv", {"": rows}, ";", encoding)
    game, _, out = new("cards.csv")
    assert (names(game), "is a guess" in out) == (cards, encoding != "utf-16")


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_the_tabs_that_hold_cards_are_read(new, tmp_path, ending):
    tabs = {
        "Read me": [["These are my cards."]],
        "Core, 1": [["Name", "Cost"], ["Axe", 1], ["Bow", 2]],
        "Promos": [["Some more"], ["Name", "Cost", "Rare"], ["Gem", 3, True]],
    }
    save(tmp_path / f"cards.{ending}", tabs)
    game, _, out = new(f"cards.{ending}")
    assert (names(game), "Tabs not read: Read me" in out) == (["Axe", "Bow", "Gem"], True)
    (tmp_path / "mine.yaml").unlink()
    assert names(new(f"cards.{ending}", "--sheet", "promos")[0]) == ["Gem"]


def test_merged_cells_dates_and_formulas(new, tmp_path):
    day = datetime.date(2024, 1, 2)
    rows = [["My cards"], ["Type", "Name", "Cost", None, "Made", "Sum"], [None, None, "Oak", "Ore"]]
    rows += [["Tool", "Axe", 1, 2, day, "=C4+D4"], [None, "Saw", 0, 1, day, "=C5+D5"]]
    merged = ["A1:F1", "A2:A3", "B2:B3", "C2:D2", "E2:E3", "F2:F3", "A4:A5"]
    save_xlsx(tmp_path / "cards.xlsx", {"Cards": rows}, merged)
    game, _, out = new("cards.xlsx", strict=False)
    assert game.start(1).eval("Saw.type == tool and Axe.ore == 2")
    assert printed(game)["Axe"].texts == {"made": "2024-01-02"}
    assert "Cards!F4: this cell's formula was saved with no value" in out


def test_images_that_exist_are_images(new, tmp_path):
    (tmp_path / "axe.png").touch()
    save(tmp_path / "cards.csv", [["Name", "Art", "Back"], ["Axe", "axe.png", "lost.png"]])
    assert new("cards.csv")[1]["attrs"] == {"art": "image", "back": "text"}


def test_a_sheet_outside_the_project_is_copied(cli, tmp_path, tmp_path_factory):
    outside = save(tmp_path_factory.mktemp("far") / "cards.csv", [["Name"], ["Axe"]])
    (tmp_path / "cards.csv").write_text("another file")
    assert "it uses a copy, cards.copy-1.csv" in cli("new", "mine", "--cards", outside)[1]
    assert names(ruleset.load(tmp_path / "mine.yaml", engine="python")) == ["Axe"]
    assert (tmp_path / "cards.csv").read_text() == "another file"


@pytest.mark.parametrize(
    ("file", "data", "options", "words"),
    [
        ("cards.csv", b"", [], "the sheet is empty"),
        ("cards.csv", b"Name,Cost\n", [], "no cards"),
        ("cards.csv", b'Name,Cost\n"a,1\n', [], "not closed"),
        ("cards.csv", b"Name\na", ["--sheet", "A"], "no tabs"),
        ("cards.csv", b"Name\na", ["--encoding", "rot13"], "give an encoding"),
        ("cards.xlsx", b"Name\na", [], "damaged"),
        ("cards.xls", b"", [], "again as one of"),
    ],
)
def test_a_sheet_that_cannot_be_read_leaves_no_spec(cli, tmp_path, file, data, options, words):
    (tmp_path / file).write_bytes(data)
    status, _, err = cli("new", "mine", "--cards", file, *options)
    assert (bool(status), words in " ".join(err.replace("│", "").split())) == (True, True), err
    assert not (tmp_path / "mine.yaml").exists()


HEADINGS = ["Cost", "Type", "type", "id", "ID", "Text", "start", "each", "#", "# of uses", "", "7"]
HEADINGS += ["Cost ($)", "A: b", "column A", "Count", "Num", "n", "p", "deck", "yes", "名", "Reach"]
CELLS = [
    ["1", "2", "-3", "10", "", "$4", "۵"],
    ["2", "X", "3+", "1/2", "1.5", "2024-01-02", "99999999999"],
    ["Spell", "Trap", "Spell - Trap", "War Machine", "none", "Yes", "P1", "top"],
    ["x", "", "TRUE", "FALSE", "-"],
    ["2W/S", "3S", "WWS", "1 wood", "free", "{2}{W}", ""],
    ["Gain 1, then {T}.", 'Say "no": #1\nor yes', "=A1", "null", "[a", "*", "n/a", "_", "½"],
    ["deck", "hand", "card", "p", "n", "round", "count", "me", "on", "é", "E\u0301"],
]


@pytest.mark.parametrize("seed", range(size(4, 150)))
def test_a_random_sheet_keeps_every_card(new, tmp_path, seed):
    rng = random.Random(seed)
    pools = [
        rng.sample(pool, rng.randint(1, 4)) for pool in rng.choices(CELLS, k=rng.randint(1, 7))
    ]
    cards = rng.choices([*CELLS[2], *CELLS[6], "Axe", "Lee's Bow", "7", "A-B", "A B"], k=12)
    rows = [["Name", *rng.choices(HEADINGS, k=len(pools)), "Copies"]]
    rows += ([card, *map(rng.choice, pools), 2] for card in cards)
    file = save(tmp_path / rng.choice(["cards.csv", "cards.ods"]), rows).name
    assert Counter(names(new(file)[0])) == Counter(cards * 2)
