"""Reads LLVM's printout of a verified module into a `Module`."""

from __future__ import annotations

import re
from typing import Final

from ..errors import UnsupportedError
from . import types
from .body_reader import BodyReader
from .cursor import Cursor, UnknownSyntaxError, parse_attributes, tokenize
from .guards import MAX_NESTING
from .header_reader import LINKAGES, HeaderReader, declaration, read_trailer
from .layout import DataLayout
from .metadata import Metadata
from .module import Module
from .names import unquote
from .types import StructType, Type
from .values import Alias, Attributes, Function, GlobalVariable, Value

_KINDS_OF_GLOBAL: Final = frozenset(["global", "constant", "alias", "ifunc"])
_POINTER_BITS: Final = {"spir": 32, "spirv32": 32, "spir64": 64, "spirv64": 64}
_ARCHITECTURE: Final = re.compile(r"(.*?)(?:v1\.\d)?(?:-|$)")
# A switch's cases, a landingpad's clauses and an invoke's labels stand on lines of their own.
_CONTINUATION: Final = re.compile(r"\n(?: {4,}(?![ #])|  (?=\]))")


def architecture(triple: str) -> str:
    """The triple's first part, without the version that `spirv64v1.3` carries."""
    found = _ARCHITECTURE.match(triple)
    return found[1] if found else ""


def read_module(printout: str) -> Module:
    reader = _Reader()
    try:
        return reader.read(printout)
    except UnknownSyntaxError as unknown:
        error = UnsupportedError(f"llspv does not know the IR syntax `{unknown}`")
        error.function = "this line"
        error.instruction = " ".join(reader.cursor.tokens)[:200]
        raise error from None


class _Reader:
    """Globals are made before anything that may refer to them. The rest is read on first use."""

    def __init__(self) -> None:
        self.cursor = Cursor(self._named_type, self._alias)
        self.groups: dict[str, Attributes] = {}
        self.headers = HeaderReader(self.cursor, self.groups)
        self.bodies = BodyReader(self.cursor, self.groups)
        self.home: dict[str, Type] = {}
        self.depth = 0
        self.structs: dict[str, str] = {}
        self.aliases: dict[str, tuple[str, list[str]]] = {}

    def read(self, printout: str) -> Module:
        code, mark, metadata = printout.partition("\n!")
        if "\n    " in code or "\n  ]" in code:
            code = _CONTINUATION.sub(" ", code)
        lines = code.split("\n")
        settings: dict[str, str] = {}
        variables, functions = [], []
        at = 0
        while at < len(lines):
            line = lines[at]
            at += 1
            if not line or line[0] == ";":
                continue
            if line.startswith("de"):
                end = lines.index("}", at) if line.startswith("define") else at
                functions.append((line, lines[at:end]))
                at = end + (end > at)
            elif line.startswith("@"):
                variables.append(line)
            elif line.startswith("attributes "):
                name, _, body = line[11:].partition(" = ")
                self.groups[name] = parse_attributes(body)
            elif line.startswith("%"):
                name, _, body = line.rpartition(" = type ")
                self.structs[name] = body
            elif line.startswith(("target ", "module asm")):
                key = line.split()[1]
                settings[key] = settings.get(key, "") + unquote(line[line.index('"') :])
        triple = settings.get("triple", "")
        pointer_bits = _POINTER_BITS.get(architecture(triple), 0)
        layout = DataLayout(settings.get("datalayout", ""), pointer_bits)
        module = Module(triple, layout, Metadata(mark + metadata, self.cursor))
        module.types, module.assembly = self.home, settings.get("asm", "")
        self._read_globals(module, variables, functions)
        return module

    def _read_globals(
        self, module: Module, variables: list[str], functions: list[tuple[str, list[str]]]
    ) -> None:
        cursor = self.cursor
        for name in self.structs:  # so that a type's name is never taken for a value's
            cursor.within([name], cursor.type)
        started = [found for line in variables if (found := self._variable(module, line))]
        headers = [self._function(module, line) for line, _ in functions]
        for token, (linkage, _) in self.aliases.items():
            module.aliases.append(Alias(unquote(token[1:]), linkage, self._alias(token)))
        for variable, tokens in started:
            cursor.tokens, cursor.at = tokens, 0
            if variable.linkage not in ("", "extern_weak"):
                variable.initializer = cursor.value(variable.value_type)
            variable.linkage = variable.linkage or "external"
            variable.align = read_trailer(cursor, variable, self.groups)
        for (function, locals), (_, body) in zip(headers, functions, strict=True):
            if body:
                self.bodies.read(function, locals, body)

    def _named_type(self, token: str) -> Type:
        tokens, body = tokenize(self.structs[token]), None
        self.depth += 1
        if tokens != ["opaque"] and self.depth <= MAX_NESTING:
            body = self.cursor.within(tokens, self.cursor.type)
        if max(self.depth, body.depth if body else 0) > MAX_NESTING:
            raise UnsupportedError(f"{token} nests deeper than the limit of {MAX_NESTING} types")
        self.depth -= 1
        assert body is None or isinstance(body, StructType)
        return types.named_struct(unquote(token[1:]), body, self.home)

    def _alias(self, token: str) -> Value:
        cursor = self.cursor
        saved = cursor.tokens, cursor.at
        cursor.tokens, cursor.at = self.aliases[token][1], 0
        target = cursor.value(cursor.type() if cursor.at_type() else types.PTR)
        cursor.tokens, cursor.at = saved
        cursor.globals[token] = target
        return target

    def _variable(self, module: Module, line: str) -> tuple[GlobalVariable, list[str]] | None:
        """Make a variable, and return the tokens from its initializer on."""
        cursor = self.cursor
        cursor.start(line)
        token = cursor.next()
        linkage, space, thread_local = "external", 0, False
        while (word := cursor.next()) not in _KINDS_OF_GLOBAL:
            if word in LINKAGES:
                linkage = "" if word == "external" else word  # only a declaration says so
            elif word.startswith("addrspace("):
                space = int(word[10:-1])
            thread_local |= word.startswith("thread_local")
        if word == "ifunc":
            raise UnsupportedError(f"{token} is an ifunc, which needs a dynamic linker")
        value_type = cursor.type()
        if word == "alias":
            if cursor.accept("("):
                cursor.parameter_list(value_type)
            self.aliases[token] = linkage, cursor.tokens[cursor.at :]
            return None
        variable = GlobalVariable(unquote(token[1:]), value_type, space, linkage)
        variable.is_constant, variable.thread_local = word == "constant", thread_local
        cursor.globals[token] = module.add(variable)
        return variable, cursor.tokens[cursor.at :]

    def _function(self, module: Module, line: str) -> tuple[Function, dict[str, Value]]:
        head, mark, group = line.rpartition(" #")
        if mark and group.isdigit() and "%" not in line and line.startswith("declare"):
            token, function = declaration(head)
            function.attributes = self.groups[f"#{group}"]
            locals: dict[str, Value] = {}
        else:
            token, function, locals = self.headers.read(line)
        self.cursor.globals[token] = module.add(function)
        return function, locals
