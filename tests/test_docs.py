"""The manual's examples run, and it covers every command, code, field and package."""

import contextlib
import dataclasses
import doctest
import json
import os
import pty
import re
import runpy
import subprocess
import sys
import typing
from pathlib import Path

import jsonschema
import pytest
from markdown.extensions.toc import slugify

import specsift
from specsift.errors import ErrorCode

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
MANUAL = sorted(path.relative_to(ROOT).as_posix() for path in DOCS.rglob("*.md"))
PAGES = ["README.md", *MANUAL]
GENERATOR = runpy.run_path(str(DOCS / "generate.py"))
NOT_RUN = re.compile(r"^specsift (serve|find(?!.*--site)|\w+ https:)|--cluster")
COMMAND = r"(?:[^'\n\\]|\\.|'[^']*')*"  # up to a line's end that is neither quoted nor escaped


def text(page):
    return (ROOT / page).read_text("utf-8")


def quoted(page):
    return set(re.findall(r"`(\w+)`", text(page)))


def shell_examples(page):
    """Each command with the output shown for it, but not those that need the internet or stay."""
    examples = []
    for language, block in re.findall(r"^```(sh|console)\n(.*?)^```", text(page), re.M | re.S):
        if language == "console":
            examples += re.findall(rf"^\$ ({COMMAND})\n(.*?)(?=^\$ |\Z)", block, re.M | re.S)
        else:
            lines = re.findall(f"^specsift {COMMAND}", block, re.M | re.S)
            examples += [(line, None) for line in lines if not NOT_RUN.search(line)]
    return examples


def run_in_terminal(line):
    """The exit status, and what a terminal of 100 columns shows, without styles."""
    screen, terminal = pty.openpty()
    settings = os.environ | {"COLUMNS": "100", "TERM": "xterm"}
    streams = {"stdin": subprocess.DEVNULL, "stdout": terminal, "stderr": subprocess.PIPE}
    with subprocess.Popen(line, shell=True, env=settings, **streams) as process:
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):  # Linux ends a terminal's output with an error
            while chunk := os.read(screen, 65536):
                shown += chunk
        os.close(screen)
        shown += process.stderr.read()
    return process.returncode, re.sub(r"\x1b\[[\d;]*m|[\r\ufeff]", "", shown.decode())


def serve(folder, site):
    for page in filter(Path.is_file, folder.rglob("*")):
        path = page.relative_to(folder).as_posix().removesuffix("index.html")
        site.add(f"/{path}", page.read_bytes())
    return site.url


@pytest.fixture
def example_site(site):
    return serve(ROOT / "examples/site", site)


@pytest.fixture
def example_shop(other_site):
    return serve(ROOT / "examples/shop", other_site)


@pytest.fixture
def beside_examples(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


def test_generated_files_are_current():
    for name, expected in GENERATOR["generated"]().items():
        assert (DOCS / name).read_text("utf-8") == expected, "run python docs/generate.py"


@pytest.mark.parametrize("page", [page for page in PAGES if "\n>>> " in text(page)])
@pytest.mark.usefixtures("beside_examples")
def test_python_examples(page, example_site, example_shop):
    known = {"site": example_site, "shop": example_shop}
    outcome = doctest.testfile(str(ROOT / page), False, globs=known, encoding="utf-8")
    assert outcome.failed == 0


@pytest.mark.parametrize("page", [page for page in PAGES if shell_examples(page)])
@pytest.mark.usefixtures("beside_examples")
def test_shell_examples(page, example_site, example_shop):
    def with_our_ports(example):
        example = example.replace("http://127.0.0.1:8000", example_site)
        return example.replace("http://127.0.0.1:8001", example_shop)

    for line, expected in shell_examples(page):
        status, shown = run_in_terminal(with_our_ports(line))
        assert status == 0, f"{line}\n{shown}"
        if written := re.search(r" -o (\S+)", line):
            assert Path(written[1]).stat().st_size, line
        else:
            assert shown, line
        if expected is not None:
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            same = doctest.OutputChecker().check_output(with_our_ports(expected), shown, flags)
            assert same, f"{line}\n{shown}"


@pytest.mark.parametrize("page", ["README.md", "CHANGELOG.md", "examples/README.md"])
def test_links_from_outside_the_manual_lead_somewhere(page):
    """`mkdocs build --strict` checks those inside it."""
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]+)#?([^)]*)", text(page)):
        target = (ROOT / page).parent / path
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [slugify(heading, "-") for heading in headings]


def test_the_files_that_the_manual_names_exist():
    pattern = r"`((?:src|examples|tests|training)/[\w./-]+)`"
    named = {path for page in PAGES for path in re.findall(pattern, text(page))}
    assert [path for path in named if not (ROOT / path).exists()] == []


def test_the_pages_that_the_code_names_exist():
    folders = [ROOT / name for name in ("src", "benchmarks", "training")]
    files = [path for folder in folders for path in folder.rglob("*.*") if path.suffix != ".pyc"]
    named = {page for path in files for page in re.findall(rb"docs/[\w/-]+\.md", path.read_bytes())}
    assert {page.decode() for page in named} <= set(MANUAL)


def test_the_readme_lists_every_page():
    assert set(re.findall(r"\((docs/[\w/-]+\.md)", text("README.md"))) == set(MANUAL)


@pytest.mark.parametrize("command", [context.command_path for context in GENERATOR["commands"]()])
def test_every_command_has_an_example_in_a_guide(command):
    guides = "".join(text(page) for page in MANUAL if page.startswith("docs/guides/"))
    assert f"\n{command} " in guides


def test_every_code_field_and_option_is_in_the_reference():
    assert set(typing.get_args(ErrorCode)) <= quoted("docs/reference/errors.md")
    records = ("Product", "Spec", "Variant", "Found", "Missing", "Query", "Candidate", "Listed")
    for name in (
        *records,
        "Merged",
        "Change",
        "Comparison",
        "PriceRow",
        "Answer",
        "Mention",
        "Filled",
    ):
        assert set(getattr(specsift, name).__struct_fields__) <= quoted("docs/reference/records.md")
    fetch_options = {field.name for field in dataclasses.fields(specsift.FetchOptions)}
    assert fetch_options <= quoted("docs/reference/fetching.md")


def test_every_public_name_has_a_docstring_for_the_python_reference():
    public = set(specsift.__all__) - {"__version__"}
    assert [name for name in public if not getattr(specsift, name).__doc__] == []


def test_the_architecture_page_names_every_package():
    packages = {path.parent.name for path in ROOT.glob("src/specsift/*/__init__.py")}
    assert packages <= quoted("docs/architecture.md")


def test_real_records_fit_the_published_schema():
    schema = json.loads((DOCS / "records.schema.json").read_text("utf-8"))
    validator = jsonschema.Draft202012Validator(schema)
    records = specsift.extract([ROOT / "examples/pages", "absent.html"])
    assert [validator.is_valid(specsift.to_dict(record)) for record in records] == [True] * 5


def test_the_records_of_find_fit_it_too(example_site, find):
    schema = json.loads((DOCS / "records.schema.json").read_text("utf-8"))
    for product, kind in ("CD18", "Found"), ("CD19", "Missing"):
        record = specsift.to_dict(find(product, explain=True))
        own = schema | {"anyOf": [{"$ref": f"#/$defs/{kind}"}]}
        assert jsonschema.Draft202012Validator(own).is_valid(record)
