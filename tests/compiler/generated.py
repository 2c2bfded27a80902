"""Random but valid specs, for comparing one engine or compiler with another.

Code comes from a typed grammar, whose rules are templates:

    <int>       a hole, for any code of that type
    <cell?>     a cell or none; `cell[]` is a collection, and `card@` any place that holds cards
    <same>      the hole before, again
    $A          a new name of type A, which `<bool|A>` is a hole that can see
    <4>         a number from 0 to 4

In a template T is the type that is wanted, A and B are any types, I is a kind of item, and K is the
kind that the board holds. `$N` names a number and `$L` a collection. CELL, WAY, WAYS, AXIS and SEAT
are constants of the game. An item has no literal, so `<card>` needs a name that is in scope.
"""

import random
import re
from textwrap import indent
from typing import NamedTuple

ITEMS = ["card", "pawn", "chip"]
TYPES = ["int", "player", "cell", "cell", "card", *ITEMS]
HOLE = re.compile(r"<([\w?@\[\]]+)(?:\|(\w+))?>")

# The rules before `||` end the recursion. `small` and `offer` have bounds, as a pick must.
GRAMMAR = {
    "int": """<4> | <9> | -<3> | n | m | turn | round | gauge | <player>.score | <player>.coins
        | <card>.rank | <card>.wear | <pawn>.age | <cell>.heat | <cell>.AXIS | <player>.seat
        || (<int> + <int>) | (<int> - <int>) | (<int> * <small>) | (<int> % <divisor>) | <small>
        | (<int> // <divisor>) | abs(<int>) | min(<int>, <int>) | max(<int>, <int>, <int>)
        | count(<A[]>) | count(<I@>) | count(<A?[]>) | sum(<int[]>) | roll(<small> + 1)
        | sum(<int|A> for $A in <A[]>) | count($A for $A in <A[]> if <bool|A>) | <player>.bid
        | (<int?> if <same> != none else <int>) | (<card?>.rank if <same> != none else <int>)
        | <player>.stock[<suit>] | sum(<player>.stock) | ace.rank | repetitions""",
    "small": "<3> | 1 | 2 | gauge || (<int> % 3) | min(count(<A[]>), 3) | max(0, min(<int>, 2))",
    "divisor": "2 | 3 | 4 | -2 | 7 || (<small> + 1) | (-1 - <small>)",
    "bool": """flag | (<int> < <int>) | (<int> % 2 == 0) | <cell>.gate | <player>.active
        | empty(<I@>) | empty(<cell>) | (<A> == <A>) | (<A> != <A?>) | (<I>.owner == <player>)
        | (<card>.suit == <suit>) | (<card> == ace) | (<cell>.owner != <player?>)
        || (<int> <= <int>) | (<int> >= <int>) | (<int> != <int>) | (<int> > <int> > <int>)
        | (not <bool>) | (<bool> and <bool>) | (<bool> or <bool>) | empty(<A[]>) | (<A?> == none)
        | (<A> in <A[]>) | (<A> not in <A[]>) | (<A?> in <A?[]>) | (<I> in <I@>)
        | any(<bool|A> for $A in <A[]>) | all(<bool|A> for $A in <A[]>) | (red1 in <card@>)
        | any(<bool|AB> for $A in <A[]> for $B in <B[]|A>) | (<suit> < <suit>)
        | (<I>.id == <I>.id) | (<I?> != none and <same>.owner == <player?>) | (repetitions > 0)""",
    "suit": "red | blue | trump | <card>.suit || (<suit> if <bool> else <suit>)",
    "player": "me | me | SEAT | next_player || after(<player>) | after(<player>, <int>)",
    "cell": "CELL || first(<cell[]> + [CELL]) | random(board)",
    "way": "WAY || opposite(<way>) | (<way> if <bool> else <way>)",
    "int?": """<cell>.toll | <int> || min(<int[]>) | max(<int[]>) | distance(<cell>, <cell>)
        | max(<int|A> for $A in <A[]>) | distances(<cell[]>, <cell[]>)[<cell>]
        | distances(<cell>, <cell[]>, WAYS)[<cell>]""",
    "player?": "<player> | leader | <I>.owner | <cell>.owner ||",
    "cell?": "spot | step(<cell>, <way>) | <K>.cell || step(<cell>, <way>, <int>)",
    "card?": "held | top(<card@>) | bottom(<card@>) ||",
    "pawn?": "top(<pawn@>) | bottom(<pawn@>) ||",
    "chip?": "top(<chip@>) | bottom(<chip@>) ||",
    "int[]": "(1..3) | [<int>, <int>] || (<small>..<small>) | sorted(<int[]>) | <player>.stock",
    "player[]": "players | others ||",
    "cell[]": """board | neighbors(<cell>) | ray(<cell>, <way>) | line(<cell>, <way>)
        | region(<cell>, [$T for $T in board if <bool|T>])
        || neighbors(<cell>, WAYS) | region(<cell>, <cell[]>) | region(<cell>, <cell[]>, WAYS)
        | ray(<cell>, <way>) | line(<cell>, <way>) | [$T for $T in board if <bool|T>]""",
    "card[]": "deck | pile | <player>.hand || top(<card@>, <small>) | bottom(<card@>, <small>)",
    "pawn[]": "camp | <player>.supply || top(<pawn@>, <small>) | [$T for $T in <pawn@>]",
    "chip[]": "bank | <player>.purse || top(<chip@>, <small>) | [$T for $T in <chip@>]",
    "card@": "deck | pile | <player>.hand || (<card@> if <bool> else <card@>)",
    "pawn@": "camp | <player>.supply ||",
    "chip@": "bank | <player>.purse ||",
    "offer": "(0..2) | [1, 2, 1] || (0..<small>) | [<small>, <small>] | (<small>..3)",
    "T": "|| (<T> if <bool> else <T>)",
    "T?": """|| first(<T[]>) | <T[]>[<int>] | random(<T[]>) | (<T?> if <bool> else none)
        | best($T for $T in <T[]> by <int|T>) | worst($T for $T in <T[]> if <bool|T> by <int|T>)
        | first($T for $T in <T[]> if <bool|T>)""",
    "T[]": """|| [$T for $T in <T[]> if <bool|T>] | [<T|A> for $A in <A[]>] | [<T>, <T>, <T>]
        | [$T for $A in <A[]> if <bool|A> for $T in <T[]|A>] | (<T[]> + <T[]>) | (<T[]> or <T[]>)
        | [$T for $A in <A[]> for $T in <T[]|A> if <bool|AT>] | (<T[]> if <bool> else <T[]>)
        | sorted($T for $T in <T[]> by <int|T>) | leading($T for $T in <T[]> if <bool|T>)
        | [$T for $T in <T?[]> if $T != none] | [$T for $T in <T[]> if <bool|T> if <bool|T>]""",
    "T?[]": "[<T?>, <T?>] || [<T?>, none, <T?>] | [<T?|A> for $A in <A[]>] | (<T[]> + [<T?>])",
    "blank": "<int> | <A?> | <A> | <I@> | <bool> | <suit> || <A[]> | <A?>",
    # `;` is a new line, and what stands in braces is indented.
    "do": """n = <int> % 50 | m += <small> | m -= <small> | flag = <bool> | gauge = <small>
        | <player>.score += <small> | <player>.coins = <int> % 9 | <player>.bid = <small>
        | <cell>.heat += <small> | <card>.wear = <small> | <pawn>.age += 1 | trump = <suit>
        | <I>.owner = <player?> | leader = <player?> | spot = <cell?> | held = <card?>
        | <player>.stock[<suit>] += <small> | <player>.stock += <player>.stock[red] % 2
        | move <I> to <I@> | move <I> to bottom of <I@> | move <K> to <cell> | shuffle <I@>
        | move all <I@> to <I@> | move top(<I@>, <small>) to <I@> | move top(<K@>, 1) to <cell>
        | move all <I[]> to <I@> | move all <I[]> to bottom of <I@> | move ace to <card@>
        | swap <I>, <I> | swap <I@>, <I@> | rotate hand by <int> | reveal <I[]> to <player>
        | say "see {<blank>}" | say "{<blank>} and {<blank>}" | next_player = <player>
        | for $I in <I@>: move $I to <I@|I> | for $I in <I@>: $I.owner = <player|I>
        | if turn > <4> and <bool>: eliminate <player> | if <bool>: end_turn
        | m += roll(<small> + 1) | spot = random(<cell[]>) | <I>.owner = <player>
        || if <bool>:{ <block> } | if <bool>:{ <block> };else:{ <block> }
        | if <bool>:{ <do> };elif <bool>:{ <do> };else:{ <do> } | repeat <small>:{ <loop> }
        | for $A in <A[]>:{ <loop|A> } | for $I in <I@>:{ <loop|I> }
        | for $A in <A[]> if <bool|A>:{ <loop|A> } | let $A = <A?>;if $A != none:{ <block|A> }
        | let $I = first(<I[]>);if $I:{ <block|I> } | let $A = <A>;<do|A>;$A = <A|A>;<do|A>
        | let $N = 0;while $N < 3 and <bool|N>:{ $N += 1;<loop|N> }
        | let $L = <A[]>;<do>;for $A in $L:{ <loop|AL> }
        | let $N = <int?>;if $N != none: n = $N % 50 | say "{<int?>} or {<A?>}"
        | let $D = distances(<cell[]>, <cell[]>);m += count(c for c in board if $D[c] == <2>)
        | let $N = distances(<cell>, <cell[]>)[<cell>];if $N != none: m += $N
        | say "{best($A for $A in <A[]> by <int|A>)}"
        | for $L in subsets(top(<I@>, 3), 2): move $L to <I@>
        | let $I = top(<I@>);let $N = <int>;<do>;if $I: move $I to <I@>;n = $N % 50""",
}
# What a spec that is meant to trap gets: more rules for `int`, and a line for its turn.
HAZARDS = {
    "none": (
        "<int?> | <card?>.rank | <cell?>.heat",
        "move top(<card@>) to pile;n += top(deck).rank",
    ),
    "zero": ("(<int> // <int>) | (<int> % <small>)", "n = <int> // (turn % 4)"),
    "overflow": ("(<int> * 500000000) | (2147483640 + <int>)", "m = (abs(m) + 9) * 9999"),
    "range": ("roll(<int>)", "gauge += 1 + <int> % 2"),
    "endless": ("sum(1..<int> * 99)", "while turn > 2:{ <do> }"),
    "stuck": ("<int>", "choose dwindle"),
}
NEEDS = {
    "me": re.compile(r"\b(me|others)\b|can\((?!.*, <player>\)$)"),
    "chance": re.compile(r"\b(roll|random|shuffle)\b"),
    "turn": re.compile(r"\bend_turn\b"),
}


