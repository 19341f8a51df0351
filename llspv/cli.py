"""The `llspv` command."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from . import __version__
from .errors import Error, as_error
from .files import same_file, write_output
from .flags import SWITCH, Parser
from .flags import add_translation_flags as add_translation_flags
from .flags import translation_options as translation_options
from .libspirv import SPIRVModule
from .options import Settings


def _parser() -> argparse.ArgumentParser:
    parser = Parser("llspv", description="Translate LLVM IR to SPIR-V.", allow_abbrev=False)
    add = parser.add_argument
    add("input", nargs="?", default="-", help="LLVM IR text or bitcode; - is standard input")
    add("-o", dest="output", metavar="FILE", help="- is standard output (default: INPUT as .spv)")
    add_form = parser.add_mutually_exclusive_group().add_argument
    add_form(
        "-S",
        "--spirv-tools-dis",
        dest="assembly",
        action="store_true",
        help="write assembly, by default to standard output; the input may be SPIR-V",
    )
    add_form(
        "--spirv-text",
        **SWITCH,
        help="write llvm-spirv's text form, by default to INPUT as .spt; the input may be SPIR-V",
    )
    add("--reflect", metavar="FILE", help="describe the kernels and the module as JSON")
    add("--print-after", metavar="STAGE", help="print the IR on stderr after a stage, or 'all'")
    add("--version", action="version", version=f"llspv {__version__}")
    add_translation_flags(parser)
    return parser


def _output_name(input: str, suffix: str) -> str:
    return "-" if input == "-" else os.path.splitext(input)[0] + suffix


def _run(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> None:
    as_text = arguments.assembly or arguments.spirv_text
    default = _output_name(arguments.input, ".spt" if arguments.spirv_text else ".spv")
    output = arguments.output or ("-" if arguments.assembly else default)
    if any(same_file(arguments.input, name) for name in (output, arguments.reflect or "-")):
        parser.error(f"the output would overwrite the input {arguments.input}; name another file")
    if arguments.reflect == output:
        parser.error("--reflect needs a file of its own")
    if arguments.input == "-" and sys.stdin.isatty():
        parser.error("name an input file, or pipe IR to standard input")
    if output == "-" and sys.stdout.isatty() and not as_text:
        parser.error("the binary would go to a terminal; name a file with -o")
    try:
        settings = Settings(translation_options(arguments))
    except ValueError as error:
        parser.error(str(error))
    source = sys.stdin.buffer.read() if arguments.input == "-" else Path(arguments.input)
    if as_text:
        from .libspirv.decoder import is_spirv, read_spirv

        data = source if isinstance(source, bytes) else source.read_bytes()
        if is_spirv(data) or arguments.input.endswith(".spv"):
            _write(read_spirv(data), output, arguments)
            return
        if not os.path.isfile(arguments.input):  # a pipe can be read only once
            source = data

    from . import pipeline  # with llvmlite, most of the run's time

    stages = ["all", *pipeline.stage_names()]
    if arguments.print_after not in (None, *stages):
        parser.error(f"--print-after must be one of {', '.join(stages)}")
    observer = (
        pipeline.printer(arguments.print_after, sys.stderr) if arguments.print_after else None
    )
    _write(pipeline.run(source, settings, observer), output, arguments)


def _write(module: SPIRVModule, output: str, arguments: argparse.Namespace) -> None:
    if arguments.assembly:
        from .writer.terminal import wants_color

        data = module.to_text(color=output == "-" and wants_color(sys.stdout)).encode()
    else:
        data = module.to_spirv_text().encode() if arguments.spirv_text else module.to_bytes()
    if arguments.reflect:
        from .reflection import reflection_json

        write_output(arguments.reflect, reflection_json(module).encode())
    write_output(output, data)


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
