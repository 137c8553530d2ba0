"""Whether a page is about the model sought, and which of its specifications are that model's."""

import re
from collections.abc import Collection, Iterable
from statistics import mean
from typing import NamedTuple

from msgspec.structs import replace

from specsift.finder.page_summary import PageSummary
from specsift.knowledge.folding import words_of
from specsift.normalize.codes import has_code
from specsift.normalize.names import Fit, ModelName
from specsift.normalize.terms import fold_name
from specsift.records import MIN_SHEET_PAIRS, Product, Variant
from specsift.sources.sites.links import PageLink
from specsift.sources.sites.urls import url_phrases

# The strength of a claim. The page's own name outranks a column, and that a section.
OWN, _COLUMN, _DESCRIBED, DOUBTFUL = 20, 14, 12, 6
# For each further place that names the model: heading, title and label.
_AGREEMENT = 2
# A page that labels more codes than a product has (model, SKU, GTIN, ...) lists products.
_MAX_CODES = 6
# Above this likeness, another code is a sibling model's and not another number of the same one.
_SIBLING = 0.5
# Of a heading's words, its own description has all but a synonym: 2 of 3 is a sibling's.
_HEADING_SHARE = 0.7

# These look like models' codes, and only describe: "CO2 laser", "DN50 valve".
_STANDARD = re.compile(r"\b(?:CO2|IP\d\d|RS-?(?:232|422|485)|[DP]N\d+|SU?S3\d\dL?)\b")
_TITLE_BREAK = re.compile(r" [-–—] |[|_]")


class ModelMatch(NamedTuple):
    """The model's product as one page gives it, its name there, and how sure that is."""

    product: Product
    matched: str
    strength: int


def match_page(page: PageSummary, name: ModelName, site_title: str = "") -> ModelMatch | None:
    """The page's claim to specify the model. `site_title` is a title that names no product."""
    match = _match(page, name, _own_title(page.title, site_title))
    if match is None:
        return None
    # A menu's "K200 Marine" is no sign of a K100 Marine.
    text = _text_without(page, (link for link in page.links if has_code(link.text)))
    names = fold_name(" ".join([page.title, page.url, match.matched]))
    return match if name.is_borne_out(text + names) else None


def _text_without(page: PageSummary, links: Iterable[PageLink]) -> str:
    text = page.text
    for link in links:
        if shown := fold_name(link.text.partition(" | ")[0]):
            text = text.replace(shown, " ", 1)
    return text


def _match(page: PageSummary, name: ModelName, title: str) -> ModelMatch | None:
    whole = _match_whole_page(page, name, title)
    column = _best_model(page, name)
    if column and not (whole and name.fit(column.name) < Fit.EXACT and whole.strength >= OWN):
        is_own = whole is not None and whole.strength >= OWN and _is_titled(page, name, title)
        is_extra = any(_table(spec.where) in page.accessory_tables for spec in column.specs)
        shares = is_own or not (is_extra or _names_another(page, column))
        product = _product_of_model(page, column, name, shares=shares)
        return ModelMatch(product, column.name, OWN if is_own else _COLUMN)
    if whole is None:
        return _match_section(page, name) or _match_mention(page, name)
    if not name.is_among_others(whole.matched):
        return whole
    if (section := _match_section(page, name)) and section.product.specs != page.product.specs:
        return section._replace(strength=whole.strength)
    note = f"The page covers several models ({whole.matched}); some values may be another's."
    return whole._replace(product=replace(whole.product, notes=(*whole.product.notes, note)))


def inherited_match(page: PageSummary, name: ModelName, matched: str) -> ModelMatch | None:
    """The claim of a page that the model's own links to as its specifications."""
    names = [page.title, *page.headings, *page.codes]
    if page.models or any(names_other_model(text, name) for text in names):
        return None
    return ModelMatch(page.product, matched, _DESCRIBED)


