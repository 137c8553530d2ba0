"""Files to download. Each is written whole first, so that an error is never half a file."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import BinaryIO, cast
from urllib.parse import quote

from fastapi.responses import StreamingResponse

from specsift.publish.formats import FORMATS
from specsift.web.advice import in_workbench_terms

FORMAT_NAMES = {
    "xlsx": "Excel workbook",
    "csv": "CSV",
    "json": "JSON",
    "jsonl": "JSON Lines",
    "parquet": "Parquet",
    "markdown": "Markdown",
    "html": "HTML page",
    "table": "Plain text",
    "turtle": "Ontology in Turtle",
    "rdfxml": "Ontology in RDF/XML",
    "ntriples": "Ontology in N-Triples",
    "ontology-jsonld": "Ontology in JSON-LD",
    "mapping": "Mapping file",
    "jsonld": "JSON-LD",
    "jsonld-script": "JSON-LD scripts",
    "microdata": "Microdata",
    "rdfa": "RDFa",
    "merchant-tsv": "Google Merchant, TSV",
    "merchant-xml": "Google Merchant, XML",
    "shopify": "Shopify",
    "woocommerce": "WooCommerce",
    "akeneo": "Akeneo products",
    "akeneo-attributes": "Akeneo attributes",
}
# For the formats that no ending implies.
_ENDINGS = {
    "ontology-jsonld": ".jsonld",
    "mapping": "-mapping.txt",
    "jsonld-script": "-jsonld.html",
    "microdata": "-microdata.html",
    "rdfa": "-rdfa.html",
    "merchant-tsv": "-merchant.tsv",
    "merchant-xml": "-merchant.xml",
    "shopify": "-shopify.csv",
    "woocommerce": "-woocommerce.csv",
    "akeneo": "-akeneo.csv",
    "akeneo-attributes": "-akeneo-attributes.csv",
}
_CHUNK = 2**18
# A page cannot see the answer to a download, but it sees a cookie. Browsers keep one of up to 4 kB.
_NOTES, _NOTES_SECONDS, _NOTES_BYTES = "specsift-notes", 120, 3500


def download(stem: str, form: str, write: Callable[[BinaryIO], object]) -> StreamingResponse:
    """What `write` puts into a file, under a name that fits its format. `write` checks `form`.

    A list of notes that it gives, as on the fields that a feed lacks, is shown by the page.
    """
    with ExitStack() as stack:
        file = cast(BinaryIO, stack.enter_context(tempfile.TemporaryFile()))
        notes = write(file)
        size = file.seek(0, 2)
        file.seek(0)
        stack.pop_all()

    def chunks() -> Iterator[bytes]:
        with file:
            yield from iter(lambda: file.read(_CHUNK), b"")

    ending = next(iter(FORMATS[form].endings), None) or _ENDINGS.get(form, f".{form}")
    headers = {
        "Content-Disposition": f'attachment; filename="{stem}{ending}"',
        "Content-Length": str(size),
    }
    response = StreamingResponse(chunks(), headers=headers, media_type="application/octet-stream")
    if isinstance(notes, list) and notes:
        response.set_cookie(_NOTES, _packed(notes), _NOTES_SECONDS, samesite="strict")
    return response


def _packed(notes: list[str]) -> str:
    text = "\n".join(map(in_workbench_terms, notes))
    while len(packed := quote(text, safe="", errors="replace")) > _NOTES_BYTES:
        text = f"{text[: len(text) * 9 // 10]}…"
    return packed
