"""Whether Thesis resolves to wheels on each platform and Python, so that nothing needs a compiler.

    python -m evals.reliability.platforms

There are two ways in. `uv run` in a clone locks once for every platform, and may so choose a
release that has no wheel for one of them. `uv tool install` resolves for its own platform alone.
It needs uv and the package index, and installs nothing. It fails if a cell is not as the docs say.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
# uv's name for each, and the release of macOS.
PLATFORMS = {
    "Linux, x86-64": ("x86_64-manylinux_2_28", ""),
    "Linux, Arm": ("aarch64-manylinux_2_28", ""),
    "Windows, x86-64": ("x86_64-pc-windows-msvc", ""),
    "macOS 14, Apple silicon": ("aarch64-apple-darwin", "14.0"),
    "macOS 13, Apple silicon": ("aarch64-apple-darwin", "13.0"),
    "macOS 13, Intel": ("x86_64-apple-darwin", "13.0"),
}
NO_ONNXRUNTIME = {("macOS 13, Apple silicon", "3.14"), ("macOS 13, Intel", "3.14")}


def uv(folder: Path, *arguments: str, macos: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        ["uv", *arguments, "--quiet", "--python", sys.executable],
        cwd=folder,
        env=os.environ | ({"MACOSX_DEPLOYMENT_TARGET": macos} if macos else {}),
        capture_output=True,
        encoding="utf-8",
    )


def obstacle(folder: Path, platform: str, python: str) -> str | None:
    """What uv says of the first way in that fails."""
    target, macos = PLATFORMS[platform]
    resolve = ("pip", "compile", "--python-platform", target, "--python-version", python)
    wheels = ("--only-binary", ":all:", "--no-deps")
    locked = uv(folder, *resolve, *wheels, "locked.txt", macos=macos)
    if locked.returncode:
        return f"uv run: {locked.stderr}"
    # Told to take only wheels, uv steps back to a release that has one. A user does not tell it,
    # so resolve as they would, and then ask for wheels of just those releases.
    alone = uv(folder, *resolve, "pyproject.toml", macos=macos)
    if not alone.returncode:
        (folder / "alone.txt").write_text(alone.stdout, encoding="utf-8")
        alone = uv(folder, *resolve, *wheels, "alone.txt", macos=macos)
    return f"uv tool install: {alone.stderr}" if alone.returncode else None


def survey(folder: Path) -> list[str]:
    """Prints the table, and returns the surprises in it."""
    shutil.copy(ROOT / "pyproject.toml", folder)  # Alone, since a clone's lock may be an old one.
    lock = uv(folder, "export", "--no-hashes", "--no-emit-project", "--output-file", "locked.txt")
    if lock.returncode:
        return [lock.stderr]
    surprises = []
    print(f"{'':24}", *(f"{python:>5}" for python in PYTHONS))
    for platform in PLATFORMS:
        found = {python: obstacle(folder, platform, python) for python in PYTHONS}
        print(f"{platform:24}", *(f"{'no' if why else 'yes':>5}" for why in found.values()))
        for python, why in found.items():
            if bool(why) != ((platform, python) in NO_ONNXRUNTIME):
                surprises.append(f"{platform}, Python {python}: {why or 'it now resolves.'}")
    return surprises


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sys.exit("\n".join(survey(Path(folder))) or None)


if __name__ == "__main__":
    main()