def match_by_link(page: PageSummary, name: ModelName, labels: Collection[str]) -> ModelMatch | None:
    """The claim of a page that names no product itself, by the `labels` of the links to it."""
    names = [page.title, *page.headings, *page.codes, *page.captions, *labels]
    if page.models or any(names_other_model(text, name) for text in names):
        return None
    label = next((text for text in labels if _is_label(text, name, page, labels)), None)
    is_captioned = any(name.fit(text) > Fit.OTHER for text in page.captions)
    if not label or _is_other_models_page(page, name):
        return None
    if is_captioned:
        return ModelMatch(page.product, label, _DESCRIBED)
    note = f"Only a link to the page ({label}) names the model; check that it is yours."
    product = replace(page.product, notes=(*page.product.notes, note))
    return ModelMatch(product, label, DOUBTFUL) if len(product.specs) >= MIN_SHEET_PAIRS else None


def _is_label(text: str, name: ModelName, page: PageSummary, labels: Collection[str]) -> bool:
    if has_code(text):
        return name.fit(text) > Fit.OTHER and name.is_borne_out(page.text + fold_name(text))
    # A name of mere words may be that of a feature, or of an accessory that the page shows.
    headings = set(map(fold_name, page.headings))
    is_known_otherwise = not headings.isdisjoint(map(fold_name, labels))
    return name.fit(text) == Fit.EXACT and name.is_within(page.text) and not is_known_otherwise


def _own_title(title: str, site_title: str) -> str:
    """The title without the parts that the whole site repeats, such as a list of keywords."""
    shared = {part.strip() for part in _TITLE_BREAK.split(site_title)}
    parts = [part.strip() for part in _TITLE_BREAK.split(title)]
    return title if shared.isdisjoint(parts) else " | ".join(p for p in parts if p not in shared)


def names_on(page: PageSummary) -> set[str]:
    """The names under which a page offers products."""
    own = [*page.headings[-1:], *page.codes] if page.product.specs or page.has_table else []
    own += [text for text in page.headings if has_code(text) and " " not in text]
    names = {" ".join(name.split()) for name in (*own, *(model.name for model in page.models))}
    return {name for name in names if any(map(str.isalpha, name))}


def _match_whole_page(page: PageSummary, name: ModelName, title: str) -> ModelMatch | None:
    around = fold_name(" ".join([title, *page.headings, *url_phrases(page.url)[-1:]]))
    if (kind := name.description) and kind in page.text:
        links = (link for link in page.links if kind in fold_name(link.text))
        around += kind * (kind in _text_without(page, links))
    heading, by_heading = _best(page.headings, name, around, page)
    _, by_title = _best([title], name, around, page)
    code, by_code = _best(() if _is_list(page, name) else page.codes, name, around, page)
    fits = [fit for fit in (by_heading, by_title, by_code) if fit > Fit.OTHER]
    if not fits:
        return None
    product = replace(page.product, variants=page.product.variants or _if_alike(page.models))
    strength = (OWN if max(fits) == Fit.EXACT else _DESCRIBED) + _AGREEMENT * (len(fits) - 1)
    if by_heading > Fit.OTHER:
        return ModelMatch(product, heading, strength)
    # Titles and tables get copied from one model's page to the next. The heading is what is seen,
    # and only an address that agrees with them can outvote it.
    if any(names_other_model(text, name) for text in page.headings):
        in_address = name.fit(" | ".join(url_phrases(page.url)[-2:])) == Fit.EXACT
        if in_address and Fit.EXACT in fits:
            return ModelMatch(
                _with_conflict_note(product, page), title if by_title > by_code else code, DOUBTFUL
            )
        return None
    if by_code > Fit.OTHER:
        return ModelMatch(product, code, strength)
    if any(names_other_model(text, name) for text in page.codes):
        return ModelMatch(_with_conflict_note(product, page), title, DOUBTFUL)
    return ModelMatch(product, title, strength)


