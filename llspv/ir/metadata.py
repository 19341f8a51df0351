"""Metadata, kept as the printout's text and parsed node by node when someone asks."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import Final, Union

from .cursor import GROUP, Cursor
from .forms import LONGEST_TEXT
from .names import unquote
from .types import I32
from .values import ConstantInt, GlobalValue, Instruction, Value

Item = Union["Node", Value, str, int, None]
"""A node, a constant, a string or keyword, a bare number, or null."""

ATTACHMENT: Final = re.compile(r"!([-\w.$\\]+) (!\d+)")
_DEFINED: Final = r"(?m)^!(\d+) = "
_ITEM: Final = (
    rf'(?:(\w+): )?((?:[^,"(<\[{{]+|"[^"]*"|{GROUP}|<[^>]*>|\[[^\]]*\]|{{[^}}]*}})+)(?:, |$)'
)


class Node:
    """A tuple (`kind` is empty) or a specialised node such as a "DILocation".

    `node[0]` is a tuple's item, and `node["line"]` a field; either is None where there is none.
    """

    __slots__ = ("_items", "_owner", "_text", "kind")

    def __init__(self, owner: Metadata, text: str) -> None:
        text = text.removeprefix("distinct ")
        self.kind = "" if text[1] == "{" else text[1 : text.index("(")]
        self._text = text[len(self.kind) + 2 : -1]
        self._owner = owner
        self._items: dict[int | str, Item] | None = None

    def _parsed(self) -> dict[int | str, Item]:
        items = self._items
        if items is None:
            if not self.kind and len(self._text) <= LONGEST_TEXT:
                items = _plain_tuple(self._text)
            if items is None:
                items = {
                    field or index: self._owner.parse(text)
                    for index, (field, text) in enumerate(_item_pattern().findall(self._text))
                }
            self._items = items
        return items

    @property
    def items(self) -> list[Item]:
        return list(self._parsed().values())

    @property
    def nodes(self) -> list[Node]:
        return [item for item in self._parsed().values() if isinstance(item, Node)]

    def __getitem__(self, key: int | str) -> Item:
        return self._parsed().get(key)

    def node(self, key: int | str) -> Node | None:
        item = self._parsed().get(key)
        return item if isinstance(item, Node) else None

    def string(self, key: int | str) -> str:
        item = self._parsed().get(key)
        return item if isinstance(item, str) else ""

    def integer(self, key: int | str, default: int = 0) -> int:
        item = self._parsed().get(key)
        if isinstance(item, ConstantInt):
            return item.value
        return item if isinstance(item, int) else default


@cache
def _item_pattern() -> re.Pattern[str]:
    return re.compile(_ITEM)  # which takes longer than a small translation


@lru_cache(maxsize=1024)
def _plain_tuple(text: str) -> dict[int | str, Item] | None:
    """The items, if all are strings or `i32`s, which mean the same in every module."""
    items = [_plain_item(item) for item in text.split(", ")] if text else []
    return None if None in items else dict(enumerate(items))


def _plain_item(text: str) -> Item:
    if text[:2] == '!"' and text.find('"', 2) == len(text) - 1:
        return unquote(text[1:])
    return ConstantInt(I32, int(text[4:])) if text[:4] == "i32 " and text[4:].isdigit() else None


class Metadata:
    def __init__(self, text: str, cursor: Cursor) -> None:
        self._pieces = [text]
        self._next = -1
        self.symbols = cursor.globals
        """What each `@name` in the text means."""
        self._cursor = cursor
        self._lines: dict[str, str] | None = None
        self._nodes: dict[str, Node] = {}

    @property
    def text(self) -> str:
        if len(self._pieces) > 1:
            self._pieces = ["".join(self._pieces)]
        return self._pieces[0]

    def named(self, name: str) -> list[Node]:
        """The nodes that `!name = !{...}` lists."""
        listed = self._definitions().get(f"!{name}", "")[2:-1]
        if "(" in listed:  # a node that is written in place
            return self._node(f"!{name}").nodes
        return [self._node(each) for each in listed.split(", ")] if listed else []

    def attached(self, owner: Instruction | GlobalValue, kind: str) -> Node | None:
        text = owner.metadata
        start = text.find("!" + kind + " !")
        if start < 0:
            return None
        start += len(kind) + 2
        end = text.find(" ", start)
        name = text[start:] if end < 0 else text[start : end - (text[end - 1] == ",")]
        return self._node(name)

    def attachments(self, owner: Instruction | GlobalValue) -> list[tuple[str, Node]]:
        return [(kind, self._node(id)) for kind, id in ATTACHMENT.findall(owner.metadata)]

    def attach(self, owner: GlobalValue, kind: str, text: str) -> None:
        """Attach a new node, such as `!{i32 1}`."""
        if self._next < 0:
            self._next = 1 + max(map(int, re.findall(_DEFINED, self.text)), default=-1)
        name, self._next = f"!{self._next}", self._next + 1
        self._definitions()[name] = text
        self._pieces.append(f"\n{name} = {text}\n")
        owner.metadata = f"{owner.metadata.rstrip()} !{kind} {name} ".lstrip()

    def parse(self, text: str) -> Item:
        """One item's text, such as `!7`, `!"name"`, `i32 1` or `!DIExpression()`."""
        if (plain := _plain_item(text)) is not None:
            return plain
        if text[0] == "!":
            return self._node(text) if text[1].isdigit() else Node(self, text)
        if text[0] == '"':
            return unquote(text)
        if text.lstrip("-").isdigit():
            return int(text)
        if " " in text and " | " not in text and text[0] != "{":
            self._cursor.start(text)
            return self._cursor.typed_value()
        return None if text == "null" else text

    def forget_nodes(self) -> None:
        for node in self._nodes.values():
            node._items = None
        self._nodes.clear()

    def _definitions(self) -> dict[str, str]:
        if self._lines is None:
            self._lines = {}
            for line in self.text.split("\n"):
                name, _, text = line.partition(" = ")
                self._lines[name] = text
        return self._lines

    def _node(self, name: str) -> Node:
        node = self._nodes.get(name)
        if node is None:
            node = self._nodes[name] = Node(self, self._definitions()[name])
        return node
