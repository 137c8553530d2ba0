"""The workbench in the browser, and its API: parse, call, show."""
