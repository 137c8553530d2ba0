"""A best-first walk through one site, in search of one model."""

from collections import defaultdict
from dataclasses import dataclass, field
from urllib.parse import quote_plus, unquote

from specsift.errors import InputError
from specsift.finder.datasheets import with_datasheet
from specsift.finder.link_score import NAMED, SURE, LinkScorer, guessed_address
from specsift.finder.model_match import (
    DOUBTFUL,
    ModelMatch,
    inherited_match,
    match_by_link,
    match_page,
    names_on,
    names_other_model,
)
from specsift.finder.page_score import MAX_BORDA, ScoredPage, has_sheet, score
from specsift.finder.page_summary import PageSummary
from specsift.finder.site import Site
from specsift.knowledge.words import Words
from specsift.normalize.codes import has_code
from specsift.normalize.names import Fit, ModelName
from specsift.normalize.terms import fold_name
from specsift.records import Query
from specsift.sources.locale import Locale
from specsift.sources.sites.frontier import Frontier
from specsift.sources.sites.link_words import text_topics, url_topics
from specsift.sources.sites.links import PageLink
from specsift.sources.sites.urls import page_key, segments_of

# Pages that are still tried for a better one: after the model's own, by links that name it only;
# after one of its own without so much as a table, or after a doubtful one, by any link.
_AFTER_OWN, _AFTER_NO_SPECS, _AFTER_DOUBT = 8, 30, 100
# After this many passing faults in a row the site is down, or has had enough of us.
_MAX_FAULTS_IN_A_ROW = 4
# A link is the more promising, the more the page that first shows it has to do with the model.
_FROM_MENTION, _FROM_SIBLING, _FROM_LINK, _PER_STEP = 20, 24, 0.4, -1
# What a page was worth to its folder: a dead link, a page with nothing new, and a list of this
# many new links. A sheet's worth is its likeness to the model, beyond what chance gives.
_DEAD, _NOTHING_NEW, _LIST, _LIST_LINKS, _CHANCE_LIKENESS = -0.6, -0.6, 0.2, 5, 0.6
# Links may be dead by the hundred, so they use up the budget at this rate.
_DEAD_PER_PAGE = 3
# Above every other score: the model's specifications, and those in the user's language.
_FOLLOW_UP = SURE + 20
# The site's own search comes after links that name the model, and before all guesses.
_SEARCH_PRIORITY = NAMED - 5
# An address made after another product's finds pages that only scripts link to, but seldom.
_GUESS_PRIORITY, _MAX_GUESSES = 15, 4
# Of a sitemap's addresses that lack the name, only the shortest are judged: no walk gets further.
_MAX_UNNAMED = 2000
# Engines' results are tried in their order, from just under a link that names the model exactly.
_HIT_PRIORITY = NAMED + 15

_BLOCKING_ERRORS = ("robots_disallowed", "address_refused", "internal_error")


@dataclass
class SearchResult:
    """What a walk met. `errors` are the errors of pages that might have been the model's."""

    scored: list[ScoredPage] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    errors: list[InputError] = field(default_factory=list)
    tried: int = 0
    read: int = 0
    unreachable: int = 0
    scripted: int = 0
    is_budget_spent: bool = False

    @property
    def best(self) -> ScoredPage | None:
        """The highest-scoring page of those that are about the model."""
        matching = [entry for entry in self.scored if entry.match]
        return max(matching, key=lambda entry: entry.candidate.total, default=None)


