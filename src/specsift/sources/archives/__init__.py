"""WARC, ZIP and tar files to the pages in them. Nothing is ever unpacked to disk."""
