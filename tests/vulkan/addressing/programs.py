"""Random programs that read and write memory under mixed types, each with a model of its bytes.

An object is a slot, a workgroup variable, a table or a buffer. A pointer to one reaches its access
by a random route, on which it may meet pointers to others. The choices that the kernel makes at
run time come from a buffer, so nothing can be folded.
"""

import random
from dataclasses import dataclass

import numpy as np

from tests.support import SPIR64

SIZE = 96
DECLARED = [
    "[96 x i8]", "[48 x i16]", "[24 x i32]", "[24 x float]", "[12 x double]", "[12 x i64]",
    "[6 x <4 x float>]", "[2 x [3 x [4 x i32]]]", "[8 x {i32, float, i32}]", "[48 x half]",
    "[4 x {i64, ptr addrspace(4), i32, i16, i8, i8}]", "{[8 x i32], [8 x double]}", "[6 x <3 x i32>]",
]  # fmt: skip
SIZES = {
    "i8": 1, "i16": 2, "i32": 4, "i64": 8, "half": 2, "float": 4, "double": 8, "<2 x i8>": 2,
    "<4 x i8>": 4, "<3 x i16>": 6, "<4 x i16>": 8, "<2 x half>": 4, "<3 x float>": 12,
    "<4 x float>": 16, "<2 x i64>": 16, "{i32, float, i32}": 12, "[3 x i16]": 6, "i24": 3,
}  # fmt: skip
GENERIC = "ptr addrspace(4)"
ATOMICS = {
    "add": lambda old, x: old + x, "xor": lambda old, x: old ^ x, "umax": max,
    "xchg": lambda old, x: x,
}  # fmt: skip


@dataclass
class Object:
    name: str
    space: int
    data: bytearray
    is_writable: bool = True


