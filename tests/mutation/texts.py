"""Mutations of IR text.

Damage at random seldom gets past LLVM's parser, and so tests little of llspv. Most mutations here
keep the text well typed: a word for another of its kind, one type for another throughout, an
operand for a constant or for another value of its type.
"""

import re

from . import names

_KINDS = """
    add sub mul udiv sdiv urem srem and or xor shl lshr ashr
    fadd fsub fmul fdiv frem
    eq ne ugt uge ult ule sgt sge slt sle
    oeq ogt oge olt ole one ord ueq une uno
    zext sext
    fptoui fptosi
    uitofp sitofp
    bitcast addrspacecast ptrtoint inttoptr trunc fpext fptrunc
    nsw nuw exact disjoint
    fast nnan ninf nsz arcp contract afn reassoc
    unordered monotonic acquire release acq_rel seq_cst
    xchg nand max min umax umin fmax fmin fmaximum uinc_wrap udec_wrap usub_cond usub_sat
    private internal external weak weak_odr linkonce_odr common available_externally dso_local
    global constant
    spir_func spir_kernel ptx_kernel fastcc ccc
    undef poison zeroinitializer null
    true false
    noundef nonnull noalias readonly writeonly readnone signext zeroext inreg returned nofree
    nounwind noinline alwaysinline optnone convergent noreturn cold naked
"""
KINDS = [line.split() for line in _KINDS.strip().splitlines()]
_INTEGERS = "i1 i2 i7 i8 i8 i16 i16 i24 i32 i32 i33 i48 i64 i64 i65 i128 i200"
_FLOATS = "half half bfloat bfloat float float double double fp128"
_OTHERS = (
    "ptr|ptr addrspace(1)|ptr addrspace(3)|ptr addrspace(4)|{}|[0 x i32]|[3 x i1]|{ i8, i64 }"
    "|<{ i8, i32 }>|[2 x { half, ptr }]|<3 x i8>|<2 x i1>|<2 x ptr>|<4 x float>|<1 x double>"
    '|target("spirv.Event")|target("spirv.Sampler")|target("other")|<vscale x 2 x i32>'
)
_NUMBERS = [0, 1, 2, 3, 4, 5, 7, 8, 16, 31, 32, 33, 64, 255, 256, 65536, 2**31, 2**32, 2**63, -1]
_TRIPLES = "spir spir64 spirv64 spirv32 nvptx64-nvidia-cuda x86_64-linux-gnu aarch64 unknown"
_LAYOUTS = ["", "e", "E", "e-p:32:32", "e-i64:32-f64:32", "e-p3:32:32", "e-a:64", "e-A5-G1", "e-P1"]
_INSERTIONS = [
    (r"\b(load|store) ", r"\1 volatile "),
    (r"\b(load|store) (.*), align", r"\1 atomic \2 seq_cst, align"),
    (r"\b(fadd|fsub|fmul|fdiv|fcmp) ", r"\1 fast "),
    (r"\b(add|sub|mul|shl|trunc|getelementptr) ", r"\1 nuw "),
    (r"\b(ptr(?: addrspace\(\d\))?) (%[\w.]+[,)])", r"\1 byval({ i8, i32 }) \2"),
    (r"\b(alloca [^,\n]*)", r"\1, i32 3"),
    (r"\n(\s+ret )", r"\n  call void @llvm.trap()\n\1"),
    (r"\n(\s+br )", r"\n  fence acq_rel\n\1"),
    (r"\n\s+ret .*", r"\n  unreachable"),
    (r"\bdefine ", r"define internal "),
    (r", align \d+", ""),
    (r" addrspace\(\d\)", ""),
    (r"\bspir_kernel ", ""),
]  # fmt: skip
_SCALAR = r"\b(?:i\d+|half|bfloat|float|double)\b"
_TYPE = rf"(?:<\d+ x {_SCALAR}>|{_SCALAR}|\bptr\b(?: addrspace\(\d+\))?)"
_TOKEN = r'"[^"\n]*"|[%@!#]?[-\w.$]+|\S'