class Scope(NamedTuple):
    """What code may use here: keys of `NEEDS`, and (name, type) pairs with the newest last."""

    allowed: frozenset = frozenset()
    names: tuple = ()

    def allowing(self, *what):
        return self._replace(allowed=self.allowed | set(what))

    def naming(self, *names):
        return self._replace(names=self.names + names)


def split(rules):
    return [rule for part in re.split(r"(?:^|\s)\|(?:\s|$)", rules) if (rule := part.strip())]


def lay_out(template):
    """Turns a template's `;` and braces into lines."""
    template = re.sub(r"\{ (.*?) \}", lambda m: ";  " + m[1].replace(";", ";  "), template)
    return template.split(";")


def to_yaml(value, margin=""):
    """Code goes under `|-`, where it needs no quoting. A tuple holds YAML that is ready."""
    inner = margin + "  "
    if isinstance(value, dict) and value:
        return "".join(f"\n{margin}{key}:{to_yaml(part, inner)}" for key, part in value.items())
    if isinstance(value, list):
        return "".join(f"\n{margin}-{to_yaml(part, inner)}" for part in value)
    if isinstance(value, str):
        return " |-\n" + indent(value, margin)
    return f" {value[0] if isinstance(value, tuple) else value}"


class Writer:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        # Taken in turn, so that any run of 18 seeds has every hazard.
        self.hazard = None if seed % 3 else list(HAZARDS)[seed // 3 % len(HAZARDS)]
        self.players, self.on_board = rng.randint(1, 4), rng.choice(["pawn", *ITEMS])
        self.serial, self.offers = 0, []
        self.choose_board()
        # An optimisation may depend on what a spec never does, so each spec lacks some things.
        lacks = [word for word in (r"\.wear", r"\.age", r"\.owner = ") if self.chance(0.4)]
        lacks += ["repetitions"] * self.chance(0.7)
        self.lacks = "|".join([*lacks, "^$"])
        self.leaves, self.rules = {}, {}
        for type, text in GRAMMAR.items():
            leaves, rest = (self.kept(split(part)) for part in text.split("||"))
            self.leaves[type], self.rules[type] = leaves, leaves + rest
        self.rules[self.on_board + "@"] += ["<cell>"] * 2
        self.rules[self.on_board + "[]"] += ["top(<cell>, 2)", "[$T for $T in <cell>]"]
        if self.hazard:
            self.rules["int"] += split(HAZARDS[self.hazard][0])

    def kept(self, rules):
        return [rule for rule in rules if not re.search(self.lacks, rule)]

    def chance(self, odds):
        return self.rng.random() < odds

    def choose_board(self):
        rng, shape = self.rng, self.rng.choice(["grid", "hex", "track", "ring"])
        if shape in ("track", "ring"):
            size = rng.randint(2, 8)
            self.cells = [f"board{n + 1}" for n in range(size)]
            self.ways, self.axes = ["forward", "backward"], ["position"]
        else:
            width, height = rng.randint(2, 4), rng.randint(1, 3)
            size, self.axes = f"{width}x{height}", ["row", "column"]
            self.cells = [f"{x}{y + 1}" for y in range(height) for x in "abcd"[:width]]
            self.ways = ["east", "west", "northeast", "southeast", "southwest", "northwest"]
            self.ways += ["north", "south"] * (shape == "grid")
        self.shape = f"{shape}: {size}"

    def constant(self, match):
        if match[0] == "WAYS":
            return f"[{', '.join(self.rng.sample(self.ways, 2))}]"
        seats = [f"P{n + 1}" for n in range(self.players)]
        options = {"CELL": self.cells, "WAY": self.ways, "AXIS": self.axes, "SEAT": seats}
        return self.rng.choice(options[match[0]])

    def fresh(self, prefix="v"):
        self.serial += 1
        return f"{prefix}_{self.serial}"

    def code(self, type, scope, depth=2, focus=False):
        """With `focus` it tries to use the newest name, as a real filter or loop body would."""
        rng = self.rng
        if type in ("block", "loop"):
            lines = [self.code("do", scope, depth, focus)]
            if self.chance(0.5):
                lines.append(self.code("do", scope, depth))
            if type == "loop" and self.chance(0.3):
                lines.insert(rng.randint(0, 2), f"if {self.code('bool', scope, 1, focus)}: break")
            return "\n".join(lines)
        names = [name for name, its in scope.names if type in (its, its + "?")]
        if names and (type in ITEMS or self.chance(0.6 if type != "int" else 0.3)):
            return rng.choice([*names, names[-1]])
        base, suffix = re.fullmatch(r"(\w+)(.*)", type).groups()
        rules = self.rules if depth > 0 else self.leaves
        options = rules.get(type, []) + rules.get("T" + suffix, []) * (base in TYPES)
        unnamed = set(ITEMS) - {its for _, its in scope.names}
        for attempt in range(1000):
            template = rng.choice(options)
            letters = {"T": base, "K": self.on_board, "I": rng.choice(ITEMS), "N": "int"}
            letters |= {"A": rng.choice(TYPES), "B": rng.choice(TYPES)}
            letters["L"] = letters["I" if "subsets" in template else "A"] + "[]"
            template = re.sub(r"(?<=<)[TABIK]", lambda m, known=letters: known[m[0]], template)
            if any(hole in unnamed for hole, _ in HOLE.findall(template)):
                continue
            if any(NEEDS[what].search(template) for what in NEEDS.keys() - scope.allowed):
                continue
            if focus and scope.names and attempt < 20:
                name, its = scope.names[-1]
                if f"<{its}>" not in template:
                    continue
                template = template.replace(f"<{its}>", name, 1)
            text = self.fill(template, scope, depth - 1, letters)
            # `swap` is a statement only before a name.
            if not re.search(r"swap [(\[]", text):
                return text
        raise AssertionError(f"no rule gives {type}")

    def fill(self, template, scope, depth=1, letters=None):
        bound = {letter: self.fresh() for letter in dict.fromkeys(re.findall(r"\$(\w)", template))}
        template = re.sub(r"\$(\w)", lambda m: bound[m[1]], template)
        template = re.sub(r"\b(CELL|WAYS?|AXIS|SEAT)\b", self.constant, template)
        if "<same>" in template or "say" in template:
            scope = scope._replace(allowed=scope.allowed - {"chance"})
        last = None

        def hole(match):
            nonlocal last
            type, sees = match[1], match[2] or ""
            if type.isdigit():
                return str(self.rng.randint(0, int(type)))
            if type != "same":
                inner = scope.naming(*((bound[letter], letters[letter]) for letter in sees))
                last = self.code(type, inner, depth, focus=bool(sees))
            return last

        lines = []
        for line in lay_out(template):
            margin = line[: len(line) - len(line.lstrip())]
            lines.append(indent(HOLE.sub(hole, line.strip()), margin))
        return "\n".join(lines)

    def components(self):
        rng = self.rng

        def seen(*options):
            return f"visible: {rng.choice(['all', *options])}"

        def having(var, text):
            return f", vars: {{{var}: {text}}}" * bool(self.kept([f".{var}"]))

        cards = (
            f'{{id: "{{suit}}{{rank}}", each: {{suit: suit, rank: 1..{rng.randint(1, 3)}}}, '
            f"copies: {rng.randint(1, 2)}}}, {{id: ace, suit: red, rank: 7}}"
        )
        first, second = rng.sample(self.cells, 2)
        parts = {
            "items": {
                "card": f"attrs: {{suit: suit, rank: int}}, start: deck, list: [{cards}]"
                + having("wear", "{start: 0, range: 0..3}"),
                "pawn": f"per: player, copies: {rng.randint(1, 3)}, start: supply"
                + having("age", "0"),
                "chip": f"copies: {rng.randint(2, 7)}, start: bank",
            },
            "zones": {
                "deck": f"of: card, {seen('none', 'none', 'top')}",
                "pile": f"of: card, {seen('top')}",
                "hand": f"of: card, per: player, {seen('owner', 'owner', 'none')}",
                "supply": f"of: pawn, per: player, {seen('all', 'owner')}",
                "camp": f"of: pawn, {seen('all', 'top')}",
                "bank": f"of: chip, {seen('all', 'none')}",
                "purse": f"of: chip, per: player, {seen('all', 'owner')}",
            },
            "boards": {
                "board": f"{self.shape}, of: {self.on_board}, {seen('all', 'all', 'top', 'none')}, "
                f"vars: {{heat: 0}}, attrs: {{gate: [{first}], toll: {{{first}: 2, {second}: 5}}}}"
            },
            "vars": {
                "n": f"start: {rng.randint(0, 5)}",
                "m": "start: 1",
                "flag": "start: false",
                "gauge": "start: 1, range: 0..3",
                "trump": "start: red, type: suit",
                "leader": "type: player",
                "spot": "type: board",
                "held": "type: card",
                "coins": "per: player, start: 3",
                "bid": f"per: player, start: 0, range: 0..3, {seen('owner')}",
                "stock": "per: [player, suit], start: 1",
            },
        }
        flowing = {
            key: {name: (f"{{{text}}}",) for name, text in part.items()}
            for key, part in parts.items()
        }
        return {"enums": ("{suit: [red, blue]}",), **flowing}

    def define(self):
        """Each can use those before it, since it joins the grammar only once it is written."""
        type = self.rng.choice(["int", "bool", "cell[]", "card[]", "player?", "do"])
        params = [(self.fresh(), self.rng.choice(TYPES)) for _ in range(self.rng.randint(1, 2))]
        scope, name = Scope().naming(*params), self.fresh("f")
        if type == "do" or self.chance(0.6):
            body = self.code(type, scope, 2, focus=True)
        else:
            body = self.fill(f"let $N = <int>;<{type}|N>", scope, 1, {"N": "int"})
        self.rules[type] += [f"{name}({', '.join(f'<{its}>' for _, its in params)})"] * 4
        return f"{name}({', '.join(param for param, _ in params)})", body

    def pick(self, scope):
        type, roll = self.rng.choice(TYPES), self.rng.random()
        depth = self.rng.randint(0, 2)
        source = "offer" if type == "int" else type + ("?[]" if roll < 0.2 else "[]")
        text = self.code(source, scope, depth, focus=self.chance(0.6))
        # One subset to an action keeps the moves few.
        if roll > 0.8 and not any(its.endswith("[]") for _, its in scope.names):
            return f"subsets({text}, {self.rng.choice(['2', '0..1', '1..2'])})", type + "[]"
        return text, type

    def action(self):
        rng, name, action = self.rng, self.fresh("act"), {}
        scope, signature, offer = Scope().allowing("me"), name, name
        if self.chance(0.2):
            scope = scope.naming((param := self.fresh(), "int"))
            signature, offer = f"{name}({param})", f"{name}(<small>)"
        for _ in range(rng.choice([0, 1, 1, 2, 2, 3])):
            source, type = self.pick(scope)
            action.setdefault("pick", {})[pick := self.fresh("p")] = source
            scope = scope.naming((pick, type))
        # `or` lets more moves through than conditions that are drawn at random would.
        for _ in range(rng.choice([0, 1, 1, 2, 3])):
            some = scope._replace(names=scope.names[: rng.randint(1, 4)])
            test = self.code("bool", some, rng.randint(1, 2), focus=True)
            if self.chance(0.6):
                test += " or " + self.code("bool", some, 0)
            action.setdefault("when", []).append(test)
        if self.chance(0.1):
            action["pay"] = {"me.coins": self.code("small", scope, 1)}
        if self.chance(0.3):
            action["say"] = self.fill("{me} has {<blank>}", scope)
        if self.chance(0.2):
            action["secret"] = ("true",)
        ensures = self.chance(0.25)
        doing = scope if ensures else scope.allowing("chance")
        action["do"] = self.code("block", doing, rng.randint(2, 3), focus=True)
        if ensures:
            action["ensure"] = self.code("bool", scope, 1) + " or " + self.code("bool", scope, 0)
        elif self.offers and self.chance(0.2):
            action["do"] += "\n" + self.fill(f"may {rng.choice(self.offers)} by <player>", scope)
        self.offers.append(offer)
        self.rules["bool"] += [f"can({offer})", f"can({offer}, <player>)"]
        return signature, action

    def decision(self, offers, scope):
        some = " | ".join(offers)
        forms = [
            f"choose {some} else rest",
            f"choose {some} | rest",
            f"choose {' else '.join(offers)} else rest",
            f"choose {some} if able",
            f"may {some}",
            f"may {some} always",
            f"choose {some} else rest by <player>",
            f"choose {some} else rest together",
            f"may {some} by <player[]> together always",
            f"if (may {some}):{{ <do> }}",
            f"repeat 2:{{ choose {some} else rest }}",
            f"for $A in <player[]>:{{ may {some} by $A;<do|A> }}",
            f"let $A = <int>;let $B = <cell[]>;choose {some} else rest;<do|BA>",
        ]
        form = self.rng.choice(forms)
        return self.fill(form, scope, 1, {"A": "int" if "let" in form else "player", "B": "cell[]"})

    def phase(self, offers):
        nobody = Scope().allowing("chance")
        scope = nobody.allowing("me", "turn")
        lines = [self.decision(offers, scope)]
        for _ in range(self.rng.randint(0, 2)):
            lines.insert(self.rng.randint(0, 1), self.code("do", scope, 3))
        if self.hazard:
            lines.append(self.fill(HAZARDS[self.hazard][1], nobody, 0))
        phase = {"turn": "\n".join(lines)}
        for key in ("enter", "exit"):
            if self.chance(0.2):
                phase[key] = self.code("do", nobody, 1)
        if self.chance(0.2):
            phase["first"] = self.code("player", Scope(), 1)
        return phase

    def end(self):
        scope = Scope().allowing("me")
        end = {"when": {"late": f"turn >= {self.rng.randint(5, 12)}"}}
        end["when"]["nobody"] = "not any(p.active for p in players)"
        # An early end could come before the trap.
        for name, test in {"early": "<bool>", "again": "repetitions > <2>"}.items():
            if not self.hazard and self.kept([test]) and self.chance(0.5):
                end["when"][name] = self.fill(f"turn > 3 and {test}", Scope())
        key = self.rng.choice(["rank", "rank", "wins", "payoff", None])
        if key == "rank":
            end[key] = [self.fill(f"<{type}>", scope) for type in ("int", "bool")] + ["me.score"]
        elif key == "wins":
            end[key] = self.code("bool", scope)
        elif key == "payoff":
            end[key] = ("0..2" if self.hazard == "range" else "0..9999",)
        return end

    def spec(self):
        rng = self.rng
        spec = {"ruleset": 1, "name": ("Generated",), "players": self.players}
        spec["components"] = self.components()
        if defines := dict(self.define() for _ in range(rng.randint(0, 2))):
            spec["define"] = defines
        # Spread the items about, or most code would meet only empty zones.
        home = {"card": "deck", "pawn": "SEAT.supply", "chip": "bank"}[self.on_board]
        setup = ["shuffle deck"] * self.chance(0.7)
        setup += ["for p in players: move top(deck, 1 + <1>) to p.hand"]
        setup += [f"move top({home}, 1) to CELL"] * rng.randint(1, 3) + ["<do>"]
        spec["setup"] = self.fill(";".join(setup), Scope().allowing("chance"))
        actions = dict(self.action() for _ in range(rng.randint(2, 3)))
        spec["actions"] = {**actions, "rest": {}}
        if self.hazard == "stuck":
            spec["actions"]["dwindle"] = {"pick": {"left": "turn..3"}}
        phases = {"play": self.phase(self.offers)}
        if self.chance(0.25):
            phases["play"] |= rng.choice([{"turns": ("once_each",)}, {"until": "round > 2"}])
            phases["after_play"] = self.phase([rng.choice(self.offers)])
            phases["after_play"]["until"] = self.code("bool", Scope(), 1)
            last = "after_play" if self.hazard else "end"
            phases["after_play"]["next"] = self.fill(f"play if <bool> else {last}", Scope())
        spec |= {"phases": phases, "end": self.end()}
        if self.kept(["repetitions"]):
            parts = rng.sample(["board", "pile", "P1.hand", "bank", "flag", "next_player"], 2)
            spec["position"] = parts
        if self.hazard == "endless":
            spec["limits"] = {"steps": rng.choice([2_000, 20_000])}
        elif not self.hazard and self.chance(0.15):
            limits = [{"steps": rng.randint(300, 5_000)}, {"decisions": rng.randint(4, 30)}]
            spec["limits"] = rng.choice(limits)
        return spec


def spec_text(seed):
    """A spec for a short game. Those whose seed divides by 3 are meant to trap."""
    return to_yaml(Writer(seed).spec()).lstrip() + "\n"
