"""The shape of a spec's `text`."""

from ruleset.spec.model import Spec, fields
from ruleset.spec.model.fields import Section, Words, key
from ruleset.spec.parse.error_collector import ErrorCollector
from ruleset.spec.text.source import Text


class Translation(Section):
    names: dict[Words, Words] = key("For each name. `city{number}` stands for several ids.", {})
    actions: dict[Words, Words] = key("For each action's name.", {})
    lines: dict[Words, Words] = key("For the title, and each `doc`, `say`, label and `when`.", {})


class Translations(Section):
    text: dict[Words, Translation] = key(str(Spec.model_fields["text"].description), {})


def written_translations(spec: Spec, collector: ErrorCollector) -> dict[Text, Translation]:
    """Returns the translation for each language."""
    if spec.text is None:
        return {}
    return fields.validate_late(Translations, spec.name.renamed("text"), spec.text, collector).text
