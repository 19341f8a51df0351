"""Has llvmlite parse, upgrade, link and verify the input, and reads its one printout.

llvmlite's objects cannot tell predicates, alignment, flags or metadata, and walking them costs
some twenty times more than printing. Everything here runs in a context of its own, since the
global one renames types on a second parse and never shrinks.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from ctypes import c_char_p
from functools import partial
from typing import Any, Final

import llvmlite.binding as llvm
from llvmlite.binding import ffi

from ..errors import InvalidIRError
from .guards import check_text
from .module import Module
from .reader import read_module
from .stack import with_enough_stack

_LOCK: Final = ffi.lib._lock._lock  # llvmlite's own, reentrant; it holds it in every call
if hasattr(os, "register_at_fork"):  # a child would inherit it locked by a thread that is gone
    os.register_at_fork(
        before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_LOCK._at_fork_reinit
    )

_KERNEL_ELSEWHERE: Final = re.compile(
    r"spir_kernel(?<!define spir_kernel)(?<!define dso_local spir_kernel)"
)
_KERNEL_CALL: Final = re.compile(r'"[^"]*"|(\bcall (?:[a-z]+ )*?)spir_kernel\b')
# CLK_NULL_EVENT and CLK_NULL_RESERVE_ID, which clang writes as casts that LLVM does not have.
_NULL_HANDLE: Final = r'bitcast \(i(?:32|64) -1 to target\("spirv\.(?:DeviceEvent|ReserveId)"\)\)'


def load(inputs: list[tuple[str | bytes, str]]) -> Module:
    """Link what `source.gather` found: text or bitcode, each with a name for messages."""
    contents = [data for data, _ in inputs]
    return read_module(with_enough_stack(contents, partial(_linked_printout, inputs)))


def _linked_printout(inputs: list[tuple[str | bytes, str]]) -> str:
    # Closing a context before its modules, as the cycle collector might, ends the process.
    context, opened = llvm.create_context(), list[Any]()
    try:
        modules = [_parse(data, name, context, opened) for data, name in inputs]
        for other, (_, name) in zip(modules[1:], inputs[1:], strict=True):
            with _reported(f"cannot link {name}"):
                _link(modules[0], other)
        return printout(modules[0])
    finally:
        for module in opened:
            module.close()
        context.close()


def printout(module: Any) -> str:
    """Like `str(module)`, which fails on names that are not UTF-8."""
    with ffi.OutputString() as text:
        ffi.lib.LLVMPY_PrintModuleToString(module, text)
        return str(text.bytes.decode("utf-8", "surrogateescape"))


def _parse(data: str | bytes, name: str, context: Any, opened: list[Any]) -> Any:
    if isinstance(data, bytes):
        with _reported(f"{name} is not bitcode that LLVM {_llvm_major()} reads"), _unverified():
            module = llvm.parse_bitcode(data, context)
    else:
        if "type opaque" in data and ("opencl." in data or "spirv." in data):
            from .handles import respell_typed_pointers

            # Code that treats a handle as a pointer is left to `dialects.opaque_types`.
            with suppress(InvalidIRError):
                if (respelt := respell_typed_pointers(data)) != data:
                    return _parse(respelt, name, context, opened)
        module = _parse_text(_upgraded(data), name, context)
    opened.append(module)
    try:
        with _reported(f"{name} is not valid LLVM IR"):
            module.verify()
    except InvalidIRError as error:
        if isinstance(data, bytes) and "calling convention does not permit calls" in error.message:
            return _parse(printout(module), name, context, opened)
        raise
    return module


def _upgraded(text: str) -> str:
    """Respell what clang 15 to 19 write and LLVM 22 rejects."""
    text = text.replace("DW_CC_LLVM_OpenCLKernel", "DW_CC_LLVM_DeviceKernel")
    if ' to target("spirv.' in text:
        text = re.sub(_NULL_HANDLE, "zeroinitializer", text)
    if _KERNEL_ELSEWHERE.search(text):
        text = _KERNEL_CALL.sub(
            lambda found: f"{found[1]}spir_func" if found[1] else found[0], text
        )
    return text


def _parse_text(text: str, name: str, context: Any) -> Any:
    """Like `llvm.parse_assembly`, which takes and reports only UTF-8."""
    try:
        data = text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError as error:
        raise InvalidIRError(f"{name} is not text: {error.reason}") from None
    check_text(text, data)
    guard = _unverified() if "Debug Info Version" in text else nullcontext()
    with ffi.OutputString() as message, guard:
        handle = ffi.lib.LLVMPY_ParseAssembly(context, c_char_p(data), message)
        if not message:
            return llvm.ModuleRef(handle, context)
        lines = message.bytes.decode("utf-8", "replace").rstrip().split("\n")
    lines[0] = name + lines[0].removeprefix("<string>").replace(" error:", "", 1)
    if "\n" not in text.strip() and text.strip().endswith((".ll", ".bc")):
        lines.append("A str is IR text. To name a file, pass a pathlib.Path.")
    raise InvalidIRError("\n".join(line[:400] for line in lines))


@contextmanager
def _unverified() -> Iterator[None]:
    """Stop the parser from verifying a module with debug info, which aborts if it is invalid.

    The option is process-wide, so other users of llvmlite wait until it is restored.
    """
    with _LOCK:
        llvm.set_option("llspv", "-disable-auto-upgrade-debug-info=true")
        try:
            yield
        finally:
            llvm.set_option("llspv", "-disable-auto-upgrade-debug-info=false")


def _link(module: Any, other: Any) -> None:
    # LLVM would warn on stderr of any difference. The first module's settings hold either way.
    other.triple = module.triple
    if not module.data_layout or not other.data_layout:
        module.data_layout = other.data_layout = module.data_layout or other.data_layout
    module.link_in(other)


@contextmanager
def _reported(what: str) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        reason = str(error).removeprefix("LLVM bitcode parsing error\n")
        raise InvalidIRError(f"{what}: {reason.strip()[:2000]}") from None
    except UnicodeDecodeError as error:  # the message quotes a name that is not UTF-8
        reason = bytes(error.object).decode("utf-8", "replace")
        raise InvalidIRError(f"{what}: {reason.strip()[:2000]}") from None


def _llvm_major() -> int:
    return int(llvm.llvm_version_info[0])
