"""A site's wrappers in memory, kept in step with the catalogue, and managing those by hand."""

import os
from copy import copy
from datetime import datetime

from msgspec import Struct

from specsift.batch.session import Session
from specsift.batch.wrapper_files import File, load_wrapper
from specsift.catalog import Catalog
from specsift.catalog.addresses import address_of, site_of
from specsift.catalog.wrappers import State, StoredWrapper
from specsift.errors import UsageError
from specsift.readers.wrappers import Wrapper, wrapper_from_text, wrapper_to_text
from specsift.readers.wrappers.wrapper_set import TrackedWrapper, WrapperSet

# A site with this many sheets that no wrapper reads is likely to have more.
_FIRST_ATTEMPT = 8
# Where attempts do not help, as on pages built by hand, they thin out to one in so many sheets.
_LONGEST_WAIT = 50


class SiteWrapper(Struct, frozen=True):
    """A catalogue's wrapper. `uses` counts the pages it fitted, `misses` those since the last."""

    id: int
    site: str
    state: State
    uses: int
    misses: int
    created_at: datetime
    used_at: datetime | None
    wrapper: Wrapper


class WrapperStore:
    """One site's wrappers. Their counts reach the file on `save`, and new ones at once."""

    def __init__(self, site: str, catalog: Catalog) -> None:
        self.site = site
        self.wrappers = WrapperSet()
        self.is_current = False
        self._catalog = catalog
        self._saved: dict[int, TrackedWrapper] = {}
        self._unread, self._due = 0, _FIRST_ATTEMPT

    @property
    def has_changes(self) -> bool:
        """Whether there is anything to save."""
        return any(tracked != self._saved[tracked.id] for tracked in self.wrappers.tracked)

    def refresh(self) -> None:
        """Take up the wrappers that others have added, and give up those that they dropped."""
        held = {tracked.id: tracked for tracked in self.wrappers.tracked}
        self.wrappers.tracked, self.is_current = [], True
        for row in self._catalog.wrappers.of(self.site):
            if row.id not in held:
                if not (wrapper := _parsed(row)).blocks and not wrapper.fields:
                    continue  # it has only the key paths of price bulletins
                held[row.id] = TrackedWrapper(
                    row.id, wrapper, row.state == "taught", row.uses, row.misses
                )
                self._saved[row.id] = copy(held[row.id])
            self.wrappers.tracked.append(held[row.id])

    def is_due_to_learn(self) -> bool:
        """Count a sheet that no wrapper read, and say whether it is time to learn from one."""
        self._unread += 1
        if is_due := self._unread >= self._due:
            self._due += min(self._due, _LONGEST_WAIT)
        return is_due

    def add_learnt(self, wrapper: Wrapper) -> int:
        """Keep a learnt wrapper, unless another process was first. Gives its id."""
        with self._catalog.transaction():
            self.refresh()
            tracked = self.wrappers.grown_into(wrapper)
            number = tracked.id if tracked else self._add(wrapper, "active")
            for old in self.wrappers.surplus():
                self._catalog.wrappers.drop(old.id)
                self.wrappers.tracked.remove(old)
        return number

    def teach(self, wrapper: Wrapper) -> int:
        """Keep a wrapper of the user's. Gives its id."""
        return self._add(wrapper, "taught")

    def save(self) -> None:
        """Write what has changed."""
        for tracked in self.wrappers.tracked:
            if tracked != (saved := self._saved[tracked.id]):
                state: State = (
                    "taught" if tracked.is_taught else "stale" if tracked.is_stale else "active"
                )
                self._catalog.wrappers.count(
                    tracked.id, state, tracked.uses - saved.uses, tracked.misses
                )
                if tracked.wrapper != saved.wrapper:
                    self._catalog.wrappers.rewrite(tracked.id, wrapper_to_text(tracked.wrapper))
                self._saved[tracked.id] = copy(tracked)

    def _add(self, wrapper: Wrapper, state: State) -> int:
        number = self._catalog.wrappers.add(self.site, wrapper_to_text(wrapper), state)
        self.refresh()
        return number


def wrappers(
    session: Session, *which: str | int, drop: bool = False, add: Wrapper | File | None = None
) -> list[SiteWrapper]:
    """Carry out `specsift.wrappers`, which describes the arguments."""
    if drop and (add or not which):
        raise UsageError("there is nothing to drop; give only the ids or sites of the wrappers")
    if add:
        return _added(session, add, which)
    with session.catalog("write" if drop else "read") as catalog:
        rows = catalog.wrappers.of()
        if which:
            rows = list({row.id: row for name in which for row in _meant(str(name), rows)}.values())
        found = [
            SiteWrapper(
                r.id, r.site, r.state, r.uses, r.misses, r.created_at, r.used_at, _parsed(r)
            )
            for r in rows
        ]
        for row in rows if drop else ():
            catalog.wrappers.drop(row.id)
    return found


def site_named(name: str) -> str:
    """The site that a host, a URL or a folder of saved pages stands for. Raises `UsageError`."""
    site = site_of(name) if "://" in name else None
    if not site and (os.path.isabs(name) or (os.sep in name and os.path.isdir(name))):
        return address_of(name)
    if site := site or (name and site_of(f"https://{name}")):
        return site
    raise UsageError(f"{name!r} is no site; give a host, a URL, or a folder as ./NAME")


def _added(
    session: Session, add: Wrapper | File, which: tuple[str | int, ...]
) -> list[SiteWrapper]:
    if len(which) != 1 or str(which[0]).isdecimal():
        raise UsageError("a wrapper is added for one site; give its host, a URL or a folder")
    site, wrapper = (
        site_named(str(which[0])),
        add if isinstance(add, Wrapper) else load_wrapper(add),
    )
    with session.catalog("create") as catalog:
        number = WrapperStore(site, catalog).teach(wrapper)
    return wrappers(session, number)


def _meant(name: str, rows: list[StoredWrapper]) -> list[StoredWrapper]:
    sites = {name, site_named(name), address_of(name)} if not name.isdecimal() else set()
    if meant := [row for row in rows if str(row.id) == name or row.site in sites]:
        return meant
    raise UsageError(f"{name} is no wrapper's id or site; `specsift wrappers` lists them")


def _parsed(row: StoredWrapper) -> Wrapper:
    return wrapper_from_text(row.text, f"the catalogue's wrapper {row.id}")