def mutate(text, rng, other):
    """`other` is a second module, from which pieces may be taken."""
    for _ in range(rng.choice([1, 1, 1, 2, 2, 3])):
        for mutation in rng.choices(list(_WEIGHTS), list(_WEIGHTS.values()), k=8):
            if (changed := mutation(text, rng, other)) != text:
                text = changed
                break
    return text


def _replace_one(pattern, text, rng, replacement):
    found = list(re.finditer(pattern, text))
    if not found:
        return text
    match = rng.choice(found)
    return text[: match.start()] + replacement(match) + text[match.end() :]


def _replace_all(pattern, text, rng, replacement):
    """Replaces every match that is spelt like a random one."""
    found = re.findall(pattern, text)
    if not found:
        return text
    old = rng.choice(found)
    new = replacement(old)
    return re.sub(pattern, lambda match: new if match[0] == old else match[0], text)


def _like_word(text, rng, other):
    kind = rng.choice([kind for kind in KINDS if any(f" {w} " in text for w in kind)] or KINDS)
    replace = rng.choice([_replace_one, _replace_one, _replace_all])
    return replace(rf"(?<= )(?:{'|'.join(kind)})\b", text, rng, lambda _: rng.choice(kind))


def _like_scalar(old, rng):
    return rng.choice((_INTEGERS if old[0] == "i" else _FLOATS).split())


def _scalar_type(text, rng, other):
    return _replace_all(rf"(?<![%@.]){_SCALAR}", text, rng, lambda old: _like_scalar(old, rng))


def _any_type(text, rng, other):
    replace = rng.choice([_replace_one, _replace_all])
    return replace(_TYPE, text, rng, lambda _: rng.choice(f"{_OTHERS}|i8|i64|float".split("|")))


def _vectorized(text, rng, other):
    lanes = rng.choice([1, 2, 3, 4, 5, 8])
    pattern = r"(?<![%@.])(?<!x )\b(?:i8|i16|i32|half|float|double)\b"
    text = _replace_all(pattern, text, rng, lambda old: f"<{lanes} x {old}>")
    return re.sub(rf"(<{lanes} x \w+> (?:%[\w.]+, )?)-?\d[-+\w.]*", r"\1zeroinitializer", text)


def _length(text, rng, other):
    lengths = [0, 1, 2, 3, 4, 5, 8, 16, 17, 64]
    return _replace_all(r"(?<=[<\[])\d+(?= x )", text, rng, lambda _: str(rng.choice(lengths)))


def _address_space(text, rng, other):
    if rng.random() < 0.2:
        return re.sub(r"\bptr\b(?! addrspace)", f"ptr addrspace({rng.randrange(6)})", text)
    return _replace_all(r"(?<=addrspace\()\d+", text, rng, lambda _: str(rng.randrange(8)))


def _memory_type(text, rng, other):
    """Pointers are opaque, so these types need not agree with anything."""
    pattern = rf"\b(alloca|getelementptr(?: inbounds)?(?: nuw)?) {_TYPE}"
    choices = [*_OTHERS.split("|"), *_INTEGERS.split(), *_FLOATS.split()]
    return _replace_one(pattern, text, rng, lambda found: f"{found[1]} {rng.choice(choices)}")


def _number(text, rng, other):
    pattern = rng.choice([r"(?<= )-?\d+\b(?![.:]| x)", r"(?<=align )\d+", r"(?<=i32 )\d+"])
    return _replace_one(pattern, text, rng, lambda _: str(rng.choice(_NUMBERS)))


def _operand(text, rng, other):
    def replacement(found):
        start = text.rfind("define ", 0, found.start())
        earlier = re.findall(rf"{re.escape(found[1])} ([%@][\w.]+)", text[start : found.start()])
        blanks = ["undef", "poison", "zeroinitializer"]
        if found[1].startswith("ptr"):
            blanks.append(f"inttoptr (i64 {rng.choice(_NUMBERS)} to {found[1]})")
        elif found[1] in ("i32", "i64") and (
            symbols := re.findall(r"^define .*?(@\w+)", text, re.M)
        ):
            blanks.append(f"ptrtoint (ptr {rng.choice(symbols)} to {found[1]})")
        return f"{found[1]} {rng.choice(rng.choice([earlier or blanks, blanks]))}"

    return _replace_one(rf"({_TYPE})(?: noundef)? (?:[%@][\w.]+|-?\d+\b)", text, rng, replacement)


