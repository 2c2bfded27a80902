"""`ruleset export`. A save is checked against the "Save File Format" page of the program."""

import json
from collections import Counter
from pathlib import Path

import pytest
from helpers import BUNDLED, game, player_counts
from kits import ROWS, fair
from PIL import Image
from sweeps import sample

import ruleset

NUMBER = (int, float)
TRANSFORM = {f"{key}{axis}": NUMBER for key in ("pos", "rot", "scale") for axis in "XYZ"}
SHEET = {"FaceURL": str, "BackURL": str, "NumWidth": int, "NumHeight": int}
SHEET |= {"BackIsHidden": bool, "UniqueBack": bool}
OBJECT = {
    **dict.fromkeys(["Name", "Nickname", "Description", "GUID"], str),
    **dict.fromkeys(["Locked", "Hands", "HideWhenFaceDown"], bool),
    "Transform": TRANSFORM,
    "ColorDiffuse": dict.fromkeys("rgb", NUMBER),
    "CardID": int,
    "DeckIDs": [int],
    "CustomDeck": {int: SHEET},
    "CustomImage": {
        "ImageURL": str,
        "ImageSecondaryURL": str,
        "CustomToken": {"Thickness": NUMBER, "MergeDistancePixels": NUMBER, "Stackable": bool},
        "CustomTile": {"Type": int, "Thickness": NUMBER, "Stackable": bool, "Stretch": bool},
    },
}
OBJECT["ContainedObjects"] = [OBJECT]
SAVE = {
    **dict.fromkeys(["SaveName", "GameMode", "Table", "Sky", "Note", "Rules", "XmlUI"], str),
    **dict.fromkeys(["LuaScript", "LuaScriptState"], str),
    "Hands": {
        "Enable": bool,
        "DisableUnused": bool,
        "Hiding": int,
        "HandTransforms": [{"Color": str, "Transform": TRANSFORM}],
    },
    "TabStates": {int: {"title": str, "body": str, "color": str, "id": int}},
    "ObjectStates": [OBJECT],
}


def check(value, form):
    if isinstance(form, list):
        for part in value:
            check(part, form[0])
    elif isinstance(form, dict):
        for key, part in value.items():
            check(part, form[int if key.isdigit() else key])
    else:
        assert isinstance(value, form)


def every(objects):
    for one in objects:
        yield one
        yield from every(one.get("ContainedObjects", []))


def export(cli, tmp_path, spec, *options):
    status, _, err = cli("export", spec, "--to", "tts", "-o", "out", *options)
    assert status == 0, err
    (path,) = (tmp_path / "out").glob("*.json")
    return json.loads(path.read_text("utf-8"))


def opened(address):
    return Image.open(Path(address.removeprefix("file://")))


@pytest.mark.parametrize("name", sample(BUNDLED, 0, "export", keep=["pompeii", "tiles"]))
def test_a_save_has_the_documented_form_and_every_item(cli, tmp_path, name):
    save = export(cli, tmp_path, name)
    check(save, SAVE)
    objects = [*every(save["ObjectStates"])]
    assert len({one["GUID"] for one in objects}) == len(objects)
    for one in objects:
        sheets = one.get("CustomDeck", {})
        for card in one.get("DeckIDs", [one["CardID"]] if "CardID" in one else []):
            sheet = sheets[str(card // 100)]
            assert 2 <= sheet["NumWidth"] <= 10 and 2 <= sheet["NumHeight"] <= 7
            assert card % 100 < sheet["NumWidth"] * sheet["NumHeight"] - 1
        for own in (*sheets.values(), one.get("CustomImage", {})):
            for address in (value for key, value in own.items() if key.endswith("URL")):
                with opened(address) as image:
                    assert max(image.size) <= 4096
        if one["Name"] == "Deck":
            assert one["DeckIDs"] == [card["CardID"] for card in one["ContainedObjects"]]
    names = Counter(one["Name"] for one in objects if not one.get("Locked"))
    items = names["Card"] + names["Custom_Tile"] + names["Custom_Token"] - names["Infinite_Bag"]
    assert items == len(game(name, max(player_counts(name))).program.items)


def test_the_cards_lie_as_the_setup_leaves_them(cli, tmp_path):
    spec = fair(tmp_path)
    save = export(cli, tmp_path, spec, "--seed", 4, "--players", 2)
    zones = ruleset.load(spec, 2).start(4).snapshot()["zones"]
    deck, *held = save["ObjectStates"]
    names = [card["Nickname"].replace(" ", "_") for card in deck["ContainedObjects"]]
    assert (names, deck["Transform"]["rotZ"]) == (zones["deck"], 180)
    for seat, hand in enumerate(save["Hands"]["HandTransforms"], 1):
        own = [card for card in held if card["Transform"]["posZ"] == hand["Transform"]["posZ"]]
        assert [card["Nickname"].replace(" ", "_") for card in own] == zones[f"P{seat}.hand"]


def test_each_card_is_in_its_own_slot_of_a_sheet(cli, tmp_path):
    rows = []
    for number in range(75):
        Image.new("RGB", (8, 8), (3 * number, 0, 0)).save(tmp_path / f"{number}.png")
        rows.append([f"Card {number}", 1, 1, "dawn", "", f"{number}.png"])
    save = export(cli, tmp_path, fair(tmp_path, rows), "--card-size", "mini")
    cards = [one for one in every(save["ObjectStates"]) if one["Name"] == "Card"]
    images = {}
    for card in cards:
        (sheet,) = card["CustomDeck"].values()
        image = images.setdefault(sheet["FaceURL"], opened(sheet["FaceURL"]))
        row, column = divmod(card["CardID"] % 100, sheet["NumWidth"])
        x, y = (column + 0.5) / sheet["NumWidth"], (row + 0.4) / sheet["NumHeight"]
        pixel = image.getpixel((int(x * image.width), int(y * image.height)))
        assert pixel == (3 * int(card["Nickname"].split()[1]), 0, 0)
    assert (len(cards), len(images)) == (75, 2)


def test_text_is_neither_script_nor_formatting(cli, tmp_path):
    rows = [["[b]Loud[/b]", 9, 1, "dawn", '"]] print("x") --[[', ""]]
    save = export(cli, tmp_path, fair(tmp_path, rows), "--url", "https://example.invalid/a b/")
    card = save["ObjectStates"][-1]
    assert (card["Nickname"], card["Description"]) == ("［b］Loud［/b］", '"］］ print("x") --［［')
    assert save["LuaScript"] == save["XmlUI"] == ""
    assert card["CustomDeck"]["1"]["FaceURL"] == "https://example.invalid/a b/deck-1.png"


@pytest.mark.parametrize(
    ("options", "pixels"), [([], (744, 1039)), (["--dpi", 100, "--bleed", 3], (272, 370))]
)
def test_images(cli, tmp_path, options, pixels):
    status, out, _ = cli(
        "export", fair(tmp_path), "--to", "images", "-o", "a/b", "--json", *options
    )
    names = json.loads(out)["files"]
    assert {f"card-{row[0].replace(' ', '_')}.png" for row in ROWS} < set(names)
    assert (status, len(names)) == (0, len(ROWS) + 2)  # There is a back for each era.
    assert {Image.open(tmp_path / "a/b" / name).size for name in names} == {pixels}
