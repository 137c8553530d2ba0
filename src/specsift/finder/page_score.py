"""A candidate's score, in the five parts of the paper's Table 1."""

from typing import NamedTuple

from specsift.finder.link_score import LinkScorer
from specsift.finder.model_match import OWN, ModelMatch
from specsift.finder.page_summary import PageSummary
from specsift.knowledge.folding import fold_key
from specsift.knowledge.words import Words
from specsift.normalize.names import Fit
from specsift.records import MIN_SHEET_PAIRS, Candidate, Product, Spec
from specsift.sources.sites.link_words import says_specs, url_topics

# The most that the engines' votes and a specification link give. Content and title give twice that.
MAX_BORDA, _SPEC_LINK = 10, 10
_PAIRS_FOR_FULL_MARKS, _MAX_PAIR_POINTS, _MAX_KEY_POINTS, _SHEET_POINTS = 24, 8, 6, 6
_URI_BY_FIT = {Fit.EXACT: 4, Fit.DESCRIBED: 3, Fit.OTHER: 0, Fit.NONE: 0}
_URI_SPECS, _URI_PRODUCTS, _URI_ARTICLES, _URI_SERVICE = 4, 2, -14, -6


class ScoredPage(NamedTuple):
    """A page with its score. One without a claim is listed, and never chosen."""

    candidate: Candidate
    match: ModelMatch | None
    is_off_topic: bool
    has_table: bool

    @property
    def has_sheet(self) -> bool:
        """Whether the page gives the model's specifications, as the product's own page."""
        return self.match is not None and has_sheet(self.match.product) and not self.is_off_topic

    @property
    def is_final(self) -> bool:
        """Whether no page is likely to be better."""
        return self.match is not None and self.has_sheet and self.match.strength >= OWN


def has_sheet(product: Product) -> bool:
    """Whether a product has enough specifications to be called a sheet."""
    return len(_specs(product)) >= MIN_SHEET_PAIRS


def score(
    page: PageSummary,
    match: ModelMatch | None,
    scorer: LinkScorer,
    borda: int,
    linked: bool,
    words: Words,
) -> ScoredPage:
    """Score a page. `linked` says that the model's page links to it as its specifications."""
    topics, product = url_topics(page.url, words), match.product if match else page.product
    uri = _URI_BY_FIT[scorer.address_fit(page.url)] + scorer.locale_points(page.url, page.language)
    uri += _URI_SPECS * topics.specs + _URI_PRODUCTS * topics.products
    uri += min(_URI_ARTICLES * (topics.articles or topics.company), _URI_SERVICE * topics.service)
    is_specs = linked or (match is not None and (topics.specs or says_specs(match.matched, words)))
    spec = _SPEC_LINK * (is_specs and has_sheet(product))
    title, content = match.strength if match else 0, _content(product, words)
    verdict = "outscored" if match else "not about this model"
    if match and topics.is_off_topic and not has_sheet(product):
        match, verdict = None, "only mentions this model"
    candidate = Candidate(
        url=page.url,
        borda=borda,
        spec=spec,
        uri=uri,
        title=title,
        content=content,
        total=borda + spec + uri + title + content,
        verdict=verdict,
    )
    return ScoredPage(candidate, match, topics.is_off_topic and not topics.specs, page.has_table)


def _content(product: Product, words: Words) -> int:
    """The paper counts known keys in the text. Here they are counted among the pairs extracted."""
    specs = _specs(product)
    known = len({fold_key(spec.key) for spec in specs} & words.known_keys)
    pairs = _MAX_PAIR_POINTS * min(len(specs), _PAIRS_FOR_FULL_MARKS) // _PAIRS_FOR_FULL_MARKS
    return pairs + min(known, _MAX_KEY_POINTS) + _SHEET_POINTS * has_sheet(product)


def _specs(product: Product) -> list[Spec]:
    return [*product.specs, *(spec for variant in product.variants[:1] for spec in variant.specs)]
