"""Brook source as tokens, which remember where they were."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from warpglass.brook.origin import Source
from warpglass.errors import BuildError

_TOKEN = re.compile(
    r"""(?P<space> \\\n | [^\S\n]+ | //[^\n]* | /\*.*?\*/ )
      | (?P<newline> \n )
      | (?P<name> [A-Za-z_]\w* )
      | (?P<number> \.?\d (?: [eEpP][-+] | [\w.] )* )
      | (?P<string> "(?: \\. | [^"\\\n] )*" | '(?: \\. | [^'\\\n] )*' )
      | (?P<sign> /\* | (?: << | >> | [-+*/%&|^=!] )= | . )""",
    re.VERBOSE | re.DOTALL,
)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class BrookError(BuildError):
    """Brook source is wrong. The message begins with the user's own file and line."""


@dataclass(frozen=True)
class Token:
    kind: str  # "name", "number", "string" or "sign"
    text: str
    start: int
    in_directive: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def error_at(source: Source, token: Token, message: str) -> BrookError:
    line = source.text.split("\n")[source.text.count("\n", 0, token.start)]
    return BrookError(f"{source.file}:{source.line_at(token.start)}: {message}\n    {line.strip()}")


def split(source: Source) -> list[Token]:
    tokens, in_directive = [], False
    for match in _TOKEN.finditer(source.text):
        kind = match.lastgroup or ""
        in_directive = match[0] == "#" or (in_directive and kind != "newline")
        if kind not in ("space", "newline"):
            tokens.append(Token(kind, match[0], match.start(), in_directive))
        if match[0] == "/*":
            raise error_at(source, tokens[-1], "this comment never ends")
    return tokens


def closer(source: Source, tokens: Sequence[Token], opener: int) -> int:
    """The index of the bracket that closes the one at `opener`."""
    unclosed: list[Token] = []
    for index in range(opener, len(tokens)):
        token = tokens[index]
        if token.text in _CLOSERS:
            unclosed.append(token)
        elif token.text in _CLOSERS.values():
            if token.text != _CLOSERS[unclosed[-1].text]:
                break
            unclosed.pop()
            if not unclosed:
                return index
    raise error_at(source, unclosed[-1], f"this '{unclosed[-1].text}' is never closed")


def between_commas(source: Source, tokens: Sequence[Token]) -> list[Sequence[Token]]:
    """The items of a list of parameters or arguments."""
    items, start, index = [], 0, 0
    while index < len(tokens):
        if tokens[index].text in _CLOSERS:
            index = closer(source, tokens, index)
        elif tokens[index].text == ",":
            items.append(tokens[start:index])
            start = index + 1
        index += 1
    return [*items, tokens[start:]] if tokens else []
