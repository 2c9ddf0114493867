#!/usr/bin/env python3
"""Checks a rule on compiled GPU code: PTX (.ptx), or AMD assembly (.s) and its LLVM IR (.ll)."""

import argparse
import re
import sys
from pathlib import Path
from typing import Callable, Dict, Iterator

# Finds what is wrong with one function, given its file's suffix and its text.
Rule = Callable[[str, str], Iterator[str]]

FUNCTION = {
    ".ptx": r"^(?:\.\w+\s+)*\.(?:entry|func)\s+(?:\([^)]*\)\s*)?([\w$]+)[^;{]*\{(.*?)^\}",
    ".s": r"^\s*\.type\s+([\w.$]+),@function$(.*?)^\.Lfunc_end",
    ".ll": r"^define [^@]*@([\w.$]+)(.*?)^\}",
}

# ptxas may fuse any product or sum that names no rounding mode.
FUSED = {
    ".ptx": r"\b(?:fma|mad)\.[\w.]*f(?:32|64)|\s(?:mul|add|sub)(?:\.ftz|\.sat)*\.f(?:32|64)",
    ".s": r"\bv_\w*(?:fma|mad|mac)\w*_f64",
    ".ll": r"@llvm\.(?:fma|fmuladd)\.|\bf(?:mul|add|sub) (?:\w+ )*(?:contract|fast|reassoc)\b",
}
AMD_FUSED_FLOAT = r"\bv_\w*(?:fma|mad|mac)\w*_f32"
# AMD's compiler builds these two from fused operations, and rounds them correctly.
AMD_QUOTIENT_OR_ROOT = r"^_ZN11reprosparse4impl(?:6divideEdd|11square_rootEd)$"

FLOAT_ATOMIC = {
    ".ptx": r"\b(?:atom|red)\.[\w.:]*f(?:16|32|64)",
    ".s": r"\b(?:\w+_atomic|ds)_\w*_b?f(?:16|32|64)",
    ".ll": r"\batomicrmw (?:volatile )?f\w+|@llvm\.amdgcn\.[\w.]*\bf(?:add|min|max)\b",
}

FLOAT_PRODUCT = {
    ".ptx": r"\bmul\.rn\.f(?:32|64)",
    ".s": r"\bv_\w*mul_f(?:32|64)",
    ".ll": r"\bfmul\b",
}


def found(pattern: str, text: str, what: str) -> Iterator[str]:
    match = re.search(pattern, text)
    if match:
        yield f"{what} '{match.group().strip()}'"


def no_fusion(suffix: str, text: str) -> Iterator[str]:
    yield from found(FUSED[suffix], text, "fused or fusable")
    # AMD divides integers by a float reciprocal and multiply-adds. The IR covers such functions.
    if suffix == ".s" and "v_rcp_" not in text:
        yield from found(AMD_FUSED_FLOAT, text, "fused or fusable")


def no_float_atomic(suffix: str, text: str) -> Iterator[str]:
    yield from found(FLOAT_ATOMIC[suffix], text, "floating-point atomic")


def warp_sync(_suffix: str, text: str) -> Iterator[str]:
    if "bar.warp.sync" not in text:
        yield "no bar.warp.sync"


def own_mask(_suffix: str, text: str) -> Iterator[str]:
    yield from found(r"bar\.warp\.sync\s+(?:-1|0x[fF]{8}|4294967295)", text, "whole-warp mask")


def lockstep_sync(suffix: str, text: str) -> Iterator[str]:
    yield from found(r"\bs[._]barrier\w*", text, "workgroup barrier")
    if suffix == ".ll" and not ("wave.barrier" in text and 'fence syncscope("wavefront' in text):
        yield "no wavefront fence and wave barrier"


RULES: Dict[str, Rule] = {
    "no-fusion": no_fusion,
    "no-float-atomic": no_float_atomic,
    "warp-sync": warp_sync,
    "own-mask": own_mask,
    "lockstep-sync": lockstep_sync,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rule", choices=RULES)
    parser.add_argument("names", help="check the functions whose mangled names match this pattern")
    parser.add_argument("files", nargs="+", type=Path)
    arguments = parser.parse_args()

    problems = []
    checked = multiplying = 0
    for path in arguments.files:
        functions = re.findall(FUNCTION[path.suffix], path.read_text(), re.MULTILINE | re.DOTALL)
        for name, text in functions:
            may_fuse = path.suffix != ".ptx" and re.search(AMD_QUOTIENT_OR_ROOT, name)
            if re.search(arguments.names, name) and not (may_fuse and arguments.rule == "no-fusion"):
                checked += 1
                multiplying += bool(re.search(FLOAT_PRODUCT[path.suffix], text))
                faults = RULES[arguments.rule](path.suffix, text)
                problems += [f"{path.name}: {fault} in {name}" for fault in faults]
    if not checked:
        problems.append(f"no function matches '{arguments.names}'")
    elif arguments.rule == "no-fusion" and not multiplying:
        problems.append("no function multiplies, so this is not the kernels' code")
    print("\n".join(problems) or f"  {arguments.rule}: holds in {checked} functions")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