def _argument(text, rng, other):
    """A call need not have the types of the function that it calls."""

    def replacement(found):
        arguments = found[2].split(", ") if found[2] else []
        at = rng.randint(0, len(arguments))
        type = rng.choice([*_OTHERS.split("|"), *_INTEGERS.split(), *_FLOATS.split()])
        new = [f"{type} {rng.choice(['undef', 'zeroinitializer'])}"] * rng.randrange(2)
        arguments[at : at + rng.randrange(2)] = new
        return f"{found[1]}({', '.join(arguments)})"

    return _replace_one(r"(\bcall .*? @(?!llvm)[\w.]+)\((.*)\)", text, rng, replacement)


def _symbol(text, rng, other):
    pattern = r"(?<=@)[\w.]+(?=\()"
    known = re.findall(pattern, other)
    if known and rng.random() < 0.5:
        return _replace_all(pattern, text, rng, lambda _: rng.choice(known))
    return _replace_all(r"(?<=@)_Z\w+", text, rng, lambda old: names.mutate(old, rng))


def _reference(text, rng, other):
    pattern = rng.choice([r"(?<=label )%[\w.]+", r"(?<= )!\d+\b(?! =)", r"(?<= )@[\w.]+", r"#\d+"])
    known = re.findall(pattern, text)
    return _replace_one(pattern, text, rng, lambda _: rng.choice(known))


def _metadata(text, rng, other):
    if rng.random() < 0.4:
        return _replace_one(r", \w+: [^,)\n]+", text, rng, lambda _: "")
    items = ["null", "!{}", '!""', '!"x"', "i32 0", "i32 -1", "i64 4294967296", "float 1.0", "i1 1"]

    def replacement(found):
        fields = found[1].split(", ") if found[1] else []
        at = rng.randint(0, len(fields))
        fields[at : at + rng.randrange(2)] = rng.sample(items, rng.randrange(2))
        return f"!{{{', '.join(fields)}}}"

    return _replace_one(r"!\{(.*)\}", text, rng, replacement)


def _insertion(text, rng, other):
    pattern, template = rng.choice(_INSERTIONS)
    return _replace_one(pattern, text, rng, lambda found: found.expand(template))


def _machine(text, rng, other):
    what, choices = rng.choice([("triple", _TRIPLES.split()), ("datalayout", _LAYOUTS)])
    return f'target {what} = "{rng.choice(choices)}"\n' + re.sub(rf"target {what} = .*\n", "", text)


def _line(text, rng, other):
    lines = text.split("\n")
    at = rng.randrange(len(lines))
    new = rng.choice([[], [lines[at]] * 2, [rng.choice(other.split("\n")), lines[at]], None])
    if new is None:
        lines.insert(max(at + rng.randint(-4, 4), 0), lines.pop(at))
    else:
        lines[at : at + 1] = new
    return "\n".join(lines)


def _token(text, rng, other):
    tokens = re.findall(_TOKEN, other[:20_000])
    return _replace_one(_TOKEN, text, rng, lambda _: rng.choice(["", *rng.choices(tokens, k=3)]))


def _odd_name(text, rng, other):
    odd = rng.choice([r"a b", r"\22", r"\5C", r"\0A", r"\FF", r"1", r"x, y)", r"!dbg !1", r"é;"])
    return _replace_all(r"[%@][a-z]\w*\b(?![.:])", text, rng, lambda old: f'{old[0]}"{odd}"')


def _character(text, rng, other):
    at = rng.randrange(len(text) + 1)
    return text[:at] + rng.choice(["", chr(rng.randrange(256))]) + text[at + rng.randrange(2) :]


_WEIGHTS = {
    _like_word: 8, _scalar_type: 10, _any_type: 3, _vectorized: 3, _length: 3, _address_space: 5,
    _memory_type: 4, _number: 6, _operand: 10, _argument: 6, _symbol: 5, _reference: 3,
    _metadata: 4, _insertion: 6, _machine: 3, _line: 2, _token: 1, _odd_name: 2, _character: 1,
}  # fmt: skip
