"""Filling an XLSX file in place (ECMA-376).

Libraries that load and save a workbook drop what they do not know, such as shapes, drop-downs from
other sheets and formulas' results. Here every part is copied byte for byte, and only the new cells,
their notes and one more sheet are put in.
"""
