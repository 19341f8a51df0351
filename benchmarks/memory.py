"""Measures how a long-lived host's memory grows with the translations that it makes.

    python benchmarks/memory.py [--calls N] [--same] [PATH...]

Each path runs in a process of its own, and the figure is the growth of its resident set between
the first tenth of the calls and the last call. Every input differs from all earlier ones in a name,
an array type and a signature, so that whatever llspv interns or caches is given the chance to grow.
It reads /proc, so it needs Linux.
"""

import argparse
import mmap
import multiprocessing
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

import llspv  # noqa: E402
from tests.support.cases import read_case  # noqa: E402

SAXPY, NUMBA = ROOT / "test_inputs" / "saxpy.ll", ROOT / "test_inputs" / "host" / "saxpy-item.ll"
PATHS = {
    "opencl": (SAXPY, "opencl"),
    "vulkan": (SAXPY, "vulkan"),
    "numba-opencl": (NUMBA, "opencl"),
    "numba-vulkan": (NUMBA, "vulkan"),
}
HELPER = """
define void @_Z{length}{name}i(i32 %i, [{number} x i8] addrspace(1)* %unused) "seen"="{number}" {{
  %slot = alloca [{number} x i32]
  %at = getelementptr [{number} x i32], ptr %slot, i32 0, i32 %i
  store volatile i32 {number}, ptr %at
  ret void
}}
"""


def varied(text, number):
    """`text`, whose first function now calls a new one before it returns."""
    name = f"helper{number}"
    call = f"  call void @_Z{len(name)}{name}i(i32 0, ptr addrspace(1) null)\n  ret "
    return text.replace("  ret ", call, 1) + HELPER.format(
        length=len(name), name=name, number=number
    )


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 1e6


def measure(name, calls, is_varied):
    path, target = PATHS[name]
    text, options = path.read_text(), getattr(read_case(path, target), "options", {})
    for number in range(1, calls + 1):
        llspv.to_spirv(varied(text, number) if is_varied else text, target=target, **options)
        if number == calls // 10:
            early = resident_megabytes()
    late = resident_megabytes()
    inputs = "different inputs" if is_varied else "one input"
    print(
        f"{name}, {inputs}: {early:.1f} MB, then {late:.1f} MB: {late - early:+.1f} MB", flush=True
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("paths", nargs="*", metavar="PATH", help=f"of {', '.join(PATHS)}")
    parser.add_argument("--calls", type=int, default=10_000)
    parser.add_argument("--same", action="store_true", help="translate one input again and again")
    arguments = parser.parse_args()
    for name in arguments.paths or PATHS:
        request = name, arguments.calls, not arguments.same
        process = multiprocessing.Process(target=measure, args=request)
        process.start()
        process.join()


if __name__ == "__main__":
    main()
