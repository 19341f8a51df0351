"""Fetches the outside programs that the tests use as oracles, from conda-forge.

`python scripts/toolchain.py` installs whatever is missing, with py-rattler, so conda is not
needed. Everything goes under `$LLSPV_TOOLS`, by default `llspv/tools` in the user's cache folder,
and is shared between checkouts.
"""

import asyncio
import hashlib
import os
import shutil
import sys
from pathlib import Path

CHANNEL = "conda-forge"

# One prefix a row, as their pins conflict: llvm-spirv-19, which PoCL also uses, wants an older
# spirv-tools, and spirv-tools wants other headers than those the grammar tables come from.
PREFIXES = {
    "spirv": ["spirv-tools 2026.4.*"],
    "headers": ["spirv-headers 1.4.350.0.*"],
    "llvm": ["llvm-spirv-19", "llvm-tools-19", "clang-19"],
    "pocl": ["pocl-cpu 7.1.*", "binutils"],  # PoCL runs `ld` on every kernel
    "vulkan": ["mesa-lavapipe 26.2.*", "libvulkan-loader"],
}


def home() -> Path:
    if chosen := os.environ.get("LLSPV_TOOLS"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "llspv" / "tools"


def prefix(name: str) -> Path:
    """Named after its packages too, so that a changed pin gets a fresh install."""
    digest = hashlib.sha256("\n".join(PREFIXES[name]).encode()).hexdigest()
    return home() / f"{name}-{digest[:8]}"


def is_installed(name: str) -> bool:
    return (prefix(name) / "ready").exists()


async def _fetch(name: str) -> None:
    import rattler

    gateway = rattler.Gateway(cache_dir=home() / "index")
    records = await rattler.solve(
        [CHANNEL],
        PREFIXES[name],
        gateway=gateway,
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix(name), cache_dir=home() / "packages", show_progress=False)


def install() -> None:
    import fcntl

    home().mkdir(parents=True, exist_ok=True)
    with (home() / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for name, packages in PREFIXES.items():
            if is_installed(name):
                continue
            print(f"fetching {', '.join(packages)} into {prefix(name)}", file=sys.stderr)
            # Packages bake their path in, so a prefix cannot be built aside and then renamed.
            # The marker is written last, and a prefix without it is thrown away.
            shutil.rmtree(prefix(name), ignore_errors=True)
            asyncio.run(_fetch(name))
            (prefix(name) / "ready").touch()


if __name__ == "__main__":
    install()
