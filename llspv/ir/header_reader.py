"""Reads a function's header, and what follows a global variable's initializer."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Final, NoReturn

from . import types
from .body_reader import COMMON_CONVENTIONS
from .cursor import Cursor, UnknownSyntaxError
from .names import unquote
from .values import NO_ATTRIBUTES, Argument, Attributes, Function, GlobalValue, Value

LINKAGES: Final = frozenset([
    "private", "internal", "available_externally", "linkonce", "weak", "common", "appending",
    "extern_weak", "linkonce_odr", "weak_odr", "external",
])  # fmt: skip
_LINKER_WORDS: Final = frozenset(
    ["dso_local", "dso_preemptable", "hidden", "protected", "dllimport", "dllexport"]
)
_DEFINITION: Final = re.compile(r'(define [^@"]*)(@[\w.$]+)(\([^!]*) (?:(![^"]*) )?\{$', re.ASCII)


class HeaderReader:
    """A module's kernels often differ only in name, so the rest is read once."""

    def __init__(self, cursor: Cursor, groups: dict[str, Attributes]) -> None:
        self.cursor, self.groups = cursor, groups
        self.known: dict[tuple[str, str], tuple[Function, list[str]]] = {}

    def read(self, line: str) -> tuple[str, Function, dict[str, Value]]:
        parts = _DEFINITION.match(line)
        if parts is None:
            return read_header(self.cursor, line, self.groups)
        before, token, after, attachments = parts.groups("")
        if (before, after) not in self.known:
            _, model, locals = read_header(self.cursor, f"{before}@_{after} {{", self.groups)
            self.known[before, after] = model, list(locals)
        model, spellings = self.known[before, after]
        function = _like(model, token[1:])
        function.metadata = attachments
        return token, function, dict(zip(spellings, function.arguments, strict=True))


def _like(model: Function, name: str) -> Function:
    arguments = [Argument(a.type, a.name, a.attributes) for a in model.arguments]
    function = Function(name, model.result, arguments, model.linkage)
    function.type, function.metadata, function.variadic = model.type, model.metadata, model.variadic
    function.convention, function.attributes = model.convention, model.attributes
    function.result_attributes, function.section = model.result_attributes, model.section
    return function


def read_header(
    cursor: Cursor, line: str, groups: dict[str, Attributes]
) -> tuple[str, Function, dict[str, Value]]:
    """The function's name as it is spelt, the function, and its arguments by their spelling."""
    function = Function("", types.VOID, [])
    is_definition = line.startswith("define")
    cursor.start(line)
    tokens = cursor.tokens
    cursor.at = 1
    while (word := tokens[cursor.at]) in _LINKER_WORDS or not cursor.at_type():
        if word in _LINKER_WORDS:
            cursor.at += 1
        elif word in COMMON_CONVENTIONS or not _read_prefix(cursor, function):
            function.convention = cursor.next()
    function.result = cursor.type()
    token = tokens[cursor.at]
    function.name = unquote(token[1:])
    cursor.at += 2
    locals: dict[str, Value] = {}
    while tokens[cursor.at] not in (")", "..."):
        argument = Argument(cursor.type(), "", cursor.attributes())
        if is_definition:  # only then does it name its arguments
            name = tokens[cursor.at]
            cursor.at += 1
            locals[name], argument.name = argument, unquote(name[1:])
        function.arguments.append(argument)
    function.variadic = tokens[cursor.at] == "..."
    read_trailer(cursor, function, groups)
    return token, function, locals


def _read_prefix(cursor: Cursor, function: Function) -> bool:
    """Read a linkage, an attachment or the result's attributes, if one of them is next."""
    if (word := cursor.peek()) in LINKAGES:
        function.linkage = cursor.next()
    elif word[0] == "!":
        function.metadata += f"{cursor.next()} {cursor.next()} "
    elif (attributes := cursor.attributes()) is not NO_ATTRIBUTES:
        function.result_attributes = attributes
    else:
        return False
    return True


def read_trailer(cursor: Cursor, value: GlobalValue, groups: dict[str, Attributes]) -> int:
    """Read what follows an initializer or a parameter list, and return the alignment."""
    align = 0
    while word := cursor.next():
        if word[0] == "!":
            value.metadata += f"{word} {cursor.next()} "
        elif word[0] == "#" and isinstance(value, Function):
            value.attributes = groups[word]
        elif word == "align":
            align = int(cursor.next())
        elif word == "section":
            value.section = unquote(cursor.next())
        elif word.startswith("addrspace("):
            value.type = types.pointer(int(word[10:-1]))
    return align


def declaration(line: str) -> tuple[str, Function]:
    """Read a declaration that names nothing else in its module. Most builtins' come back often."""
    token, model = _model(line)
    return token, _like(model, model.name)


@lru_cache(maxsize=2048)
def _model(line: str) -> tuple[str, Function]:
    return read_header(Cursor(_unknown, _unknown), line, {})[:2]


def _unknown(token: str) -> NoReturn:
    raise UnknownSyntaxError(token)
