"""Feeds llspv mutations of the project's own inputs, and keeps those that it mishandles.

    .venv/bin/python scripts/mutate.py text --count 20000
    .venv/bin/python scripts/mutate.py binary --count 20000
    .venv/bin/python scripts/mutate.py name --count 20000

A text must be refused, or translated to a module that spirv-val accepts. A binary must be refused,
or give the same words, and text, reflection and a comparison without a fault. Anything else, be it
an internal error, an abort or a hang, is a failure, and its input goes to fuzz-failures/. A seed
gives the same mutation for as long as the inputs stay the same.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from tests.mutation import campaigns, corpus  # noqa: E402


def parse_arguments():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("kind", choices=campaigns.KINDS)
    add("--start", type=int, default=0, help="the first seed")
    add("--count", type=int, default=1000, help="how many seeds")
    add("--target", action="append", choices=campaigns.TARGETS, help="repeatable; default: all")
    add("--inputs", type=Path, nargs="+", help="IR files or folders, in place of the project's")
    add("--failures", type=Path, default=ROOT / "fuzz-failures", help="where failing inputs go")
    return parser.parse_args()


def main():
    arguments = parse_arguments()
    samples = corpus.from_paths(arguments.inputs) if arguments.inputs else corpus.own()
    campaign = campaigns.KINDS[arguments.kind](samples, arguments.target or campaigns.TARGETS)
    seeds = range(arguments.start, arguments.start + arguments.count)
    totals = Counter()
    for seed, outcome in campaigns.contained(campaign, seeds):
        totals[outcome.kind] += 1
        if outcome.failed:
            arguments.failures.mkdir(exist_ok=True, parents=True)
            path = arguments.failures / f"{seed}.{outcome.kind}{campaign.suffix}"
            path.write_bytes(campaign.saved(seed))
            print(f"{path}: {' | '.join(outcome.detail.splitlines())[:400]}", flush=True)
    print(", ".join(f"{count} {kind}" for kind, count in totals.most_common()))
    return int(not campaigns.FAILURES.isdisjoint(totals))


if __name__ == "__main__":
    sys.exit(main())
