"""Advice that was worded for the command, in the workbench's own terms."""

import re

# The options that the workbench has as fields.
_FIELDS = (
    (r"(?:add|give|name it with) --site|name the maker's site with --site", "give its site"),
    (r"give another --site", "give another site"),
    (r"add --(?:dates|decimal) \S+ or --\w+ (?:\w+|[.,])", "choose which among the job's options"),
    (r"add --(market|product|currency|unit|date)\b", r"state the \1 among the job's options"),
    (r"name its encoding with --encoding", "choose its encoding"),
    (r"extract it with --db, or add --find", "add its document, or let makers' sites be searched"),
    (r"name the documents to read or a --db", "add documents or use the catalogue"),
    (r"raise --max-pages", "give an address closer to the page"),
    (r" or --template", ""),
    (r"with --mapping", "in the mapping under Publish"),
    (r"with --columns", "with the command specsift export --columns"),
    (r"run the same command later to go on", "resume the job later"),
)
# Those that whoever starts the server gives.
_OF_SERVER = re.compile(r"(?<![\w/-])(?<!serve )--(?:render|timeout|delay|allow-host|proxy)\b")


def in_workbench_terms(message: str) -> str:
    """The message with no option that the workbench lacks."""
    if "--" in message or "command" in message:
        for pattern, wording in _FIELDS:
            message = re.sub(pattern, wording, message)
    return _OF_SERVER.sub(r"the server's option \g<0>", message)