class SiteSearch:
    """One search of one site."""

    def __init__(self, site: Site, query: Query, locale: Locale, words: Words) -> None:
        self._words = words
        self._site = site
        self._query = query
        self._locale = locale
        self._name = ModelName(query.product, query.producer)
        self._scorer = LinkScorer(self._name, locale, site.start, words)
        self._frontier = Frontier()
        self._result = SearchResult()
        self._home: PageSummary | None = None
        self._has_read_sitemaps = False
        self._borda: dict[str, int] = {}
        self._spec_links: dict[str, ModelMatch] = {}
        self._linked: set[str] = set()
        self._labels: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._guesses: set[str] = set()
        self._page_without_specs: PageSummary | None = None
        self._downloads: set[str] = set()
        self._since_best = 0
        self._faults = 0
        self._start_error: InputError | None = None

    def run(self, hits: dict[str, int], budget: int) -> SearchResult:
        """Fetch at most `budget` pages, starting from the engines' `hits` with their votes."""
        self._queue_start_pages(hits)
        result = self._result
        while self._faults < _MAX_FAULTS_IN_A_ROW and (url := self._next()):
            if result.read + (result.tried - result.read) / _DEAD_PER_PAGE >= budget:
                result.is_budget_spent = True
                break
            self._visit(url)
            if self._page_without_specs and not self._frontier.best(NAMED):
                self._read_datasheet()
        self._read_datasheet()
        if self._start_error and (self._start_error.is_transient or not result.read):
            result.errors.append(self._start_error)
        return result

    def _queue_start_pages(self, hits: dict[str, int]) -> None:
        for url, votes in hits.items():
            if self._site.contains(url):
                points = round(MAX_BORDA * votes / max(hits.values()))
                self._borda.setdefault(page_key(url), points)
                priority = self._scorer.score(PageLink(url))
                self._frontier.add(url, max(priority, _HIT_PRIORITY + min(priority, 0)) + points)
        self._frontier.add(self._site.start, NAMED)

    def _next(self) -> str | None:
        best, frontier = self._result.best, self._frontier
        is_sure = best and best.match and best.match.strength > DOUBTFUL and not best.is_off_topic
        if best and is_sure and (best.has_sheet or best.has_table):
            least = (_FOLLOW_UP if best.candidate.spec else SURE) if best.is_final else NAMED
            return frontier.best(least) if self._since_best < _AFTER_OWN else None
        if best and self._since_best >= (_AFTER_NO_SPECS if is_sure else _AFTER_DOUBT):
            return None
        url = frontier.best()
        if not self._has_read_sitemaps and (url is None or frontier.priority_of(url) < NAMED):
            self._has_read_sitemaps = True
            self._read_sitemaps()
            return frontier.best()
        return url

    def _read_sitemaps(self) -> None:
        named, others = list[str](), list[str]()
        home = self._home.url if self._home else self._site.start
        for url in self._site.sitemap_pages(home, self._scorer):
            (named if self._name.is_within(fold_name(unquote(url))) else others).append(url)
        for url in (*named, *sorted(others, key=len)[:_MAX_UNNAMED]):
            self._frontier.add(url, self._scorer.score(PageLink(url)) + _PER_STEP)

    def _visit(self, url: str) -> None:
        result, priority = self._result, self._frontier.priority_of(url)
        self._frontier.close(url)
        result.tried += 1
        self._since_best += 1
        try:
            page = self._site.page(url)
        except InputError as error:
            self._fail(url, priority, error)
            return
        self._faults = 0
        is_new = page_key(page.url) == page_key(url) or self._frontier.close(page.url)
        if url == self._site.start:
            self._set_home(page)
        if is_new and self._site.contains(page.url):
            result.read += 1
            result.scripted += page.is_scripted
            result.names |= names_on(page)
            match = self._match_and_score(page, url, priority)
            self._queue_links(page, url, match)
            self._guess(page)

    def _fail(self, url: str, priority: float, error: InputError) -> None:
        self._frontier.report(url, _DEAD, dead=True)
        if error.code == "not_html":
            self._downloads.add(url)
        self._faults = self._faults + 1 if error.is_transient else 0
        is_blocked = error.is_transient or error.code in _BLOCKING_ERRORS
        if url == self._site.start:
            self._start_error = error
        elif (is_blocked and priority >= NAMED) or self._faults >= _MAX_FAULTS_IN_A_ROW:
            self._result.errors.append(error)
        self._result.unreachable += error.is_transient or error.code == "internal_error"

    def _set_home(self, home: PageSummary) -> None:
        self._home = home
        if home.search and self._site.contains(home.search):
            self._frontier.add(home.search + quote_plus(self._query.product), _SEARCH_PRIORITY)

    def _match_and_score(self, page: PageSummary, url: str, priority: float) -> ModelMatch | None:
        home, linked_from = self._home, self._spec_links.get(page_key(url))
        if home and home.search and url.startswith(home.search):
            return None
        is_front = home is not None and not has_sheet(home.product)
        match = match_page(page, self._name, home.title if home and is_front else "")
        if linked_from and not match and self._belongs(page, linked_from):
            match = inherited_match(page, self._name, linked_from.matched)
        if not match and priority >= NAMED and page is not home:
            match = match_by_link(page, self._name, self._labels[page_key(url)])
        if match and page is home and not segments_of(page.url) and not has_sheet(match.product):
            return match  # a front page only advertises the model, but may link to its sheet
        if match or priority > NAMED:
            votes = self._borda.get(page_key(url), 0)
            scored = score(
                page, match, self._scorer, votes, bool(linked_from and match), self._words
            )
            self._result.scored.append(scored)
            if scored is self._result.best:
                self._since_best = 0
                self._page_without_specs = None if match and has_sheet(match.product) else page
        return match

    def _read_datasheet(self) -> None:
        """Complete the best page from its PDF, if it has no specifications of its own."""
        page, self._page_without_specs, best = self._page_without_specs, None, self._result.best
        if page and best and best.match:
            own = best.match.product
            product = with_datasheet(
                own, page, self._name, self._site, self._downloads, self._words
            )
            scored = self._result.scored
            scored[scored.index(best)] = best._replace(match=best.match._replace(product=product))

    def _belongs(self, page: PageSummary, overview: ModelMatch) -> bool:
        """Whether a nameless sheet is the overview's own, and not one that the whole site links."""
        above = segments_of(overview.product.source)
        is_below = bool(above) and segments_of(page.url)[: len(above)] == above
        in_address = self._scorer.address_fit(page.url) > Fit.OTHER
        return is_below or in_address or page_key(page.url) not in self._home_links()

    def _home_links(self) -> set[str]:
        return {page_key(link.url) for link in self._home.links} if self._home else set()

    def _queue_links(self, page: PageSummary, url: str, match: ModelMatch | None) -> None:
        links = [link for link in page.links if self._site.contains(link.url)]
        fresh = {page_key(link.url) for link in links if not link.language} - self._linked
        self._linked |= fresh
        likeness = max(map(self._name.likeness, names_on(page)), default=0)
        is_list = not _is_leaf(page) and page is not self._home
        inherited = _PER_STEP + max(
            _FROM_MENTION * self._name.is_within(page.text),
            _FROM_SIBLING * likeness**2,
            _FROM_LINK * min(self._frontier.priority_of(url), NAMED) * is_list,
        )
        is_unrelated = is_list and self._lists_unrelated_models(links, fresh)
        self._remember_labels(links, fresh, is_unrelated)
        for link in links:
            own = self._scorer.score(link)
            gain = inherited * (page_key(link.url) in fresh)
            self._frontier.add(link.url, own if own >= NAMED else min(own + gain, NAMED - 1))
        if self._frontier.is_isolated(url):
            self._frontier.report(url, _LIST if fresh else _NOTHING_NEW, dead=not fresh)
        elif is_unrelated:
            self._frontier.report(url, _NOTHING_NEW)
        else:
            self._frontier.report(url, _reward(page, url, likeness, len(fresh)))
        if match and not url_topics(page.url, self._words).articles:
            self._follow_up(page, links, match)

    def _lists_unrelated_models(self, links: list[PageLink], fresh: set[str]) -> bool:
        """Whether the new links are to models that are all unlike this one, as in another range."""
        labels = [link.text or link.card for link in links if page_key(link.url) in fresh]
        models = set(filter(has_code, labels))
        is_of_models = len(models) >= _LIST_LINKS and 2 * len(models) > len(labels)
        return is_of_models and not any(map(self._name.likeness, models))

    def _remember_labels(self, links: list[PageLink], fresh: set[str], is_unrelated: bool) -> None:
        """Keep what links call their pages. Other models' are only of use while they lead on."""
        for link in links:
            if label := link.text or link.card:
                self._labels[page_key(link.url)][label] = None
                is_new = page_key(link.url) in fresh and self._scorer.score(link) < NAMED
                if (
                    is_new
                    and has_code(label)
                    and (is_unrelated or names_other_model(label, self._name))
                ):
                    self._frontier.isolate(link.url)

    def _guess(self, page: PageSummary) -> None:
        if len(self._guesses) < _MAX_GUESSES and has_sheet(page.product):
            url = guessed_address(page, self._query.producer, self._query.product)
            if url and self._site.contains(url):
                self._guesses.add(url)
                self._frontier.add(url, _GUESS_PRIORITY)

    def _follow_up(self, page: PageSummary, links: list[PageLink], match: ModelMatch) -> None:
        """Queue the specifications of the model's page, or its version in the user's language."""
        key = page_key(page.url)
        others = [link for link in links if page_key(link.url) != key]
        sheets = [] if url_topics(page.url, self._words).specs else self._sheet_links(page, others)
        if not sheets and not has_sheet(match.product) and page is not self._home:
            sheets = [link for link in others if link.is_frame]
        for link in sheets:
            self._spec_links.setdefault(page_key(link.url), match)
        suits = self._locale.suits
        nearer = [link for link in others if suits(link.language or "") > suits(page.language)]
        if self._locale.country is None and suits(page.language):
            nearer = []
        nearer.sort(key=lambda link: -suits(link.language or ""))
        for link in sheets or nearer[:1]:
            self._borda.setdefault(page_key(link.url), self._borda.get(key, 0))
            self._frontier.add(link.url, _FOLLOW_UP + 1 + self._scorer.score(link) / SURE)

    def _sheet_links(self, page: PageSummary, links: list[PageLink]) -> list[PageLink]:
        """The links to specifications, without other products', as in a menu of them all."""
        found = [
            link
            for link in links
            if not link.language
            and (
                text_topics(link.text, self._words).specs or url_topics(link.url, self._words).specs
            )
        ]
        if len({page_key(link.url) for link in found}) == 1:
            return found
        above = segments_of(page.url)
        below = [link for link in found if segments_of(link.url)[: len(above)] == above]
        return below or [link for link in found if self._scorer.score(link) >= NAMED]


def _is_leaf(page: PageSummary) -> bool:
    return page.has_table or has_sheet(page.product)


def _reward(page: PageSummary, url: str, likeness: float, new_links: int) -> float:
    """A sheet that its address announces tells nothing of its neighbours that theirs do not."""
    address = fold_name(" ".join(segments_of(url)))
    is_announced = any(fold_name(name) in address for name in (*page.headings, *page.codes))
    if (page.codes or page.models) and likeness and not is_announced:
        return (likeness - _CHANCE_LIKENESS) / (1 - _CHANCE_LIKENESS)
    return _LIST if new_links >= _LIST_LINKS and not _is_leaf(page) else _NOTHING_NEW