def _if_alike(models: tuple[Variant, ...]) -> tuple[Variant, ...]:
    """Models of one product have mostly the same keys. A robot and its charging base do not."""
    keys = [{spec.key for spec in model.specs} for model in models]
    return models if all(2 * len(own & keys[0]) > len(own | keys[0]) for own in keys) else ()


def _is_list(page: PageSummary, name: ModelName) -> bool:
    siblings = [code for code in page.codes if not name.fit(code) and names_other_model(code, name)]
    return len(page.codes) > _MAX_CODES or len(siblings) > 1


def _with_conflict_note(product: Product, page: PageSummary) -> Product:
    names = ", ".join(dict.fromkeys([*page.headings[:1], page.title, *page.codes[:1]]))
    note = f"The page names its product in ways that disagree ({names}); check that it is yours."
    return replace(product, notes=(*product.notes, note))


def _match_section(page: PageSummary, name: ModelName) -> ModelMatch | None:
    """Pages without a heading of their own, and those that give a section to each product."""
    fit, section = max(
        ((name.fit(section.name), section) for section in page.sections),
        key=lambda entry: (entry[0], not name.is_among_others(entry[1].name)),
        default=(Fit.NONE, None),
    )
    if section is None or fit <= Fit.OTHER or name.is_always_extended(section.name, page.text):
        return None
    keys, inside = {spec.key for spec in section.specs}, set(section.specs)
    apart = [other for other in page.sections if inside.isdisjoint(other.specs)]
    has_others = any(names_other_model(other.name, name) for other in apart) or any(
        spec.key in keys and spec not in inside for spec in page.product.specs
    )
    if not has_others and any(
        names_other_model(text, name) for text in (*page.headings, *page.codes)
    ):
        return None
    product = _product_of_model(page, section, name, shares=False) if has_others else page.product
    return ModelMatch(product, section.name, _DESCRIBED if fit == Fit.EXACT else DOUBTFUL)


def _match_mention(page: PageSummary, name: ModelName) -> ModelMatch | None:
    """Pages headed only by the kind of product, whose address or description gives the model."""
    is_sheet = page.has_table or page.product.specs
    if (
        not is_sheet
        or _is_other_models_page(page, name)
        or any(names_other_model(model.name, name) for model in page.models)
    ):
        return None
    subject = "".join(url_phrases(page.url)[-1:])
    by_address = name.fit(subject)
    if by_address == Fit.OTHER or any(names_other_model(text, name) for text in page.headings):
        return None
    caption = next((text for text in page.captions if name.fit(text) > Fit.OTHER), None)
    if caption and not any(names_other_model(text, name) for text in page.captions):
        note = f"Only a caption ({caption}) names the model; check that it is yours."
        notes = page.product.notes if by_address else (*page.product.notes, note)
        return ModelMatch(replace(page.product, notes=notes), caption, _DESCRIBED)
    sentence = next((s for s in page.lead if _repeats_heading(name.subject_of(s), page)), None)
    if sentence and by_address:
        return ModelMatch(page.product, subject, _DESCRIBED)
    if not sentence and not (by_address and has_code(subject)):
        return None
    place = "text" if sentence else "address"
    note = f"Only the page's {place} names the model; check that it is yours."
    product = replace(page.product, notes=(*page.product.notes, note))
    return ModelMatch(product, sentence or subject, DOUBTFUL)


def _is_other_models_page(page: PageSummary, name: ModelName) -> bool:
    return any(
        name.fit(text) == Fit.OTHER
        or (has_code(_STANDARD.sub("", text)) and not name.has_part(text))
        for text in (*page.headings, *(code for code in page.codes if code != page.product.sku))
    )


def _repeats_heading(folded: str, page: PageSummary) -> bool:
    """Descriptions get copied from page to page. They fit the heading where they began."""
    headings = filter(None, map(words_of, page.headings))
    shares = (mean(fold_name(word) in folded for word in heading) for heading in headings)
    return bool(folded) and max(shares, default=1) >= _HEADING_SHARE


