"""The seeded inputs of `features.py`. Each is made in a folder, and differs from size to size."""

import csv
import gzip
import json
import pickle
import random
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import ask
import crawl
import crawl_shop
import prices
import prose
from catalog import KINDS, made_up, store
from locate import served
from publish import triples_of

import specsift

#: Models that `find` looks for on each site.
SOUGHT = 10
SERIES = 10
# Offers that a pack is learnt from. A thousand would take minutes.
TAUGHT = 60


class Order(NamedTuple):
    """Where to make an input of which size. `servers` stay up while the feature is timed."""

    folder: Path
    size: int
    corpus: Path
    servers: ExitStack

    @property
    def numbers(self) -> range:
        """Seeds that no smaller input has, so that none of its pages is in a cache."""
        return range(self.size, 2 * self.size)


def pages(order: Order) -> None:
    (order.folder / "pages").mkdir()
    for number in order.numbers:
        page = crawl_shop.product_page(number, 2 * order.size)
        (order.folder / f"pages/{number}.html").write_text(page, "utf-8")


def saved_pages(order: Order) -> None:
    files = sorted((order.corpus / "specs").rglob("*.html.gz"))
    random.Random(0).shuffle(files)
    (order.folder / "pages").mkdir()
    for number in order.numbers:
        page = gzip.decompress(files[number % len(files)].read_bytes())
        (order.folder / f"pages/{number}.html").write_bytes(page)


def wrapped_pages(order: Order) -> None:
    pages(order)
    wrapper = specsift.learn_wrapper(specsift.Html(crawl_shop.product_page(0, 1)), keys="Weight")
    specsift.save_wrapper(wrapper, order.folder / "wrapper.json")


def shop(order: Order) -> None:
    (order.folder / "url").write_text(order.servers.enter_context(crawl.shop(order.size)))


def maker(order: Order) -> None:
    """A site without a sitemap or a search, whose models lie under their kind and their series."""
    archive = order.folder / "site.zip"
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("site.json", json.dumps({"base_url": "https://orla.example/"}))
        for path, title, main in _makers_pages(order.size):
            menu = _links({f"{kind}s": f"{kind}s".title() for kind in KINDS})
            head = f"<!doctype html><html lang=en><title>{title} | Orla</title>"
            body = f"<nav>{menu}</nav><main><h1>{title}</h1>{main}</main>"
            packed.writestr(f"{path}/index.html".lstrip("/"), head + body)
    url = order.servers.enter_context(served(archive)).url
    sought = random.Random(0).sample(range(order.size), SOUGHT)
    with (order.folder / "wanted.csv").open("w", newline="") as stream:
        rows = (("Orla", _model(number), url) for number in sought)
        csv.writer(stream).writerows([("producer", "product", "site"), *rows])


def _model(number: int) -> str:
    series, place = divmod(number, SERIES)
    letters = KINDS[series % len(KINDS)][0] + chr(ord("a") + series // len(KINDS) % 26)
    return f"{letters.upper()}-{100 * (place + 1) + random.Random(series).randrange(100)}"


def _links(titles: dict[str, str]) -> str:
    items = (f'<li><a href="/{path}/">{title}</a></li>' for path, title in titles.items())
    return f"<ul>{''.join(items)}</ul>"


def _makers_pages(size: int) -> Iterator[tuple[str, str, str]]:
    """Each page's path, title and content."""
    kinds: dict[str, dict[str, str]] = {kind: {} for kind in KINDS}
    for first, kind in zip(range(0, size, SERIES), cycle(KINDS)):
        path, title = f"{kind}s/series-{first // SERIES}", f"{_model(first)[:2]} series"
        kinds[kind][path], models = title, {}
        for number in range(first, first + SERIES):
            own, name = f"{path}/{_model(number).lower()}", f"Orla {_model(number)} {kind}"
            rows = (f"<tr><th>{s.key}<td>{s.value}" for s in made_up(number).specs)
            models[own] = name
            yield own, name, f"<h2>Specifications</h2><table>{''.join(rows)}</table>"
        yield path, title, _links(models)
    for kind, series in kinds.items():
        yield f"{kind}s", f"{kind}s".title(), _links(series)
    yield "", "Orla", "<p>Tools for the home.</p>"


def price_file(order: Order) -> None:
    prices.write_file(order.folder / "prices.csv", order.size)


def price_catalogue(order: Order) -> None:
    ask.filled(order.folder / "shop.db", order.size)


def catalogue(order: Order) -> None:
    """Products in a catalogue, and as finished triples for rdflib."""
    store(db := order.folder / "shop.db", map(made_up, order.numbers))
    (order.folder / "triples").write_bytes(pickle.dumps(triples_of(specsift.export(db=db))))


def changed_catalogue(order: Order) -> None:
    """A catalogue that has gained one product since it was last queried."""
    catalogue(order)
    specsift.sparql("ASK {}", db=order.folder / "shop.db")
    store(order.folder / "shop.db", [made_up(0)])


def titles_and_rules(order: Order) -> None:
    _titles(order, Path(specsift.__file__).parent / "knowledge/packs/prose-en")


def titles_and_ranking(order: Order) -> None:
    _titles(order, _learnt_pack(order.corpus, order.servers))


def _titles(order: Order, pack: Path | str) -> None:
    """The titles of offers that are not among those taught, with their digits drawn anew."""
    shutil.copytree(pack, order.folder / "pack")
    chance = random.Random(order.size)
    offers = prose.read(order.corpus / "prose/train.jsonl")[TAUGHT:]
    with (order.folder / "titles.jsonl").open("w") as lines:
        for offer in islice(cycle(offers), order.size, 2 * order.size):
            name = re.sub("[1-9]", lambda _: str(chance.randrange(1, 10)), offer.name)
            print(json.dumps({"name": name, "category": offer.category}), file=lines)


@cache
def _learnt_pack(corpus: Path, stack: ExitStack) -> str:
    folder = stack.enter_context(tempfile.TemporaryDirectory())
    specsift.learn_rules(prose.read(corpus / "prose/train.jsonl")[:TAUGHT], folder)
    return folder
