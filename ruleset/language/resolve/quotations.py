"""Finds the names in text that repeats other text, such as the key of a translation."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ruleset.language.resolve.sections import names_in
from ruleset.language.resolve.symbols import Occurrence, Role
from ruleset.spec.text.source import Span


class Quotations:
    """Copies occurrences from an original to a quotation of it, name by name.

    Offsets would not do, since a quotation may differ in its blanks and in how it spells a letter.
    """

    def __init__(self, occurrences: Iterable[Occurrence]) -> None:
        # Texts that say the same compare equal, so they are told apart by identity.
        self._by_text: dict[int, list[Occurrence]] = defaultdict(list)
        for found in occurrences:
            self._by_text[id(found.span.text)].append(found)

    def copy(self, original: Span, quotation: Span, role: Role | None) -> list[Occurrence]:
        """The quotation may be any part of the original. With no `role`, each keeps its own."""
        places = dict(_aligned(names_in(original), names_in(quotation)))
        copies = []
        for found in self._by_text[id(original.text)]:
            text, start, end = found.span
            if found.role is Role.EMBEDDED:
                for name, quoted in places.items():
                    if name.start <= start < name.end and name.whole == quoted.whole:
                        shift = quoted.start - name.start
                        copies.append(
                            found._replace(span=Span(quoted.text, start + shift, end + shift))
                        )
            elif place := places.get(found.span):
                copies.append(found._replace(span=place, role=role or found.role))
        self._by_text[id(quotation.text)] += copies
        return copies


def _aligned(names: list[Span], quoted: list[Span]) -> Iterator[tuple[Span, Span]]:
    words, wanted = [name.word for name in names], [name.word for name in quoted]
    for first in range(len(words) - len(wanted) + 1):
        if words[first : first + len(wanted)] == wanted:
            yield from zip(names[first:], quoted, strict=False)
            return
