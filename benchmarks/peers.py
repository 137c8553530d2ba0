"""The usual way without specsift: extruct for the markup, `pandas.read_html` for the tables.

Run as a script, it prints one JSON line for each page named.
"""

import gzip
import io
import json
import sys
from pathlib import Path

import extruct
import pandas
from w3lib.encoding import html_to_unicode


def read(path: str) -> dict[str, object]:
    """A page's markup, and the rows of its two-column tables."""
    content = Path(path).read_bytes()
    _, html = html_to_unicode(None, gzip.decompress(content) if path.endswith(".gz") else content)
    syntaxes = ["json-ld", "microdata", "opengraph"]
    markup = extruct.extract(html.encode(), syntaxes=syntaxes, errors="ignore")
    try:
        tables = pandas.read_html(io.StringIO(html), flavor="lxml", displayed_only=False)
    except (ValueError, IndexError, SyntaxError):  # no tables, or none that it can read
        tables = []
    pairs = [table.values.tolist() for table in tables if len(table.columns) == 2]
    return {"source": path, "markup": markup, "tables": pairs}


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        print(json.dumps(read(argument), default=str))
