"""Walks one piece of code: follows its scopes, notes each name, and infers shapes.

A node that has no case of its own here is walked part by part. So a new statement or operator
needs a case only if it binds a name, takes a name that is not an expression, or gives a value
that has members.
"""

import re
from collections import ChainMap
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from interpreter.ir.spots import SEPARATOR
from ruleset.language.resolve import built_ins
from ruleset.language.resolve.built_ins import Gives
from ruleset.language.resolve.flow import DataFlow
from ruleset.language.resolve.namespaces import Found, Namespaces, Table, found_in
from ruleset.language.resolve.sections import names_in
from ruleset.language.resolve.shapes import (
    UNKNOWN,
    Shape,
    Shapes,
    collection_of,
    one,
    phases_and_actions,
)
from ruleset.language.resolve.symbols import Kind, Occurrence, Role, Symbol
from ruleset.language.syntax import recovery
from ruleset.language.syntax.parser import BLANKS, MAX_LENGTH, Syntax
from ruleset.language.syntax.syntax_errors import COMMENT_OR_STRING, WORDS
from ruleset.spec.text.names import BOOLEANS, NAME, fold
from ruleset.spec.text.source import Span, Text

Scope = ChainMap[str, Symbol]

KEYWORDS = (*WORDS, "break", "end_turn", "each", "my", "prevent", "settle")
BEFORE_AN_ACTION = ("choose", "may", "can")
TOKEN = re.compile(rf"({COMMENT_OR_STRING.pattern})|((?<!\.)\.)?({NAME.pattern})")


