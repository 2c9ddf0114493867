#!/usr/bin/env python3
"""Runs clang-tidy once on each source of a build, however often the build compiles it."""

import argparse
import json
import re
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import List, Tuple

CHECKOUT = Path(__file__).resolve().parent.parent


def flags_of(command: str, root: str) -> List[str]:
    """The compiler's flags, with the library headers taken from the root that was built in."""
    words = shlex.split(command)
    flags = words[1 : words.index("-o")]
    flags = [re.sub(r"^(-I)?(?=/usr/)", rf"\g<0>{root}", flag) for flag in flags]
    # GCC's build reports our own use of what is deprecated. Clang would report std::stable_sort's.
    return flags + ["-Wno-unknown-warning-option", "-Wno-error", "-Wno-deprecated-declarations"]


def lint(job: Tuple[str, List[str]]) -> bool:
    source, flags = job
    start = time.monotonic()
    tidy = ["clang-tidy-22", "--quiet", f"--config-file={CHECKOUT}/.clang-tidy"]
    command = [*tidy, source, "--", *flags]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    findings = result.stdout + result.stderr if result.returncode else ""
    print(f"{findings}clang-tidy {time.monotonic() - start:3.0f} s  {source}", flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs="+", type=Path, help="folders with compile_commands.json")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--only", default="", help="a pattern for the sources' relative paths")
    parser.add_argument("--root", default="", help="the root that the builds were configured in")
    arguments = parser.parse_args()

    sources = {}
    for build in arguments.builds:
        for entry in json.loads((build / "compile_commands.json").read_text()):
            path = Path(entry["file"]).resolve()
            # Unity builds keep their source in the build folder, under the same relative path.
            base = build.resolve() if path.is_relative_to(build.resolve()) else CHECKOUT
            if path.is_relative_to(base) and re.search(arguments.only, str(path.relative_to(base))):
                sources[str(path)] = flags_of(entry["command"], arguments.root)
    if not sources:
        sys.exit("There is no source to lint.")
    with ThreadPoolExecutor(arguments.jobs) as pool:
        return 0 if all(list(pool.map(lint, sources.items()))) else 1


if __name__ == "__main__":
    sys.exit(main())
