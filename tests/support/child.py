"""Runs Python in a child process under caps on memory and time, for what could abort or hang."""

import os
import resource
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).parents[2]


def start(*arguments, megabytes=2048, seconds=60, env=None, **popen):
    """Starts `python ARGUMENTS` in a process group of its own, with pipes unless told otherwise.

    `seconds` is processor time, which a busy machine does not stretch. `megabytes` is address
    space, of which importing llvmlite takes some 250.
    """
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    # Each thread's malloc arena would reserve 64 MB of the address space.
    environment = os.environ | {"PYTHONPATH": path, "MALLOC_ARENA_MAX": "1"} | (env or {})
    caps = f"ulimit -c 0; ulimit -t {seconds}; ulimit -v {_lowered(megabytes) << 10}"
    line = ["sh", "-c", f'{caps}; exec "$@"', "sh", sys.executable, *map(str, arguments)]
    popen = {"cwd": ROOT, "preexec_fn": _heed_interrupts} | pipes | popen
    return subprocess.Popen(line, env=environment, start_new_session=True, **popen)


def _heed_interrupts():
    """A shell starts background jobs with SIGINT ignored, and their children inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def _lowered(megabytes):
    ceiling = resource.getrlimit(resource.RLIMIT_AS)[1]
    return megabytes if ceiling == resource.RLIM_INFINITY else min(megabytes, ceiling >> 20)


def finish(process, input=b"", seconds=120):
    """Waits for what `start` began, and ends its whole group if that takes too long."""
    with process:
        try:
            stdout, stderr = process.communicate(input if process.stdin else None, seconds)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def run(*arguments, input=b"", seconds=60, **options):
    """`start`, then `finish`. The output is bytes, and the status is the caller's to check."""
    data = input.encode("utf-8", "surrogateescape") if isinstance(input, str) else input
    return finish(start(*arguments, seconds=seconds, **options), data, 120 + 4 * seconds)


def python(code, *arguments, **options):
    """What `code` prints. It must end well and leave nothing on standard error."""
    done = run("-c", code, *arguments, **options)
    said = done.stderr.decode(errors="replace")[-3000:]
    assert (done.returncode, said) == (0, ""), f"exit status {done.returncode}\n{said}"
    return done.stdout.decode()


def command(*arguments, **options):
    """`run` for the `llspv` command."""
    return run("-m", "llspv", *arguments, **options)
