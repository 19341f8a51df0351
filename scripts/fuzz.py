"""Runs many random programs natively and through llspv, and keeps those that differ.

    .venv/bin/python scripts/fuzz.py --count 5000 --jobs 2
    .venv/bin/python scripts/fuzz.py --target vulkan --start 1234 --count 1 --reduce

A seed gives the same program only with the same --target, --size and --without. For each failure,
fuzz-failures/ gets SEED.KIND.ll, the IR that llspv was given, with the report in a comment.
LLSPV_TEST_ICD or LLSPV_TEST_VULKAN picks the driver. tests/differential/compare.py explains the
kinds of failure.
"""

import argparse
import multiprocessing
import os
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from itertools import chain
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from scripts import toolchain  # noqa: E402
from tests.differential import compare  # noqa: E402
from tests.differential.generator import FEATURES, generate  # noqa: E402
from tests.differential.reduce import reduce  # noqa: E402

FAILURES = ROOT / "fuzz-failures"


def features(text):
    names = [name for name in text.split(",") if name]
    if unknown := set(names) - set(FEATURES):
        raise argparse.ArgumentTypeError(f"no such feature: {', '.join(sorted(unknown))}")
    return names


def parse_arguments():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--target", choices=["opencl", "vulkan"], default="opencl")
    add("--start", type=int, default=0, help="the first seed")
    add("--count", type=int, default=100, help="how many seeds")
    add("--jobs", type=int, default=1, help="how many programs to run at once")
    add("--batch", type=int, default=10, help="how many programs share one build by the driver")
    add("--size", type=int, help="steps in a program; the default depends on the target")
    add("--without", type=features, default=[], help=f"comma-separated: {', '.join(FEATURES)}")
    add("--reduce", action="store_true", help="shrink each failing program")
    add("--driver-optimises", action="store_true", help="leave the driver's optimiser on")
    add(
        "--self-check", action="store_true", help="no llspv: compare natively, with and without -O2"
    )
    return parser.parse_args()


def keep(program, failure):
    text = program.text if failure.kind == "oracle" else compare.source(program)
    FAILURES.mkdir(exist_ok=True)
    (FAILURES / ".gitignore").write_text("*\n")
    path = FAILURES / f"{program.seed}.{failure.kind}.ll"
    path.write_text("".join(f"; {line}\n" for line in str(failure).splitlines()) + text)


def check_all(options, programs):
    if options.self_check:
        return [compare.check_oracle(program) for program in programs]
    return compare.check_all(programs, options.driver)


def shrink(options, program, failure):
    small = reduce(program, lambda trial: failure.is_like(*check_all(options, [trial])))
    return small, check_all(options, [small])[0] or failure


def try_seeds(options, seeds):
    programs = [generate(seed, options.size, options.without) for seed in seeds]
    results = []
    for program, failure in zip(programs, check_all(options, programs), strict=True):
        for earlier in FAILURES.glob(f"{program.seed}.*.ll"):
            earlier.unlink()
        if failure and options.reduce:
            program, failure = shrink(options, program, failure)
        if failure:
            keep(program, failure)
        results.append((program.seed, failure))
    return results


def main():
    options = parse_arguments()
    toolchain.install()
    drivers = {"opencl": compare.OpenCL(options.driver_optimises), "vulkan": compare.Vulkan()}
    options.driver = drivers[options.target]
    options.size = options.size or options.driver.size
    if not options.driver_optimises:  # lavapipe then runs few of LLVM's passes, on 4 lanes
        os.environ |= {"GALLIVM_PERF": "nopt", "LP_NATIVE_VECTOR_WIDTH": "128"}
    if not options.self_check:
        options.without += options.driver.unsupported_features()
    seeds = range(options.start, options.start + options.count)
    batches = [seeds[at : at + options.batch] for at in range(0, len(seeds), options.batch)]
    totals, start = Counter(), time.monotonic()
    # Spawned, not forked, so that each job starts worker processes of its own.
    with multiprocessing.get_context("spawn").Pool(options.jobs) as pool:
        for seed, failure in chain.from_iterable(pool.imap(partial(try_seeds, options), batches)):
            totals[failure.kind if failure else "passed"] += 1
            if failure:
                lines = [line[:200] for line in str(failure).splitlines()[:3]]
                print(f"seed {seed}:", "\n    ".join(lines), flush=True)
    summary = ", ".join(f"{count} {kind}" for kind, count in totals.most_common())
    print(f"{summary} in {time.monotonic() - start:.0f} s")
    harmless = {"passed"} if options.self_check else {"passed", "oracle"}
    return 1 if set(totals) - harmless else 0


if __name__ == "__main__":
    # No program is built twice, so the drivers' caches would only fill the disk.
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"POCL_KERNEL_CACHE": "0", "POCL_CACHE_DIR": scratch}
        os.environ["MESA_SHADER_CACHE_DISABLE"] = "true"
        sys.exit(main())
