"""The shape of a spec's `goals`."""

from ruleset.spec.model import Spec, fields
from ruleset.spec.model.fields import Count, Section, Several, Words, key, required
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text.source import Text


class Goal(Section):
    shorthand = "expect"

    expect: Words = required("A condition on the figures of `simulate`: `shared_wins < 10%`.")
    bots: Several = key("One bot for all seats, or one for each. The default is `mcts:100`.", [])
    games: Count | None = key("How many games. The default is as many as `simulate` plays.")
    players: Words | None = key("A number, or a range to check each. The default is the fewest.")


class Goals(Section):
    goals: dict[Words, Goal] = key(str(Spec.model_fields["goals"].description), {})


def written_goals(spec: Spec, collector: ErrorCollector) -> dict[Text, Goal]:
    if spec.goals is None:
        return {}
    return fields.validate_late(Goals, spec.name.renamed("goals"), spec.goals, collector).goals
