import struct
import zlib

import pytest

from specsift.document.pdf.pictures import PICTURE_SIDE, page_picture, spots_on_page

SCALE = PICTURE_SIDE / 800
ROWS = [("Input voltage", "12", "V"), ("Output voltage", "12", "V"), ("Weight", "112.5 g", "")]


def corner(box):
    """In the writer's points, to the nearest ten across and the nearest row down."""
    return round(box.left / SCALE, -1), round((box.bottom / SCALE - 100) / 16)


@pytest.mark.parametrize(
    ("key", "value", "at_key", "at_value"),
    [
        ("Weight", "112.5 g", [(50, 2)], [(200, 2)]),
        ("Output voltage", "12 V", [(50, 1)], [(200, 1)]),
        ("Output voltage, rated", "12 volts", [(50, 1)], [(200, 1)]),
        ("", "112.5 g", [], [(200, 2)]),
        ("Weight", "2.5", [(50, 2)], []),
        ("", "", [], []),
    ],
)
def test_a_value_is_marked_beside_its_own_key(pdf, key, value, at_key, at_value):
    content = pdf.text(50, 50, "Cover").page().rows([50, 200, 300], 100, ROWS).save()
    spots = spots_on_page(content, 2, key, value)
    assert ([*map(corner, spots.key)], [*map(corner, spots.value)]) == (at_key, at_value)


def test_a_page_is_a_png_of_what_it_shows(pdf):
    png = page_picture(pdf.draw("1 0 0 rg 0 400 800 400 re f").save(), 1)
    width, height = struct.unpack(">II", png[16:24])
    lines = zlib.decompress(png[png.index(b"IDAT") + 4 : -16])
    assert (width, height, len(lines)) == (PICTURE_SIDE, PICTURE_SIDE, height * (3 * width + 1))
    assert (lines[1:4], lines[-3:]) == (b"\xff\0\0", b"\xff\xff\xff")
