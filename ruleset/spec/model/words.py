"""The shape of a spec's `words`, which tell players what its code means."""

from ruleset.spec.model import Spec, fields
from ruleset.spec.model.fields import Flag, Name, Section, Words, key
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text.source import Text


class MoveWords(Section):
    shorthand = "label"

    label: Words | None = key("What its button says. The default is the action's name.")
    ask: dict[Name, Words] = key("The prompt for each pick, with `{…}` around expressions.", {})
    done: Words | None = key("What the button says that finishes a subset.")
    tell: Words | None = key("Its line in the log where no `say` is heard: `{me} passes {cards}`.")
    confirm: Flag = key("With `true`, the browser asks again before it makes the move.", False)


class DecisionWords(Section):
    shorthand = "prompt"

    prompt: Words | None = key("What is being decided, with `{…}` around expressions.")
    skip: Words | None = key("What the button says that declines a `may`.")
    tell: Words | None = key("The line in the browser's log for declining: `{me} ends the turn`.")


class PlayerWords(Section):
    goal: Words | None = key("What the players are trying to do. The default is the game's `doc`.")
    setup: Words | None = key("How the game is set up.")
    scoring: Words | None = key("How points are scored.")
    about: dict[Words, Words] = key(
        "What each kind, item, zone, var, attr, value, cell or case of a look is.", {}
    )
    rules: dict[Words, Words] = key(
        "A sentence for each condition, collection, price or rank, by its code.", {}
    )
    moves: dict[Name, MoveWords] = key("The buttons and prompts of each action.", {})
    decisions: dict[Words, DecisionWords] = key(
        "The words of each `choose` and `may`, by the start of its code.", {}
    )
    endings: dict[Name, Words] = key("How each ending is told, `last_phase` too.", {})


class AllWords(Section):
    words: PlayerWords | None = key(str(Spec.model_fields["words"].description))


def written_words(spec: Spec, collector: ErrorCollector) -> PlayerWords:
    if spec.words is None:
        return PlayerWords.model_construct()
    found = fields.validate_late(AllWords, spec.name.renamed("words"), spec.words, collector).words
    return found or PlayerWords.model_construct()


def sentences_in(written: PlayerWords) -> list[Text]:
    """Returns every text that players can be shown, other than those of `rules`."""
    found = [written.goal, written.setup, written.scoring]
    found += [*written.about.values(), *written.endings.values()]
    for move in written.moves.values():
        found += [move.label, move.done, move.tell, *move.ask.values()]
    found += (
        text for one in written.decisions.values() for text in (one.prompt, one.skip, one.tell)
    )
    return [text for text in found if text]