class Program:
    def __init__(self, seed, steps=14):
        self.random = pick = random.Random(seed)
        self.top, self.code, self.block, self.count = [], [], "entry", 0
        self.choices, self.output = [], bytearray()
        self.types = pick.sample(list(SIZES), pick.choice([1, 1, 2, 4, len(SIZES)]))
        self.routes = pick.sample(["select", "phi", "call", "memory", "integer", "aggregate"], 2)
        self.is_tidy = pick.random() < 0.5
        self.source = pick.randbytes(SIZE * 8)
        self.objects = [Object("%buffer", 1, bytearray(self.source[:SIZE]))]
        for index in range(1, pick.randint(3, 6)):
            self.declare(index)
        for _ in range(steps):
            pick.choice([self.load, self.load, self.store, self.store, self.copy, self.atomic])()
        for each in self.objects:
            for at in range(0, SIZE - SIZES[self.types[0]] + 1, 16):
                self.emit_load(self.types[0], self.offset(each, at), each, at, 16)

    def value(self, text):
        self.count += 1
        self.code.append(f"%v{self.count} = {text}")
        return f"%v{self.count}"

    def hidden(self, number):
        self.choices.append(number)
        at = self.value(
            f"getelementptr i32, ptr addrspace(1) %choices, i32 {len(self.choices) - 1}"
        )
        return self.value(f"load i32, ptr addrspace(1) {at}")

    def declare(self, index):
        pick, type = self.random, self.random.choice(DECLARED)
        data, space = bytearray(self.source[index * SIZE :][:SIZE]), pick.choice([0, 0, 3, 3, 1])
        name = f"%o{index}" if space == 0 else f"@o{index}"
        self.objects.append(Object(name, space, data, space != 1))
        if space == 1:
            bits = pick.choice([8, 32, 64])
            cells = ", ".join(f"i{bits} {n}" for n in np.frombuffer(data, f"i{bits // 8}"))
            body = f"[{SIZE * 8 // bits} x i{bits}] [{cells}]"
            self.top.append(f"{name} = internal addrspace(1) constant {body}, align 16")
            return
        if space == 3:
            self.top.append(f"{name} = internal addrspace(3) global {type} undef, align 16")
        else:
            self.code.append(f"{name} = alloca {type}, align 16")
        source = self.value(f"getelementptr i8, ptr addrspace(1) %source, i32 {index * SIZE}")
        self.memcpy((name, space), (source, 1), SIZE, 16)

    def memcpy(self, target, source, length, align):
        ends = ", ".join(f"ptr addrspace({s}) align {align} {p}" for p, s in (target, source))
        self.code.append(f"call void @llvm.memcpy({ends}, i32 {length}, i1 false)")

    # Pointers, each as its name and its address space

    def offset(self, base, at, step=0):
        name, space = (base.name, base.space) if isinstance(base, Object) else base
        type = f"ptr addrspace({space})"
        if step:
            index = self.hidden(at // step)
            name, at = (
                self.value(f"getelementptr [{step} x i8], {type} {name}, i32 {index}"),
                at % step,
            )
        return self.value(f"getelementptr i8, {type} {name}, i64 {at}"), space

    def generic(self, pointer):
        name, space = pointer
        cast = f"addrspacecast ptr addrspace({space}) {name} to {GENERIC}"
        return name if space == 4 else self.value(cast)

    def routed(self, pointer, step):
        pick, name = self.random, self.generic(pointer)
        other = self.generic(self.offset(pick.choice(self.objects), step * pick.randrange(3)))
        route = pick.choice(self.routes)
        if route == "integer":
            bits = self.value(f"ptrtoint {GENERIC} {name} to i64")
            return self.value(f"inttoptr i64 {bits} to {GENERIC}"), 4
        if route == "call":
            return self.value(f"call {GENERIC} @second({GENERIC} {other}, {GENERIC} {name})"), 4
        if route == "aggregate":
            pair = f"{{{GENERIC}, {GENERIC}}}"
            whole = self.value(f"insertvalue {pair} undef, {GENERIC} {other}, 0")
            whole = self.value(f"insertvalue {pair} {whole}, {GENERIC} {name}, 1")
            return self.value(f"extractvalue {pair} {whole}, 1"), 4
        if route == "memory":
            cells = self.value(f"alloca {pick.choice([f'[2 x {GENERIC}]', '[4 x i32]'])}, align 8")
            self.code.append(f"store {GENERIC} {other}, ptr {cells}")
            self.code.append(f"store {GENERIC} {name}, ptr {self.offset((cells, 0), 8)[0]}")
            return self.value(f"load {GENERIC}, ptr {self.offset((cells, 0), 8, 8)[0]}"), 4
        yes = self.value(f"icmp ne i32 {self.hidden(1)}, 0")
        if route == "select":
            return self.value(f"select i1 {yes}, {GENERIC} {name}, {GENERIC} {other}"), 4
        before, arm, self.block = self.block, f"arm{self.count}", f"join{self.count}"
        self.code += [f"br i1 {yes}, label %{arm}, label %{self.block}", f"{arm}:"]
        self.code += [f"br label %{self.block}", f"{self.block}:"]
        return self.value(f"phi {GENERIC} [{name}, %{arm}], [{other}, %{before}]"), 4

    def place(self, size, align, writes, among=None):
        pick = self.random
        target = pick.choice([o for o in among or self.objects if o.is_writable or not writes])
        step = -(-size // align) * align if self.is_tidy else align
        at = pick.randrange(0, SIZE - size + 1, step)
        first = pick.randrange(0, SIZE + 1, step)
        pointer = self.offset(target, first, pick.choice([0, step]))
        for _ in range(pick.choice([0, 0, 1, 2])):
            pointer = self.routed(pointer, step)
        return self.offset(pointer, at - first, pick.choice([0, step])), target, at

    def alignment(self, size):
        return size & -size if self.is_tidy else self.random.choice([1, 2, 4, 8, size & -size])

    # Steps

    def report(self, type, value, expected):
        place = self.value(f"getelementptr i8, ptr addrspace(1) %out, i32 {len(self.output)}")
        self.code.append(f"store {type} {value}, ptr addrspace(1) {place}, align 16")
        self.output += bytes(expected).ljust(16, b"\0")

    def emit_load(self, type, pointer, target, at, align):
        value = self.value(f"load {type}, ptr addrspace({pointer[1]}) {pointer[0]}, align {align}")
        self.report(type, value, target.data[at : at + SIZES[type]])

    def load(self):
        type = self.random.choice(self.types)
        align = self.alignment(SIZES[type])
        self.emit_load(type, *self.place(SIZES[type], align, False), align)

    def store(self):
        type, start = self.random.choice(self.types), self.random.randrange(SIZE)
        size, align = SIZES[type], self.alignment(SIZES[type])
        (name, space), target, at = self.place(size, align, True)
        source, _ = self.offset(("%source", 1), start)
        value = self.value(f"load {type}, ptr addrspace(1) {source}, align 1")
        self.code.append(f"store {type} {value}, ptr addrspace({space}) {name}, align {align}")
        target.data[at : at + size] = self.source[start : start + size]

    def copy(self):
        size = SIZES[self.types[0]] * 2 if self.is_tidy else self.random.randint(1, 80)
        align = self.alignment(size)
        to, target, at = self.place(size, align, True)
        origin, source, start = self.place(
            size, align, False, [o for o in self.objects if o is not target]
        )
        self.memcpy(to, origin, self.random.choice([size, self.hidden(size)]), align)
        target.data[at : at + size] = source.data[start : start + size]

    def atomic(self):
        if not (choices := [type for type in self.types if type in ("i8", "i16", "i32", "i64")]):
            return self.load()
        type, name = self.random.choice(choices), self.random.choice(list(ATOMICS))
        size = SIZES[type]
        (pointer, space), target, at = self.place(size, size, True)
        operand, old = self.random.getrandbits(8 * size - 1), target.data[at : at + size]
        text = f"atomicrmw {name} ptr addrspace({space}) {pointer}, {type} {operand} monotonic"
        self.report(type, self.value(text), old)
        new = ATOMICS[name](int.from_bytes(old, "little"), operand) % 256**size
        target.data[at : at + size] = new.to_bytes(size, "little")
        return None

    # The result

    @property
    def text(self):
        names = "buffer", "source", "choices", "out"
        parameters = ", ".join(f"ptr addrspace(1) %{name}" for name in names)
        second = f"define {GENERIC} @second({GENERIC} %a, {GENERIC} %b) {{ ret {GENERIC} %b }}"
        kernel = [
            f"define spir_kernel void @k({parameters}) {{",
            "entry:",
            *self.code,
            "ret void }",
        ]
        return "\n".join([SPIR64, *self.top, second, *kernel])

    def arguments(self):
        return [
            np.frombuffer(self.source[:SIZE], np.uint8).copy(),
            np.frombuffer(self.source, np.uint8).copy(),
            np.array([*self.choices, 0], np.int32),
            np.zeros(len(self.output), np.uint8),
        ]
