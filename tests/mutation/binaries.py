"""Mutations of SPIR-V binaries. Most keep the word counts right, to get past the first check."""

import struct

from llspv.libspirv import grammar

_WORDS = [0, 1, 2, 3, 8, 32, 63, 64, 65, 0xFFFF, 0x10000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF]


def mutate(data, rng, other):
    """`other` is a second module, from which instructions may be taken."""
    header, code = _split(data)
    for _ in range(rng.choice([1, 1, 2, 3])):
        # By opcode, or the commonest instructions would get nearly all the mutations.
        opcode = rng.choice(sorted({words[0] for words in code}))
        at = rng.choice([index for index, words in enumerate(code) if words[0] == opcode])
        new = rng.choice(_MUTATIONS)(code[at], rng, header[3])
        code[at : at + 1] = [rng.choice(_split(other)[1]), code[at]] if new is None else new
        if rng.random() < 0.1:
            code.insert(rng.randrange(len(code)), code.pop(min(at, len(code) - 1)))
    words = header + [w for each in code for w in (len(each) << 16 | each[0], *each[1:])]
    data = bytearray(struct.pack(f"{rng.choice('<<<<<<<>')}{len(words)}I", *words))
    if rng.random() < 0.1:
        data[rng.randrange(rng.choice([20, len(data)]))] ^= 1 << rng.randrange(8)
    return bytes(data[: rng.randrange(len(data))] if rng.random() < 0.02 else data)


def _split(data):
    """The header, and each instruction as its opcode and operands."""
    words = struct.unpack(f"<{len(data) // 4}I", data)
    code, at = [], 5
    while at < len(words):
        count, opcode = divmod(words[at], 1 << 16)
        code.append([opcode, *words[at + 1 : at + count]])
        at += count
    return list(words[:5]), code


def _operand(words, rng, bound):
    at = rng.randrange(1, max(len(words), 2))
    old = words[at] if at < len(words) else 0
    choices = [rng.randrange(bound), rng.choice(_WORDS), old ^ 1 << rng.randrange(32), words[-1]]
    return [[*words[:at], rng.choices(choices, [5, 2, 1, 1])[0], *words[at + 1 :]]]


def _opcode(words, rng, bound):
    near = max(words[0] + rng.randint(-4, 4), 0)
    opcode = rng.choice([near, near, rng.randrange(400), rng.randrange(4400, 6500)])
    return [[opcode if opcode in grammar.INSTRUCTIONS or rng.random() < 0.3 else near, *words[1:]]]


def _length(words, rng, bound):
    return [rng.choice([words[:-1] or words, [*words, rng.randrange(bound)], [*words, 0]])]


def _count(words, rng, bound):
    return rng.choice([[], [words, words], None])


_MUTATIONS = [_operand, _operand, _operand, _operand, _opcode, _opcode, _length, _count]
