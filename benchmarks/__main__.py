"""`python -m benchmarks [NAME...]` runs the named benchmarks, or all. It fails if one misses."""

import argparse
import contextlib
import importlib
import os
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
NAMES = sorted(
    path.stem for path in HERE.glob("*.py") if "\ndef measure(" in path.read_text("utf-8")
)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(NAMES))
    chosen = parser.parse_args().names or NAMES
    if unknown := set(chosen) - set(NAMES):
        parser.error(f"no benchmark called {', '.join(sorted(unknown))}")
    # Child processes must time this checkout too, and leave the user's saves alone.
    os.environ["PYTHONPATH"] = str(HERE.parent)
    os.environ["RLPLAY_SAVES"] = "saves"
    missed = 0
    for name in chosen:
        module = importlib.import_module(f"benchmarks.{name}")
        print(f"\n{name}: {(module.__doc__ or '').splitlines()[0]}", flush=True)
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            for figure in module.measure():
                print(f"  {figure}", flush=True)
                missed += figure.missed
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
