import pytest

from specsift import InputError
from specsift.document import Page
from specsift.learning.wrappers.related_pages import MAX_REQUESTS, find_related, url_distance

HOME = "https://orla.example"


def page(name, *links, power=None):
    rows = {"Power": power, "Capacity": "1.7 l", "Colour": "Grey", "Weight": "1.4 kg"}
    sheet = "".join(f"<tr><td>{key}</td><td>{value}</td></tr>" for key, value in rows.items())
    menu = "".join(f'<a href="{link}">more</a>' for link in links)
    return f"<h1>{name}</h1><table>{sheet if power else ''}</table>{menu}"


@pytest.fixture
def asked():
    return []


@pytest.fixture
def related(asked):
    def related(start, pages):
        def load(url):
            asked.append(path := url.removeprefix(HOME))
            if path not in pages:
                raise InputError(url, "http_error", "HTTP 404")
            return Page(pages[path], url, url)

        found = find_related(Page(pages[start], start, HOME + start), load)
        return found and found.url.removeprefix(HOME)

    return related


def test_another_product_is_found_through_its_category(related):
    pages = {
        "/p/k1": page("K1", "/about", "/p/gone", "/kettles", power="900 W"),
        "/about": page("About us"),
        "/kettles": page("Kettles", "/p/k1", "/p/k2"),
        "/p/k2": page("K2", power="700 W"),
    }
    assert related("/p/k1", pages) == "/p/k2"


def test_other_views_of_the_product_are_passed_over(related):
    pages = {
        "/p/k1": page(
            "K1", "/p/k1?colour=red", "/p/k1-print", "/p/k1b", "/p/toaster", power="900 W"
        ),
        "/p/k1?colour=red": page("K1 in red", power="950 W"),
        "/p/k1-print": page("K1", power="0.9 kW"),
        "/p/k1b": page("Data sheet", power="900 W"),
        "/p/toaster": page("Toaster", power="700 W"),
    }
    assert related("/p/k1", pages) == "/p/toaster"


def test_the_same_view_of_a_linked_product_is_tried(related):
    pages = {
        "/k1/specs/": page("K1", "/k1/", "/kettles/", power="900 W"),
        "/kettles/": page("Kettles", "/k2/"),
        "/k2/specs/": page("K2", power="700 W"),
    }
    assert related("/k1/specs/", pages) == "/k2/specs/"


def test_the_search_keeps_to_two_links_and_one_server(related, asked):
    pages = {
        "/p/k1": page("K1", "/1", "https://other.example/p/k2", power="900 W"),
        "/1": page("One", "/2"),
        "/2": page("Two", "/p/k2"),
        "/p/k2": page("K2", power="700 W"),
    }
    assert related("/p/k1", pages) is None and asked == ["/1", "/2"]


def test_the_search_ends(related, asked):
    assert (
        related("/p/0", {"/p/0": page("K", *(f"/p/{n}" for n in range(99)), power="9 W")}) is None
    )
    assert len(asked) == MAX_REQUESTS


def test_a_folder_counts_for_more_than_a_name_and_that_for_more_than_a_value():
    paths = ["/cameras/show?name=S550", "/cameras/list?name=D60", "/support/show?name=D60"]
    distances = [url_distance(f"{HOME}/cameras/show?name=D60", HOME + path) for path in paths]
    assert distances == sorted(set(distances))
