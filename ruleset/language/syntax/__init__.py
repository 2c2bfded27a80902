"""Parses the code inside a spec's strings into trees of `Syntax` nodes.

The grammar is in `grammar.lark`, and that of goals in `goal.lark`. Lark builds an LALR parser from
each. `parser` turns Lark's trees into `Syntax` nodes, whose `kind` is the name of a rule or a
terminal, so a new rule needs no new class. Each node has a `Span` of the original text. Wherever
code is changed before it is parsed, as when comments are removed, it keeps its length, so that the
offsets still hold.

There are two ways to go on past a mistake, for two kinds of caller:

- The checker wants a good message. `syntax_errors` works out what the mistake was, and `parser`
  then puts a placeholder in that line and parses the rest.
- The resolver wants a tree whatever the text, and no message. `recovery` parses line by line.
"""