def _best(texts: Iterable[str], name: ModelName, around: str, page: PageSummary) -> tuple[str, Fit]:
    def fit(text: str) -> Fit:
        found = name.fit(text, around)
        extended = found == Fit.DESCRIBED and name.is_always_extended(text, page.text)
        return Fit.OTHER if extended else found

    return max(((text, fit(text)) for text in texts), key=lambda e: e[1], default=("", Fit.NONE))


def _best_model(page: PageSummary, name: ModelName) -> Variant | None:
    """The one model of the page that has the name. Several that have it are its versions."""
    around = fold_name(" ".join([page.title, *page.headings]))
    found: dict[Fit, dict[str, Variant]] = {Fit.EXACT: {}, Fit.DESCRIBED: {}}
    for model in page.models:
        codes = [model.name, model.sku, model.mpn, model.gtin]
        fit = max(name.fit(code, around) for code in codes if code is not None)
        if fit <= Fit.OTHER and _completes(model.name, page, name):
            fit = Fit.EXACT
        if fit > Fit.OTHER and (model.specs or page.product.specs):
            kept = found[fit].setdefault(fold_name(model.name), model)
            keys = {spec.key for spec in kept.specs}
            if keys.isdisjoint(
                spec.key for spec in model.specs
            ):  # a second table of the same models
                found[fit][fold_name(model.name)] = replace(kept, specs=kept.specs + model.specs)
    best = list((found[Fit.EXACT] or found[Fit.DESCRIBED]).values())
    return best[0] if len(best) == 1 else None


def _completes(column: str, page: PageSummary, name: ModelName) -> bool:
    """Whether the page names the series and the column the rest, as `SP` and `400` do."""
    rest = fold_name(column)
    series = name.folded.removesuffix(rest)
    if not rest or series in ("", name.folded):
        return False
    return any(ModelName(series).fit(text) > Fit.OTHER for text in (page.title, *page.headings))


def _is_titled(page: PageSummary, name: ModelName, title: str) -> bool:
    return any(name.fit(text) == Fit.EXACT for text in (title, *page.headings))


def names_other_model(text: str, name: ModelName) -> bool:
    """Whether a text names another model, and not this one or its series."""
    if fit := name.fit(text):
        return fit == Fit.OTHER
    is_coded = has_code(text) or any(map(str.isdecimal, text))
    return is_coded and name.likeness(text) >= _SIBLING and not name.has_part(text)


def _names_another(page: PageSummary, column: Variant) -> bool:
    """Whether the page's own specifications are those of another of its models."""
    others = {model.name for model in page.models if model.name != column.name}
    return any(
        ModelName(other).fit(text) > Fit.OTHER
        for other in others
        for text in (*page.headings, *(spec.value for spec in page.product.specs[:3]))
    )


def _product_of_model(
    page: PageSummary, model: Variant, name: ModelName, *, shares: bool
) -> Product:
    """The page's product as one of its models, with what the page says of them all."""
    product = page.product
    keys = {spec.key.casefold() for spec in model.specs}
    # What the reader took from a table of models, unaware of its columns, may be any model's.
    tables = {_table(spec.where) for other in page.models for spec in other.specs} - {None}
    taken = {spec for other in page.models for spec in other.specs}
    shared = [
        spec
        for spec in product.specs
        if shares
        and spec.key.casefold() not in keys
        and spec not in taken
        and _table(spec.where) not in tables
    ]
    return replace(
        product,
        name=model.name if name.fit(model.name) else f"{product.name or ''} {model.name}".strip(),
        sku=model.sku,
        mpn=model.mpn,
        gtin=model.gtin,
        price=model.price,
        currency=model.currency,
        availability=None,
        variants=(),
        specs=(*model.specs, *shared),
        notes=(f"The page specifies several models. This record is that of {model.name}.",),
    )


def _table(where: str | None) -> str | None:
    outside, tag, inside = (where or "").rpartition("/table")
    return outside + tag + inside.partition("/")[0] if tag else None
