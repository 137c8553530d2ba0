import dataclasses
import doctest
import json
import os
import re
import runpy
import subprocess
import sys
import typing
from pathlib import Path

import jsonschema
import pytest

import specsift
from specsift.errors import ErrorCode

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
PAGES = {path.name: path for path in (ROOT / "README.md", *sorted(DOCS.glob("*.md")))}
NOT_RUN = re.compile(r" https://|^specsift (serve|find(?!.*--site))|--cluster")


def text(name):
    return PAGES[name].read_text("utf-8")


def quoted(name):
    return set(re.findall(r"`(\w+)`", text(name)))


def shell_examples(name):
    """The page's commands, but for those that need the internet or do not end."""
    blocks = "".join(re.findall(r"^```sh\n(.*?)^```", text(name), re.M | re.S))
    lines = re.findall(r"^specsift (?:[^'\n\\]|\\.|'[^']*')*", blocks, re.M | re.S)
    return [line for line in lines if not NOT_RUN.search(line)]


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
    for name, expected in runpy.run_path(str(DOCS / "generate.py"))["generated"]().items():
        assert (DOCS / name).read_text("utf-8") == expected, "run python docs/generate.py"


@pytest.mark.parametrize("name", [name for name in PAGES if ">>>" in text(name)])
@pytest.mark.usefixtures("beside_examples")
def test_python_examples(name, example_site, example_shop):
    known = {"site": example_site, "shop": example_shop}
    outcome = doctest.testfile(str(PAGES[name]), False, globs=known, encoding="utf-8")
    assert outcome.failed == 0


@pytest.mark.parametrize("name", [name for name in PAGES if shell_examples(name)])
@pytest.mark.usefixtures("beside_examples")
def test_shell_examples(name, example_site, example_shop):
    for line in shell_examples(name):
        line = line.replace("http://127.0.0.1:8000", example_site)
        line = line.replace("http://127.0.0.1:8001", example_shop)
        done = subprocess.run(line, shell=True, capture_output=True, text=True)
        assert done.returncode == 0, f"{line}\n{done.stderr}"
        if written := re.search(r" -o (\S+)", line):
            assert Path(written[1]).stat().st_size, line
        else:
            assert done.stdout or done.stderr, line


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_to_files(name):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", text(name))
    assert [target for target in targets if not (PAGES[name].parent / target).exists()] == []


def test_the_readme_lists_every_page():
    assert set(re.findall(r"\(docs/([\w-]+\.md)", text("README.md"))) == set(PAGES) - {"README.md"}


def test_every_code_field_and_public_name_is_documented():
    assert set(typing.get_args(ErrorCode)) <= quoted("errors.md")
    for name in "Spec", "Variant", "Found", "Missing", "Query", "Candidate":
        assert set(getattr(specsift, name).__struct_fields__) <= quoted("records.md")
    assert {f.name for f in dataclasses.fields(specsift.FetchOptions)} <= quoted("fetching.md")
    assert {f.name for f in dataclasses.fields(specsift.FindOptions)} <= quoted("find.md")
    for name in set(specsift.__all__) - {"__version__"}:
        assert getattr(specsift, name).__name__ in text("library.md") + text("records.md")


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
