"""The PDF data sheet that a model's page links to in place of specifications."""

from collections.abc import Collection

from msgspec.structs import replace

from specsift.errors import InputError
from specsift.finder.model_match import ModelMatch, match_by_link, match_page, names_other_model
from specsift.finder.named_models import is_model_label
from specsift.finder.page_score import has_sheet
from specsift.finder.page_summary import PageSummary
from specsift.finder.site import Site
from specsift.knowledge.words import Words
from specsift.normalize.names import Fit, ModelName
from specsift.normalize.terms import fold_name
from specsift.readers.kinds import KIND_NOTES
from specsift.records import Product
from specsift.sources.sites.link_words import says_specs
from specsift.sources.sites.links import PageLink
from specsift.sources.sites.urls import url_phrases

# A page may offer its sheet in several languages; if the likeliest few fail, so will the rest.
MAX_DATASHEETS = 3


def with_datasheet(
    product: Product,
    page: PageSummary,
    name: ModelName,
    site: Site,
    downloads: Collection[str],
    words: Words,
) -> Product:
    """The page's product with its data sheet's specifications, or with a note on why not.

    `downloads` are addresses that look like pages' and have proved to be files.
    """
    links = [*page.pdfs, *(link for link in page.links if link.url in downloads)]
    notes = []
    for link in likeliest_datasheets(links, name, words)[:MAX_DATASHEETS]:
        if not site.contains(link.url):
            notes.append(f"The data sheet {link.url} is on another site; give it to extract.")
            continue
        try:
            sheet = site.datasheet(link.url)
        except InputError as error:
            notes.append(f"A data sheet was not read: {error}")
            continue
        if (match := _match(sheet, link, name, words)) and has_sheet(match.product):
            return _completed(product, match.product, link.url)
        if has_sheet(sheet):
            notes.append(f"The data sheet {link.url} does not seem to be this model's.")
    return replace(product, notes=(*product.notes, *notes[:1]))


def likeliest_datasheets(links: list[PageLink], name: ModelName, words: Words) -> list[PageLink]:
    """The links that promise a data sheet or name the model, less siblings' and other papers."""
    ranks: dict[PageLink, tuple[bool, bool]] = {}
    others = words.phrases("datasheets", "links", "other")
    for link in links:
        file = "".join(url_phrases(link.url)[-1:]).removesuffix(".pdf")
        texts = [*link.text.split(" | "), link.card, file]
        is_sheet = any(says_specs(each, words) for each in texts)
        is_named = any(name.fit(text) > Fit.OTHER for text in texts)
        is_other = others.within(link.text) or (
            others.within(file) and not says_specs(link.text, words)
        )
        is_siblings = any(names_other_model(text, name) for text in texts) and not is_named
        if (is_sheet or is_named) and not is_other and not is_siblings:
            ranks[link] = is_sheet, is_named
    ranked = sorted(ranks, key=ranks.__getitem__, reverse=True)
    return list({link.url: link for link in ranked}.values())


def _match(sheet: Product, link: PageLink, name: ModelName, words: Words) -> ModelMatch | None:
    """A sheet is judged as a page is, but that nothing outvotes a sibling's name on it."""
    labelled = [spec.value for spec in sheet.specs if is_model_label(spec.key, words)]
    headings = tuple(filter(None, [sheet.name]))
    codes = tuple(filter(None, [sheet.sku, sheet.mpn, *labelled]))
    texts = [*headings, *(model.name for model in sheet.variants), *(s.value for s in sheet.specs)]
    page = PageSummary(
        url=link.url,
        headings=headings,
        codes=codes,
        models=sheet.variants,
        product=sheet,
        text=fold_name("\n".join(texts)),
    )
    match = match_page(page, name) or match_by_link(page, name, [link.text or link.card])
    if match is None or (sheet.variants and not match.product.variants):
        return match
    names = [*headings, *codes, *(model.name for model in sheet.variants)]
    return None if any(names_other_model(text, name) for text in names) else match


def _completed(product: Product, sheet: Product, url: str) -> Product:
    shown = {spec.key.casefold() for spec in product.specs}
    added = (
        replace(spec, where=f"{spec.where} of {url}")
        for spec in sheet.specs
        if spec.key.casefold() not in shown
    )
    # What the page's notes say of its lack of specifications no longer holds.
    kept = (note for note in product.notes if note not in KIND_NOTES.values())
    remarks = (note.replace("The page", "The data sheet") for note in sheet.notes)
    notes = (*kept, f"The specifications are from the data sheet {url}", *remarks)
    variants = product.variants or sheet.variants
    return replace(
        product, specs=(*product.specs, *added), variants=variants, notes=notes, page_kind="product"
    )
