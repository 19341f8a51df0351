"""Functions: random graphs of blocks, and calls between them.

Blocks are numbered, and each but the last has an edge to a later one. Any other edge may go
anywhere, which gives loops, nested, overlapping and irreducible. An edge that goes back is taken
only while a counter has fuel left, so every function returns. A few *carried* values of any type
have a phi in each block with several edges into it. A block may hold a graph of its own.

In a *uniform* function, the outermost graph branches alike in all work-items, so its blocks may
have barriers. The graphs inside them diverge, and must have come together again by their end.
"""

from dataclasses import dataclass, field

from . import workgroup
from .builder import IN, OUT, SCRATCH, WINDOW, Builder
from .ir_types import GENERIC, I1, I32, I64, PRIVATE, Array, Int, Pointer
from .literals import Value, constant, listed, random_bits
from .memory import observe_regions

FUEL = 12  # blocks run before the edges that go back are shut
BUFFERS = (IN, SCRATCH, OUT)
BY_VALUE = f"ptr byval({Array(I64, WINDOW // 8)}) align 8"


@dataclass(eq=False)
class Block:
    index: int
    label: str
    last_label: str = ""  # that of its terminator
    targets: list = field(default_factory=list)  # the first is a later block
    sources: list = field(default_factory=list)  # one for each edge
    lines: list = field(default_factory=list)
    pool: list = field(default_factory=list)  # at its end
    phis: list = field(default_factory=list)
    carried: list = field(default_factory=list)  # at its end; the first is the fuel

    def __str__(self):
        return self.label


@dataclass
class Helper:
    name: str
    result: object  # None for void
    parameters: list  # of (type, how it is spelled)
    uniform: bool


def _label(b):
    return f"%b{next(b.module.numbers) + 1}"


def _random_graph(b, count):
    rng, without = b.rng, b.module.without
    blocks = [Block(index, _label(b) if index else b.label) for index in range(count)]
    for block in blocks[:-1]:
        later = blocks[block.index + 1 :]
        reached = any(later[0] in earlier.targets for earlier in blocks)
        forward = rng.choice(later[:2]) if reached else later[0]
        others = later if "loop" in without else blocks[1:]
        # Two edges to one block are worth testing, but are seldom wanted.
        weights = [0.1 if other is forward else 1 for other in others]
        [extra] = rng.choices((0, 1, 3), (1, 5, 0 if "switch" in without else 2))
        block.targets = [forward, *rng.choices(others, weights, k=extra)]
        for target in block.targets:
            target.sources.append(block)
    return blocks


def _immediate_dominator(block, blocks):
    """Each block has an edge from an earlier one, so its dominators all come before it."""

    def reached_without(barred):
        seen = [blocks[0]]
        for each in seen:
            if each is not barred:
                seen += [target for target in dict.fromkeys(each.targets) if target not in seen]
        return block in seen

    return next(each for each in reversed(blocks[: block.index]) if not reached_without(each))


def _uniform(b, type_, fuel):
    """A number that is the same in all work-items, but not in all rounds."""
    amount = b.binary("and", b.cast("zext", fuel, I64), 31)
    return b.resize(b.binary("lshr", b.uniform_word(b.rng.randbytes(8)), amount), type_)


def _condition(b, fuel):
    condition = _uniform(b, I1, fuel) if b.uniform else b.condition()
    b.module.edits.stand_ins[condition.name] = "false"
    return condition


def _switch(b, block, fuelled):
    type_ = b.palette.scalar(Int)
    default, *targets = block.targets
    if type_.bits < 3:
        type_ = I32
    # Masked, so that the cases are hit, yet spread over the whole width.
    mask = sum(1 << bit for bit in b.rng.sample(range(type_.bits), 2))
    base = random_bits(b.rng, type_) & ~mask
    labels = [base, base | mask, base | mask & -mask, base | mask & mask - 1]
    b.rng.shuffle(labels)
    selector = _uniform(b, type_, block.carried[0]) if b.uniform else b.variable(type_)
    selector = b.binary("or", b.binary("and", selector, mask), base)
    if fuelled:
        selector = b.select(fuelled, selector, labels[-1])
    b.module.edits.stand_ins[selector.name] = constant(type_, labels[-1]).name
    cases = [f"{constant(type_, x)}, label {to}" for x, to in zip(labels, targets, strict=False)]
    after = ""
    if b.chance(0.2):  # every value has a case, so the default is never taken
        cases.append(f"{constant(type_, labels[-1])}, label {default}")
        default = _label(b)
        after = f"\n{default[1:]}:\n  unreachable"
    return f"switch {selector}, label {default} [ {' '.join(cases)} ]{after}"


def _branch(b, block):
    forward, *others = block.targets
    if not others:
        return f"br label {forward}"
    fuelled = None
    if any(target.index <= block.index for target in others):
        fuelled = b.compare("sgt", block.carried[0], 0)
    if len(others) > 1:
        return _switch(b, block, fuelled)
    condition = _condition(b, block.carried[0])
    if fuelled:
        condition = b.binary("and", condition, fuelled)
    return f"br {condition}, label {others[0]}, label {forward}"


def _enter(b, block, blocks, carried_types):
    """Sets the builder to the start of `block`, and returns the fuel there."""
    b.lines, b.label = block.lines, block.label
    if not block.index:
        return constant(I32, FUEL)
    b.pool = list(_immediate_dominator(block, blocks).pool)
    if len(block.sources) == 1:
        fuel, *values = block.sources[0].carried
    else:
        fuel, *values = block.phis = [Value(type_, b.name()) for type_ in (I32, *carried_types)]
    for value in values:
        b.add(value)
    return b.binary("sub", fuel, 1)


