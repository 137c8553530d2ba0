"""What an input holds, told from its first bytes and, where they leave doubt, from its name."""

import re
from enum import Enum, auto

from specsift.sources.content import OFFICE_FILES, PLAIN_TEXT, is_mhtml, other_kind
from specsift.sources.streams import Stream, opens_as_warc

_JSON = re.compile(r'\{\s*["}]|\[\s*[{\]]')
_JSON_LD = re.compile(r'\[?\s*\{\s*"@(?:context|type|graph|id)"')
_JSON_ENDINGS = (".jsonl", ".ndjson", ".json")
# A parser's comment, or the ten columns of a sentence's first word.
_CONLLU = re.compile(
    r"# (?:newdoc|newpar|sent_id|generator = UDPipe|global\.columns)|"
    r"(?:#.*\n)*1(?:-\d+)?\t[^\t\n]+\t[^\t\n]+\t(?:[A-Z]{3,5}|X|_)(?:\t[^\t\n]+){2}\t[\d_]+"
    r"(?:\t[^\t\n]+){3}\n"
)
_TABLE_ENDINGS = (".csv", ".tsv")
# Three short headings on the first line: a table, though the cells below may hold markup.
_HEADINGS = re.compile(r"(?:[^<,;\t\r\n]{1,60}[,;\t]){2}[^<\r\n]*(?:[\r\n]|\Z)")
# A tar file's first header, or bzip2 or xz, which are taken to hold one.
_TAR = re.compile(rb".{257}ustar(?:\x0000|  \x00)|BZh[1-9]1AY&SY|\xfd7zXZ\x00", re.DOTALL)
_ZIP = re.compile(rb"PK\x03\x04|PK\x05\x06")
WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
# The name of a first member, which stands at byte 30, as Office and OpenDocument files have it.
_OFFICE_MEMBER = re.compile(
    rb".{30}(?:\[Content_Types\]\.xml|_rels/|docProps/|xl/|mimetype|Configurations2/|"
    rb"META-INF/manifest\.xml|(?:content|meta|settings|styles)\.xml)",
    re.DOTALL,
)
_XML_WORKBOOK = re.compile(
    r"(?:<[?!][^>]*>\s*)*+<(?:\w+:)?Workbook\s[^>]*urn:schemas-microsoft-com:office:spreadsheet"
)
_XML_ROOT = re.compile(
    r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^\[>]|\[.*?\])*+>)*+<(?:[\w.-]+:)?([\w.-]+)[\s/>]",
    re.DOTALL | re.IGNORECASE,
)
_FEED_ENDINGS = (".xml", ".yml", ".rss", ".atom")
# These need neither a declaration nor an ending to be told from a piece of a page.
_FEED_ROOTS = ("rss", "feed", "bmecat", "icecat-interface", "yml_catalog", "shop")
_PAGE_ROOT = re.compile(
    "html|head|body|meta|title|link|style|script|main|article|section|header|div|span|p|table|dl"
    "|[uo]l|h[1-6]|a|b|br|img|form|center|font"
)


class Format(Enum):
    """DOCUMENT is one page or PDF, or something to be refused as neither."""

    DOCUMENT = auto()
    RECORDS = auto()
    JSON_LD = auto()
    TABLES = auto()
    #: XML that is neither a page nor a workbook.
    FEED = auto()
    #: A page under a workbook's name.
    HTML_TABLES = auto()
    #: Parsed sentences, in CoNLL-U.
    TREES = auto()
    #: Text without markup, which may yet turn out to be a table.
    TEXT = auto()
    WARC = auto()
    ZIP = auto()
    TAR = auto()


ARCHIVES = (Format.WARC, Format.ZIP, Format.TAR)


def format_of(stream: Stream, downloaded: bool) -> Format:
    """The format. A server's JSON is more often an error than records, unless it is so named."""
    name = (
        (stream.name.partition("?")[0] if downloaded else stream.name).lower().removesuffix(".gz")
    )
    if opens_as_warc(stream.head):
        return Format.WARC
    if _TAR.match(stream.head):
        return Format.TAR
    if _ZIP.match(stream.head) and not _is_workbook(stream.head, name):
        return Format.ZIP
    if stream.head.startswith(OFFICE_FILES):
        return Format.TABLES
    opening = stream.opening
    if opens_as_xml_workbook(opening):
        return Format.TABLES
    if is_html_workbook(stream):
        return Format.HTML_TABLES
    if feed_root(opening, name):
        return Format.FEED
    if not opening or opening.startswith("<") or is_mhtml(stream.head):
        return Format.DOCUMENT
    if name.endswith(".conllu") or _CONLLU.match(opening):
        return Format.TREES
    if name.endswith(".jsonld") or _JSON_LD.match(opening):
        return Format.JSON_LD
    if name.endswith(_JSON_ENDINGS) or (_JSON.match(opening) and not downloaded):
        return Format.RECORDS
    head = stream.head if stream.encoding == "utf-8" else opening.encode()
    named_table = name.endswith(_TABLE_ENDINGS)
    kind = other_kind(head.replace(b"\0", b"") if named_table else head)  # databases pad with NUL
    if kind not in (None, PLAIN_TEXT):
        return Format.DOCUMENT
    if named_table:
        return Format.TABLES
    return Format.TEXT if kind or _HEADINGS.match(opening) else Format.DOCUMENT


def opens_as_xml_workbook(opening: str) -> bool:
    """Whether a text begins as an XML workbook of Excel 2003."""
    return bool(_XML_WORKBOOK.match(opening))


def feed_root(opening: str, name: str) -> str | None:
    """The first element's name without its prefix, if a text begins as XML that is no page."""
    if not (found := _XML_ROOT.match(opening)) or _PAGE_ROOT.fullmatch(root := found[1].lower()):
        return None
    is_named = name.lower().removesuffix(".gz").endswith(_FEED_ENDINGS)
    return found[1] if is_named or opening.startswith("<?xml") or root in _FEED_ROOTS else None


def named_as_workbook(name: str) -> bool:
    """Whether the ending of a path or an address, with its query or without, is a workbook's."""
    paths = (name, name.partition("?")[0])
    return any(path.lower().removesuffix(".gz").endswith(WORKBOOK_ENDINGS) for path in paths)


def is_html_workbook(stream: Stream) -> bool:
    """Whether the input is a page that is named so that a spreadsheet will open it."""
    is_page = stream.opening.startswith("<") or is_mhtml(stream.head)
    return is_page and named_as_workbook(stream.name)


def _is_workbook(head: bytes, name: str) -> bool:
    return name.endswith(WORKBOOK_ENDINGS) or bool(_OFFICE_MEMBER.match(head))
