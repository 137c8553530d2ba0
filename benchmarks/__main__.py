"""Run one benchmark: `python -m benchmarks NAME [ARGUMENTS]`. Without a name, list them."""

import ast
import subprocess
import sys
from pathlib import Path

#: Servers, peers and inputs that the benchmarks share.
PARTS = {"costs", "peers", "crawl_shop", "crawl_spider"}
PARTS |= {"features_baselines", "features_inputs", "features_ways"}

SCRIPTS = {
    path.stem: path
    for path in sorted(Path(__file__).parent.glob("[!_]*.py"))
    if path.stem not in PARTS
}


def main(name=None, *arguments):
    if name in SCRIPTS:
        # A process of its own, so that its time and memory are its own.
        return subprocess.call([sys.executable, SCRIPTS[name], *arguments])
    print(__doc__, end="\n\n")
    for known, path in SCRIPTS.items():
        summary = ast.get_docstring(ast.parse(path.read_text(encoding="utf-8")))
        print(f"  {known:14}{summary.splitlines()[0]}")
    return 0 if name in (None, "-h", "--help") else 2


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
