"""Time and memory of the command on large files, as many lines and as one.

    python benchmarks/large_files.py TEXT MODEL MEGABYTES...

TEXT is unmarked prose (plain or .bz2), and is repeated if it is too short.
"""

import bz2
import sys
import tempfile
from pathlib import Path

from processes import run_python


def main(text: str, model: str, *sizes: str) -> None:
    prose = bz2.decompress(Path(text).read_bytes()) if text.endswith(".bz2") else Path(text).read_bytes()
    print("| File | processor s per MB | peak MB |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in.txt")
        for megabytes in map(int, sizes):
            data = (prose * (1 + megabytes * 10**6 // len(prose)))[: megabytes * 10**6].rpartition(b" ")[0]
            for shape, content in (("many lines", data), ("one line", data.replace(b"\n", b" "))):
                source.write_bytes(content)
                usage = run_python("-m", "diacviz", "diacritize", source, "--model", model)
                cost = usage.processor_seconds / megabytes
                print(f"| {megabytes} MB, {shape} | {cost:.2f} | {usage.megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