class CodeWalker:
    """`within` is the declaration that the code is a part of.

    The shapes of a symbol are kept in `flow`, under that symbol. Those of a define or a formula
    are the shapes of its result. An argument called `due` has the shapes that the context calls
    for, which tell a phase or an action from anything else of the same name.
    """

    def __init__(self, names: Namespaces, flow: DataFlow, within: Symbol | None) -> None:
        self.names, self.flow, self.within = names, flow, within
        self.occurrences: list[Occurrence] = []
        self.sentences: list[Span] = []
        self.code: list[Span] = []

    def note(self, name: Span, found: Found, role: Role = Role.USE) -> Shapes:
        """Records an occurrence, and returns the shapes of what it names."""
        guessed = found.guessed and bool(found.symbols)
        self.occurrences.append(Occurrence(name, role, found.symbols, self.within, guessed))
        for start, end, symbols in found.embedded:
            inside = Span(name.text, name.start + start, name.start + end)
            self.occurrences.append(Occurrence(inside, Role.EMBEDDED, symbols, self.within))
        # A guess may be withdrawn when the job runs again, but shapes cannot be.
        if guessed and not any(symbol.origin for symbol in found.symbols):
            return UNKNOWN
        return UNKNOWN.union(*map(self.shapes_of, found.symbols))

    def refer(self, name: Span, look_up: Callable[[Span], Found] | Table, role: Role) -> None:
        """Records a name that is not in code."""
        self.note(name, look_up(name) if callable(look_up) else found_in(name.word, look_up), role)

    def shapes_of(self, symbol: Symbol) -> Shapes:
        names = self.names
        if symbol.kind in (Kind.PHASE, Kind.ACTION):
            return one([symbol])
        if symbol.kind is Kind.BOARD:
            return collection_of(one([symbol]))
        if symbol.kind is Kind.CELL and symbol.owner:
            return one([symbol.owner])
        if symbol in names.ids:
            return one([names.ids[symbol]])
        if symbol.kind is Kind.VALUE:
            # A template such as `{role}` gives an item the name of an enum's value.
            return one(names.ids[item] for item in names.generated_item(symbol.name).symbols)
        if names.names.get(symbol.name) is symbol:
            return self._given(built_ins.NAMES[symbol.name], [])
        return self.flow.read(symbol)

    def entries(self, shapes: Shapes) -> Shapes:
        """Returns the shapes of a collection's entries. A cell is a collection of items."""
        contents = self.names.contents
        inside = (Shape(of, depth - 1) for of, depth in shapes if depth)
        items = one(contents[of] for of, depth in shapes if not depth and of in contents)
        return items.union(inside)

    # Whole values

    def expression(self, code: Span, scope: Scope, due: Shapes = UNKNOWN) -> Shapes:
        self.code.append(code)
        return self._value(recovery.expression(code), scope, due)

    def constant(self, code: Span, scope: Scope) -> Shapes:
        """A lone value is also YAML's, so it may be `yes` or `False`."""
        if code.word.lower() in BOOLEANS:
            found = self._lookup(code, scope, UNKNOWN)
            if found.guessed or all(symbol.kind is Kind.BUILT_IN for symbol in found.symbols):
                return UNKNOWN
        return self.expression(code, scope)

    def program(self, code: Text, scope: Scope) -> None:
        self.code.append(code.span)
        self._block(recovery.statements(code), scope)

    def body(self, code: Text, scope: Scope, owner: Symbol) -> None:
        """Walks the code of a define, an effect or a formula, whose last line may be its value."""
        self.code.append(code.span)
        due = self.flow.read((owner, "due"))
        self.flow.add(owner, self._block(recovery.definition(code), scope, due))

    def abilities(self, code: Text, scope: Scope) -> None:
        self.code.append(code.span)
        self._block(recovery.abilities(code), scope)

    def sentence(self, words: Span, scope: Scope) -> None:
        self.sentences.append(words)
        for blank in BLANKS.finditer(*words):
            if blank[1] is not None:
                self.expression(Span(words.text, *blank.span(1)), scope)

    # Statements

    def _block(self, statements: Sequence[Syntax], scope: Scope, due: Shapes = UNKNOWN) -> Shapes:
        """Returns the shapes of the last statement's value."""
        scope, last = scope.new_child(), UNKNOWN
        for statement in statements:
            last = self._statement(
                statement, scope, due if statement is statements[-1] else UNKNOWN
            )
        return last

    def _statement(self, syntax: Syntax, scope: Scope, due: Shapes) -> Shapes:
        parts = syntax.parts
        match syntax.kind:
            case "bare" if self._is_built_in_statement(parts[0], scope):
                self.note(parts[0].span, found_in(parts[0].word, self.names.words))
            case "bare":
                return self._value(parts[0], scope, due)
            case "let":
                self._bind(parts[0].span, self._value(parts[1], scope), scope)
            case "for_loop":
                name, source, block = parts
                source, *tests = source.parts if source.kind == "filtered" else (source,)
                each, scope = self.entries(self._value(source, scope)), scope.new_child()
                self._bind(name.span, each, scope)
                self._values([*tests, block], scope)
            case "assign":
                value = self._value(parts[2], scope, self._value(parts[0], scope))
                if parts[0].kind == "NAME" and parts[0].word in scope:
                    self.flow.add(scope[parts[0].word], value)
                for until in parts[3:]:
                    self._happening(until.parts[0], scope.new_child())
            case "trigger" | "replacement":
                self._happening(parts[0], scope := scope.new_child())
                self._values(parts[1:], scope)
            case "standing":
                self._comprehension(parts[0], parts[1:-1], scope := scope.new_child())
                self._value(parts[-1], scope)
            case "zoned":
                self._place(parts[0], scope)
                self._value(parts[1], scope)
            case "raise_event":
                event, *args = parts[0].parts or parts
                self._pass(found := found_in(event.word, self.names.events), args, scope)
                self.note(event.span, found)
            case "create":
                self._value(parts[-2], scope)
                made = self.entries(self._value(parts[-1], scope))
                for new in parts[:-2]:
                    self._bind(new.span, made, scope)
            case "rotate":
                self.note(parts[0].span, found_in(parts[0].word, self.names.zones))
                self._value(parts[1], scope)
            case "reveal":
                self._revealed(parts[0], scope)
                self._value(parts[1], scope)
            case "say":
                self.sentence(_unquoted(parts[0].span), scope)
            case _:
                self._value(syntax, scope)
        return UNKNOWN

    def _is_built_in_statement(self, syntax: Syntax, scope: Scope) -> bool:
        is_own = syntax.word in scope or syntax.word in self.names.globals
        return syntax.kind == "NAME" and syntax.word in ("pass", "prevent", "settle") and not is_own

    def _happening(self, syntax: Syntax, scope: Scope) -> None:
        """Walks what follows `on`, `before` or `until`, and binds the names that it gives."""
        names = self.names
        name, *given = (part for part in syntax.parts if part.kind == "NAME")
        params: list[Symbol] = []
        if syntax.kind == "moving":
            given, shapes = [name], [self.entries(self._place(syntax.parts[-1], scope))]
        elif syntax.kind == "timing":
            tables = (
                [names.words]
                if name.word in ("turn", "phase", "round") and name.word not in names.phases
                else [names.phases]
            )
            self.note(name.span, found_in(name.word, *tables))
            shapes = [one([names.player])]
        else:
            self.note(name.span, event := found_in(name.word, names.events))
            params = [param for symbol in event.symbols for param in symbol.params]
            shapes = [self.flow.read(param) for param in params]
        for part, shape in zip(given, [*shapes, *[UNKNOWN] * len(given)], strict=False):
            if self._is_value(part, shape, params):
                self._value(part, scope)
            else:
                self._bind(part.span, shape, scope)

    def _is_value(self, name: Syntax, shapes: Shapes, params: list[Symbol]) -> bool:
        """Whether a name in an event's brackets is a value to match, as the checker decides it."""
        word = name.word
        if word in ("it", "me", *built_ins.SEATS):
            return True
        if word in self.names.kinds or any(fold(param.name) == word for param in params):
            return False
        kinds = {symbol.kind for symbol in self.names.value(word).symbols}
        return Kind.ITEM in kinds and bool(shapes) or Kind.VALUE in kinds and not shapes

    def _place(self, syntax: Syntax, scope: Scope) -> Shapes:
        """Walks a zone that an ability names. A bare name can stand for every player's zone."""
        names = self.names
        if syntax.kind == "NAME" and syntax.word in names.zones:
            return self.note(syntax.span, found_in(syntax.word, names.zones))
        if syntax.kind == "NAME" and syntax.word in names.boards:
            return self.entries(self.note(syntax.span, found_in(syntax.word, names.boards)))
        shapes = self._value(syntax, scope)
        is_whole = syntax.kind == "attribute" and syntax.parts[1].word in built_ins.PARTS
        return self.entries(shapes) if is_whole else shapes

    def _revealed(self, syntax: Syntax, scope: Scope) -> None:
        """Walks what a `reveal` shows. Only there can an attr follow a collection of items."""
        if syntax.kind in ("group", "comparison"):
            self._revealed(syntax.parts[0], scope)
            self._values(syntax.parts[2::2], scope)
        elif syntax.kind == "attribute":
            holders, name = self._value(syntax.parts[0], scope), syntax.parts[1].span
            found = self._member(holders, name)
            if found.guessed and (items := self.entries(holders)):
                found = self._member(items, name)
            self.note(name, found)
        else:
            self._value(syntax, scope)

    def _bind(self, name: Span, shapes: Shapes, scope: Scope) -> None:
        scope[name.word] = self.names.local(name, Kind.LOCAL, self.within)
        self.flow.add(scope[name.word], shapes)

    # Expressions

    def _values(self, parts: Iterable[Syntax], scope: Scope, due: Shapes = UNKNOWN) -> Shapes:
        return UNKNOWN.union(*(self._value(part, scope, due) for part in parts))

    def _value(self, syntax: Syntax, scope: Scope, due: Shapes = UNKNOWN) -> Shapes:
        parts = syntax.parts
        match syntax.kind:
            case "NAME":
                return self.note(syntax.span, self._lookup(syntax.span, scope, due))
            case "attribute" | "attribute_call":
                holders = self._value(parts[0], scope)
                found = self._member(holders, parts[1].span)
                self._pass(found, parts[2:], scope)
                shapes = self.note(parts[1].span, found)
                return self._related(holders, parts[1].word) or shapes
            case "index":
                self._value(parts[1], scope)
                return self.entries(self._value(parts[0], scope))
            case "call":
                return self._call(parts[0].span, parts[1:], scope, due)
            case "listing" if parts and parts[0].kind == "comprehension":
                return self._value(parts[0], scope)
            case "listing":
                return collection_of(self._values(parts, scope, due))
            case "comprehension":
                return self._comprehension(parts[0], parts[1:], scope.new_child())
            case "group" | "either":
                return self._values(parts, scope, due)
            case "conditional":
                self._value(parts[1], scope)
                return self._values(parts[::2], scope, due)
            case "arithmetic":
                return collection_of(self.entries(self._values(parts, scope)))
            case "comparison":
                self._comparison(parts[::2], scope)
            case "decision":
                return self._values(parts, scope)
            case "offers":
                return UNKNOWN.union(*(self._offer(offer, scope) for offer in parts))
            case "block" | "ability_block":
                self._block(parts, scope)
            case "BROKEN":
                self._values(parts, self._broken_line(syntax.span, scope))
            case _:
                self._values(parts, scope)
        return UNKNOWN

    def _lookup(self, name: Span, scope: Scope, due: Shapes) -> Found:
        names, word = self.names, name.word
        if word in scope:
            return Found((scope[word],))
        kinds = {shape.of.kind for shape in due}
        if Kind.PHASE in kinds and (word in names.phases or word == "end"):
            return found_in(word, names.phases, names.words)
        if Kind.ACTION in kinds and (word in names.actions or word == "skip"):
            return found_in(word, names.actions, names.words)
        found = names.value(name.whole)
        if not found.symbols or found.guessed:
            # The code is wrong, or is never used. Either way, these are the likely meanings.
            tables = names.phases, names.actions, names.player.members, names.words
            if others := tuple(table[word] for table in tables if word in table):
                return Found(others, guessed=True)
        self._expect(found, due)
        return found

    def _expect(self, found: Found, due: Shapes) -> None:
        """Tells a define what is due where it is used, since that holds for its last line too."""
        for symbol in found.symbols:
            if symbol.kind is Kind.DEFINE:
                self.flow.add((symbol, "due"), phases_and_actions(due))

    def _member(self, holders: Shapes, name: Span) -> Found:
        names, word = self.names, name.whole
        each = [
            names.member_of(shape, word)
            for shape in sorted(holders, key=lambda shape: (shape.of.name, shape.depth))
        ]
        symbols = tuple(dict.fromkeys(symbol for found in each for symbol in found.symbols))
        embedded = [inside for found in each for inside in found.embedded]
        return Found(symbols, embedded) if symbols else names.any_member(word)

    def _related(self, holders: Shapes, word: str) -> Shapes:
        """Returns the shapes of a member that leads across a board, such as `corners`."""
        found = (self.names.related.get((holder, word)) for holder in holders)
        return frozenset(relation.gives for relation in found if relation)

    def _pass(self, callee: Found, args: Sequence[Syntax], scope: Scope) -> list[Shapes]:
        """Walks a call's arguments, and gives their shapes to the callee's params."""
        values = [self._value(arg, scope) for arg in args]
        for symbol in () if callee.guessed else callee.symbols:
            for param, value in zip(symbol.params, values, strict=False):
                self.flow.add(param, value)
        return values

    def _call(self, name: Span, args: Sequence[Syntax], scope: Scope, due: Shapes) -> Shapes:
        define = self.names.globals.get(name.word)
        if define and define.kind is Kind.DEFINE:
            found = Found((define,))
            self._expect(found, due)
            self._pass(found, args, scope)
            return self.note(name, found)
        found = found_in(name.word, self.names.functions)
        self.note(name, found)
        if name.word == "can" and args and args[0].kind in ("NAME", "call"):
            self._offer(args[0], scope)
            args = args[1:]
        gives = built_ins.FUNCTIONS.get(name.word, Gives.PLAIN)
        return self._given(gives, self._pass(found, args, scope))

    def _given(self, gives: Gives, args: list[Shapes]) -> Shapes:
        first, player = args[0] if args else UNKNOWN, one([self.names.player])
        match gives:
            case Gives.PLAIN:
                return UNKNOWN
            case Gives.PLAYER:
                return player
            case Gives.PLAYERS:
                return collection_of(player)
            case Gives.PHASE:
                return one([self.names.any_phase])
            case Gives.SAME:
                return first
            case Gives.SITES | Gives.GROUPS:
                return collection_of(one(of for of, _ in first), 1 + (gives is Gives.GROUPS))
            case Gives.BETWEEN:
                return self.entries(self._related(first, "edges") | self._related(first, "links"))
            case Gives.PLACEMENTS:
                boards = (of for shapes in args[1:2] for of, _ in shapes)
                spots = self.names.placements
                return collection_of(one(spots[of] for of in boards if of in spots))
            case Gives.COVERED:
                return collection_of(self._related(UNKNOWN.union(*args[1:2]), "cell"))
            case Gives.ENTRY:
                return self.entries(first)
            case Gives.ENTRY_OR_SEVERAL:
                return collection_of(self.entries(first), 1 if args[1:] else 0)
            case Gives.ENTRIES:
                return collection_of(self.entries(first))
            case Gives.SUBSETS:
                return collection_of(self.entries(first), 2)

    def _offer(self, syntax: Syntax, scope: Scope) -> Shapes:
        name, *args = syntax.parts or (syntax,)
        found = found_in(name.word, self.names.actions)
        self._pass(found, args, scope)
        return self.note(name.span, found)

    def _comprehension(self, element: Syntax, clauses: Sequence[Syntax], scope: Scope) -> Shapes:
        for clause in clauses:
            value = self._value(clause.parts[-1], scope)
            if clause.kind == "source":
                self._bind(clause.parts[0].span, self.entries(value), scope)
        return collection_of(self._value(element, scope))

    def _comparison(self, sides: Sequence[Syntax], scope: Scope) -> None:
        """Each side says what is due on the next, except that `escape == phase` is turned round."""
        first, due = sides[0], UNKNOWN
        if first.kind == "NAME" and len(sides) == 2:
            found = self._lookup(first.span, scope, UNKNOWN)
            sides = sides[::-1] if found.guessed else sides
        for side in sides:
            due = self._value(side, scope, due)

    # Text that is not parsed

    def _broken_line(self, line: Span, scope: Scope) -> Scope:
        """Makes what it can of a line that does not parse, and returns the scope of its block.

        Each word is looked up by itself, or as a member if a dot joins it to the word before.
        """
        text, inner = line.text, scope.new_child()
        tokens = list(TOKEN.finditer(text, line.start, min(line.end, MAX_LENGTH)))
        binders = {
            name.start(): word[0]
            for word, name in pairwise(tokens)
            if word[0] in ("let", "for") and name[0] == name[3] and name[0] != "in"
        }
        for token in tokens:
            if binders.get(token.start()) == "for":
                self._bind(Span(text, *token.span()), UNKNOWN, inner)
        shapes, before = UNKNOWN, Span(text, line.start, line.start)
        for token in tokens:
            if token[1] and not token[1].startswith("#"):
                self.sentence(_unquoted(Span(text, *token.span())), inner)
            if token[1]:
                continue
            name = Span(text, *token.span(3))
            if token[2]:
                holders = shapes if token.start() == before.end else UNKNOWN
                shapes = self.note(name, self._member(holders, name))
            elif name.start in binders or self._is_keyword(name, inner):
                shapes = UNKNOWN
            else:
                shapes = self.note(name, self._loose_name(name, before, inner))
            before = name
        for token in tokens:
            if binders.get(token.start()) == "let":
                self._bind(Span(text, *token.span()), UNKNOWN, scope)
        return inner

    def _is_keyword(self, name: Span, scope: Scope) -> bool:
        word = name.word
        return word in KEYWORDS and word not in scope and word not in self.names.globals

    def _loose_name(self, name: Span, before: Span, scope: Scope) -> Found:
        names, word = self.names, name.word
        follows_bar = name.text[before.end : name.start].strip().endswith("|")
        if word in names.actions and (before.word in BEFORE_AN_ACTION or follows_bar):
            return found_in(word, names.actions)
        is_called = name.text[name.end : name.end + 1] == "("
        if is_called and word in names.functions and word not in names.globals:
            return found_in(word, names.functions)
        return self._lookup(name, scope, UNKNOWN)

    def path(self, words: Span, due: Shapes) -> None:
        """Walks one pick of a written move, such as `ace@P1.hand#2`, `row[red]` or `a+b`."""
        shapes, cell = (
            UNKNOWN,
            words.whole.partition(SEPARATOR)[0],
        )  # The `/90` of `c3/90` is no name.
        for name in names_in(words._replace(end=words.start + len(cell))):
            if words.text[name.start - 1 : name.start] == ".":
                found = self._member(shapes, name)
            else:
                found = self._lookup(name, ChainMap(), due)
            shapes = self.note(name, found, Role.MENTION)


def _unquoted(string: Span) -> Span:
    return Span(string.text, string.start + 1, string.end - 1)
