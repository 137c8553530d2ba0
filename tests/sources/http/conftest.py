from contextlib import ExitStack

import pytest

from specsift import FetchOptions, InputError
from specsift.sources.http.fetcher import Fetcher


@pytest.fixture
def fetcher():
    """Opens a fetcher that, unless told to, neither pauses nor retries."""
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(
            Fetcher(FetchOptions(**{"delay": 0, "retries": 0} | options))
        )


@pytest.fixture
def get(fetcher):
    """The response for an address that the user names, in a run of its own."""
    return lambda url, **options: fetcher(**options).submit(url, named=url).result(20)


@pytest.fixture
def fail(get):
    """The error for an address that the user names."""

    def fail(url, **options):
        with pytest.raises(InputError) as caught:
            get(url, **options)
        return caught.value

    return fail