def _lines(b, blocks):
    """The blocks in any order but for the first and last, and now and then one that nothing reaches."""
    stray, stray_label = b.rng.choice(blocks), _label(b)
    stray = stray if stray.phis and b.chance(0.3) else None
    texts = [[f"{stray_label[1:]}:", f"  br label {stray}"]] if stray else []
    for block in blocks[1:]:
        phis = []
        for place, phi in enumerate(block.phis):
            edges = [f"[ {each.carried[place].name}, {each.last_label} ]" for each in block.sources]
            edges += [f"[ poison, {stray_label} ]"] if block is stray else []
            phis.append(f"  {phi.name} = phi {phi.type} {listed(edges)}")
        texts.append([f"{block.label[1:]}:", *phis, *block.lines])
    if b.chance(0.3):
        texts[:-1] = b.rng.sample(texts[:-1], len(texts[:-1]))
    return [line for text in (blocks[0].lines, *texts) for line in text]


def _graph(b, steps, count, leave=None):
    """Continues the current block with a graph of `count`, whose last becomes the current one.

    `leave` gives an instruction that may end the function early.
    """
    lines, blocks = b.lines, _random_graph(b, count)
    carried_types = [b.palette.any() for _ in range(b.rng.randint(1, 2))]
    homes = b.rng.choices(blocks, k=len(steps))
    for block in blocks:
        fuel = _enter(b, block, blocks, carried_types)
        for step, home in zip(steps, homes, strict=True):
            if home is block:
                b.take(step)
        if not block.targets:
            break
        if leave and b.chance(0.1):
            rare = b.binary("and", _condition(b, fuel), _condition(b, fuel))
            end, early, b.label = leave(), _label(b), _label(b)
            b.lines += [f"  br {rare}, label {early}, label {b.label}"]
            b.lines += [f"{early[1:]}:", f"  {end}", f"{b.label[1:]}:"]
        block.carried = [fuel, *map(b.operand, carried_types)]
        end = _branch(b, block)
        b.observe_unused()
        block.lines.append(f"  {end}")
        block.pool, block.last_label = b.pool, b.label
    lines += _lines(b, blocks)
    b.lines = lines


def nested(b):
    uniform, b.uniform = b.uniform, False
    _graph(b, b.module.random_steps(b.rng.randint(0, 2)), b.rng.randint(3, 6))
    b.uniform = uniform


def body(b, steps, result=None):
    """What follows `b0:` in a function that takes `steps`, and returns a `result` or nothing."""

    def leave():
        return f"ret {b.operand(result) if result else 'void'}"

    branches = "branch" not in b.module.without
    count = b.rng.randint(3, 4 + len(steps) // 4) if branches and b.chance(0.75) else 1
    if b.uniform:
        meetings = b.rng.choices(workgroup.STEPS, k=1 + len(steps) // 5)
        steps = steps + meetings + [nested] * (1 + len(steps) // 10) * branches
        b.rng.shuffle(steps)
    _graph(b, steps, count, leave)
    end = leave()
    b.observe_unused()
    observe_regions(b)
    return "\n".join([*b.prologue, *b.lines, f"  {end}"])


def _spelling(b, type_):
    if type_ == Pointer(PRIVATE) and b.chance(0.4):
        return BY_VALUE
    if isinstance(type_, Int) and type_.bits < 32 and b.chance(0.4):
        return f"{type_} {b.rng.choice(('zeroext', 'signext'))}"
    return str(type_)


def add_helper(module, size):
    """Adds a function that those made later may call."""
    b = Builder(module)
    b.uniform = module.kernel.uniform and b.chance(0.5)
    result = b.palette.any()
    if any(leaf.scalar in (Pointer(PRIVATE), Pointer(GENERIC)) for leaf in result.leaves):
        result = None  # it could point into the frame that the return ends
    types = [b.palette.any() for _ in range(b.rng.randint(1, 3))]
    if "pointer" not in module.without and b.chance(0.2):
        types.append(Pointer(PRIVATE))
    name = f"@helper{next(module.numbers)}"
    helper = Helper(name, result, [(type_, _spelling(b, type_)) for type_ in types], b.uniform)
    b.pool = [Value(type_, b.name()) for type_ in types]
    b.unused = list(b.pool)
    head = _signature(helper, b.pool) + b.rng.choice(("", " noinline", " noinline"))
    head += " convergent" if b.uniform else ""
    blocks = body(b, module.random_steps(size), result)
    module.functions.append(f"define internal {head} {{\nb0:\n{blocks}\n}}")
    module.helpers.append(helper)


def _signature(helper, values):
    pairs = zip(helper.parameters, values, strict=True)
    args = [f"{spelling} {value.name}" for (_, spelling), value in pairs]
    return f"spir_func {helper.result or 'void'} {helper.name}({listed([*BUFFERS, *args])})"


def call(b, helper=None):
    if not (helpers := [each for each in b.module.helpers if b.uniform or not each.uniform]):
        return None
    helper = helper or b.rng.choice(helpers)
    text = f"call {_signature(helper, [b.operand(type_) for type_, _ in helper.parameters])}"
    return b.emit(helper.result, text) if helper.result else b.do(text)
