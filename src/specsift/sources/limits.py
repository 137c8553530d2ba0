"""How large an input may be, wherever it comes from."""

from specsift.errors import InputError

# Product pages run to 2 MB; this leaves room for one saved with its images inlined.
MAX_BYTES = 32 * 2**20
# The tree takes about 200 bytes a tag, and a heavy shop page has some 20,000.
MAX_TAGS = 1_000_000
# One JSON record, or one line of a CSV file. A product with a thousand specs takes 300 kB.
MAX_RECORD_CHARS = 16 * 2**20
# A workbook is read whole, unlike CSV. These two keep it within about a gigabyte of memory.
MAX_WORKBOOK_BYTES = 512 * 2**20
MAX_SHEET_CELLS = 20_000_000


def too_large(source: str) -> InputError:
    """The error for an input that holds, or unpacks to, more than `MAX_BYTES`."""
    cause = f"it holds more than {MAX_BYTES >> 20} MB; check that it is a single web page"
    return InputError(source, "too_large", cause)
