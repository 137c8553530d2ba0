"""Price reports in prose to price rows, by the rules of the pack `prose-prices`."""

from specsift.readers.prices.reports.documents import MAX_TEXT, page_report, text_report
from specsift.readers.prices.reports.reader import ReportReader

__all__ = ["MAX_TEXT", "ReportReader", "page_report", "text_report"]
