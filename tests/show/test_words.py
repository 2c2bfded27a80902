"""`--lang`, and the engine's own phrases."""

import json
import re

import phrases as source
import pytest
from helpers import game, player_counts, write
from sweeps import size

from ruleset.show.templates import blanks_of
from ruleset.show.words import Words, phrases


def test_every_phrase_has_its_persian_with_the_same_blanks():
    persian = phrases("fa")
    assert (source.used().keys() - persian.keys(), persian.keys() - source.used().keys()) == (
        set(),
        set(),
    )
    assert [key for key, line in persian.items() if {*blanks_of(key)} != {*blanks_of(line)}] == []


@pytest.mark.parametrize(("name", "term"), [("pompeii", "دروازه"), ("sunset", "گالری")])
def test_a_founding_game_is_told_wholly_in_persian(cli, name, term):
    options = {"pompeii": "lava_spread=3", "sunset": "scoring=per_match"}[name]
    for seed, players in enumerate([*player_counts(name)] * size(1, 2)):
        args = name, f"--seed={seed}", f"--players={players}", "--bots=random", "--set", options
        status, out, err = cli("run", *args, "--lang=fa")
        assert (status, err, re.findall("[A-Za-z]{2,}", out), term in out) == (0, "", [], True)
    assert cli("run", *args, "--lang=fa", "--json") == cli("run", *args, "--json")
    found = json.loads(cli("validate", name, "--playouts=0", "--json")[1])["diagnostics"]
    assert found == []


@pytest.mark.parametrize("name", ["pompeii", "sunset"])
def test_a_move_in_persian_is_read_back(name):
    words, state = Words(game(name), "fa"), game(name).start(1)
    while not state.over:
        assert [words.read_move(words.move(move)) for move in state.moves()] == [
            *map(str, state.moves())
        ]
        state.play(state.moves()[0])


def test_a_game_with_no_translation_keeps_its_own_words(cli):
    status, out, err = cli("run", "pig", "--seed=1", "--lang=fa", "--bots=random")
    assert (status, "has no `text.fa`" in err, "بازیکن ۱ stops" in out) == (0, True, True)


def test_a_spec_can_bring_a_language_of_its_own(cli, overlay):
    spec = overlay(
        """
        phases: {play: {turns: once_each}}
        actions: {wait: {say: "{me} waits {{with}} {top(deck).rank} and {count(deck)}"}}
        text:
          de:
            lines:
              "{me} waits {{with}} {top(deck).rank} and {count(deck)}":
                "{count(deck)} {{0.__class__}} { me }"
              "P{number}": "Sitz {number}"
        """
    )
    assert "11 {0.__class__} Sitz 1." in cli("run", spec, "--lang=de")[1]


def test_a_mistake_in_a_look_or_a_translation_stops_only_what_needs_it(cli, tmp_path):
    spec = write(tmp_path / "game.yaml", "extends: pig\nlook: {hide: nope}\ntext: {fa: {names: 3}}")
    assert cli("run", spec, "--bots=random")[0] == 0
    assert "game.yaml:3:20: error[shape]" in cli("run", spec, "--lang=fa")[2]
    assert "game.yaml:2:14: error[unknown-name]" in cli("play", spec)[2]


def test_a_variant_need_not_tidy_the_look_or_the_text_that_it_inherits(cli, tmp_path):
    text = "extends: pompeii\nname: Dim\ncomponents: {boards: {city: {attrs: {star: null}}}}\n"
    text += "params: {star_bonus: null}\nphases: {escape: {enter: measure_walks}}"
    spec = write(tmp_path / "game.yaml", text)
    assert cli("validate", spec, "--playouts=0")[1] == "1 spec checked: no errors\n"
    assert cli("play", spec, "--lang=fa")[0] == 0
