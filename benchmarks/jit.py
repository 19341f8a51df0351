"""Times llspv on the Numba cases, beside the time that Numba takes to compile such kernels.

    python benchmarks/jit.py

Numba's side compiles, from Python source, the kernels of the live tests. Both sides are warmed up
first, so that neither pays for its imports, and both count the processor time of this process.
"""

import sys
import time
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

import llspv  # noqa: E402
from tests.jit.support import numba  # noqa: E402
from tests.jit.test_numba import KERNELS  # noqa: E402
from tests.support.cases import read_case  # noqa: E402

ROUNDS = 5


def milliseconds(action, *arguments, **options):
    start = time.process_time()
    action(*arguments, **options)
    return 1000 * (time.process_time() - start)


def translation(ir, **options):
    llspv.to_spirv(ir, **options)
    return median(milliseconds(llspv.to_spirv, ir, **options) for _ in range(ROUNDS))


def compilation(function, arguments, options):
    """Numba's time, and llspv's for the IR that it made."""
    compiled, signature = numba.njit(function, **options), tuple(map(numba.typeof, arguments))
    taken = milliseconds(compiled.compile, signature)
    name = compiled.overloads[signature].fndesc.mangled_name
    return taken, translation(compiled.inspect_llvm(signature), kernels=[name])


def report(label, times):
    print(f"{label:34} {len(times):3} {median(times):9.1f} {min(times):9.1f} {max(times):9.1f}")


def main():
    numba.njit(lambda x: x + 1)(1)
    live = [compilation(f, arguments, options) for f, arguments, _, options in KERNELS.values()]
    cases = {
        group: [
            translation(path.read_text(), **read_case(path).options)
            for path in sorted((ROOT / "test_inputs" / group).glob("*.ll"))
        ]
        for group in ("host", "nvvm")
    }
    print(f"{'milliseconds':34} {'n':>3} {'median':>9} {'least':>9} {'most':>9}")
    report("Numba compiles a live kernel", [taken for taken, _ in live])
    report("llspv translates that kernel", [taken for _, taken in live])
    for group, times in cases.items():
        report(f"llspv translates a {group} case", times)
    share = median(cases["host"] + cases["nvvm"]) / median(taken for taken, _ in live)
    same = median(ours / theirs for theirs, ours in live)
    print(f"The median live kernel takes {same:.1%} of Numba's time for that kernel.")
    print(f"The median case takes {share:.1%} of Numba's median.")


if __name__ == "__main__":
    main()
