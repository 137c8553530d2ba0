"""How large an input may be, wherever it comes from."""

from specsift.errors import InputError

# Product pages run to 2 MB; this leaves room for one saved with its images inlined.
MAX_BYTES = 32 * 2**20
# The limit of the sitemap protocol, on a file as it is when unpacked.
MAX_SITEMAP_BYTES = 50 * 2**20
# The tree takes about 200 bytes a tag, and a heavy shop page has some 20,000.
MAX_TAGS = 1_000_000
# One JSON record, or one line of a CSV file. A product with a thousand specs takes 300 kB.
MAX_RECORD_CHARS = 16 * 2**20
# Above the products of a feed, which stand three or four deep.
MAX_FEED_DEPTH = 100
# A workbook is read whole, unlike CSV. These two keep it within about a gigabyte of memory.
MAX_WORKBOOK_BYTES = 512 * 2**20
MAX_SHEET_CELLS = 20_000_000
# A ZIP file's index is at its end, so one from a pipe or from another archive is held in memory.
MAX_HELD_ZIP_BYTES = 512 * 2**20
# A WARC in a ZIP file in a tar file. Nobody packs deeper, but an archive can hold itself.
MAX_NESTED_ARCHIVES = 3
# An archive may unpack to this much, and to so many times its size on top. Pages pack 5 to 1, and
# one site's together 100 to 1.
FREE_UNPACKED_BYTES = 512 * 2**20
MAX_PACKING_RATIO = 300


def too_large(source: str, limit: int = MAX_BYTES) -> InputError:
    """The error for an input that holds, or unpacks to, more than `limit` bytes."""
    kind = "web page or sitemap" if limit == MAX_SITEMAP_BYTES else "web page"
    cause = f"it holds more than {limit >> 20} MB; check that it is a single {kind}"
    return InputError(source, "too_large", cause)
