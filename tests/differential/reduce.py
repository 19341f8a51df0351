"""Shrinks a failing program, using only the edits that its generator says are safe.

An edit drops an optional line or replaces a value by a constant; whatever is then dead goes too.
The graph of blocks stays as it is.
"""

import re
from dataclasses import replace

NAME = re.compile(r"%v\d+\b|@[\w.]+")
DEFINITION = re.compile(r"  (%v\d+) = |(@\w+) = |(?:declare|define internal) [^@]*(@[\w.]+)")


def _without_dead_lines(lines, owners):
    needs = []  # for each line, the names that must be live for it to stay
    function = []
    for line in lines:
        defined = DEFINITION.match(line)
        own = [defined[defined.lastindex]] if defined else [owners[line]] if line in owners else []
        if line.startswith("define"):
            function = own
        needs.append({*function, *own})
        if line == "}":
            function = []
    live, kept = set(), set()
    while fresh := [at for at, names in enumerate(needs) if at not in kept and names <= live]:
        kept.update(fresh)
        live.update(name for at in fresh for name in NAME.findall(lines[at]))
    return [lines[at] for at in sorted(kept)]


def _apply(program, chosen):
    edits = program.edits
    stand_ins = {name: edits.stand_ins[name] for name in chosen if name in edits.stand_ins}
    lines = program.text.split("\n")
    lines = [
        line for line in lines if line not in chosen and line.split(" = ")[0][2:] not in chosen
    ]

    def substitute(line):
        return NAME.sub(lambda name: stand_ins.get(name[0], name[0]), line)

    owners = {substitute(line): owner for line, owner in edits.owners.items()}
    text = "\n".join(_without_dead_lines(list(map(substitute, lines)), owners))
    return replace(program, text=re.sub(r"\n{3,}", "\n\n", text))


def reduce(program, fails):
    """A smaller program for which `fails(program)` is still true."""
    if program.optimise and fails(plain := replace(program, optimise=False)):
        program = plain
    optional = [line for line in program.text.split("\n") if line in program.edits.optional]
    best, made = program, set()
    for edits in optional, program.edits.stand_ins:
        groups = [list(edits)]
        while groups:  # all of a group at once, or else each half of it
            group = groups.pop()
            trial = _apply(program, made.union(group))
            if trial.text == best.text or fails(trial):
                best, made = trial, made.union(group)
            elif len(group) > 1:
                groups += [group[: len(group) // 2], group[len(group) // 2 :]]
    return best
