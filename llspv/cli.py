"""The `llspv` command."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import cast

from . import __version__
from .errors import Error, as_error
from .files import same_file, write_output
from .options import VERSIONS, Options, Settings
from .targets import TARGETS


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "llspv", description="Translate LLVM IR to SPIR-V.", allow_abbrev=False
    )
    add = parser.add_argument
    add("input", nargs="?", default="-", help="LLVM IR text or bitcode; - is standard input")
    add("-o", dest="output", metavar="FILE", help="- is standard output (default: INPUT as .spv)")
    add("--print-after", metavar="STAGE", help="print the IR on stderr after a stage, or 'all'")
    add("--version", action="version", version=f"llspv {__version__}")
    add_translation_flags(parser)
    return parser


def add_translation_flags(parser: argparse.ArgumentParser) -> None:
    """Each flag's `dest` is the library's keyword for it."""
    add = parser.add_argument_group("translation", argument_default=argparse.SUPPRESS).add_argument
    add("--target", choices=TARGETS, help="default: opencl")
    add("--spirv-max-version", dest="max_version", choices=VERSIONS, help="default: 1.6")


def translation_options(arguments: argparse.Namespace) -> Options:
    given = {key: value for key, value in vars(arguments).items() if key in Options.__annotations__}
    return cast(Options, given)


def _output_name(input: str, suffix: str) -> str:
    return "-" if input == "-" else os.path.splitext(input)[0] + suffix


def _run(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> None:
    output = arguments.output or _output_name(arguments.input, ".spv")
    if same_file(arguments.input, output):
        parser.error(
            f"the output would overwrite the input {arguments.input}; name another with -o"
        )
    if arguments.input == "-" and sys.stdin.isatty():
        parser.error("name an input file, or pipe IR to standard input")
    if output == "-" and sys.stdout.isatty():
        parser.error("the binary would go to a terminal; name a file with -o")
    try:
        settings = Settings(translation_options(arguments))
    except ValueError as error:
        parser.error(str(error))

    from . import pipeline  # with llvmlite, most of the run's time

    stages = ["all", *pipeline.stage_names()]
    if arguments.print_after not in (None, *stages):
        parser.error(f"--print-after must be one of {', '.join(stages)}")
    source = sys.stdin.buffer.read() if arguments.input == "-" else Path(arguments.input)
    observer = (
        pipeline.printer(arguments.print_after, sys.stderr) if arguments.print_after else None
    )
    write_output(output, pipeline.run(source, settings, observer).to_bytes())


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status: 0 done, 1 refused or failed, 2 wrong usage, 70 a fault in llspv."""
    parser = _parser()
    try:
        _run(parser, parser.parse_args(argv))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit
        return 141
    except KeyboardInterrupt:
        return 130
    except OSError as fault:
        print(f"llspv: error: {fault.filename or 'output'}: {fault.strerror}", file=sys.stderr)
        return 1
    except Exception as fault:
        error = as_error(fault)
        internal = type(error) is Error
        print(f"llspv: {'' if internal else 'error: '}{error}", file=sys.stderr)
        return 70 if internal else 1
    return 0
