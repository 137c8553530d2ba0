"""Time the reading of a generated Google feed against lxml's bare `iterparse`."""

import argparse
import resource
import tempfile
import time

from lxml import etree

import specsift
from specsift.batch.parts import parts_of
from specsift.knowledge.words import shipped_words
from specsift.sources.feeds import elements_in
from specsift.sources.streams import open_stream

ITEM = """<item><g:id>K{n}</g:id><title>Orla kettle model {n}</title>\
<description>{text}</description><link>https://o.example/p/{n}</link>\
<g:image_link>https://o.example/i/{n}.jpg</g:image_link><g:price>{price}.90 EUR</g:price>\
<g:availability>in_stock</g:availability><g:brand>Orla</g:brand><g:gtin>4006381333931</g:gtin>\
<g:mpn>M{n}</g:mpn><g:condition>new</g:condition><g:color>red</g:color>\
<g:product_type>Home &gt; Kettles</g:product_type><g:product_weight>1.2 kg</g:product_weight>\
<g:product_detail><g:section_name>Power</g:section_name>\
<g:attribute_name>Voltage</g:attribute_name><g:attribute_value>230 V</g:attribute_value>\
</g:product_detail></item>
"""
TEXT = "A steel kettle that boils quickly and quietly. " * 10


def by_lxml(path):
    for _, element in etree.iterparse(path):
        if element.tag == "item":
            yield element
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]


def elements(path):
    with open_stream(path) as stream:
        yield from elements_in(stream, lambda element: element.tag == "item")


WAYS = {
    "lxml": by_lxml,
    "elements": elements,
    "records": lambda path: parts_of([path], words=shipped_words()),
    "typed records": specsift.extract,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=200)
    megabytes = parser.parse_args().megabytes
    with tempfile.NamedTemporaryFile("w", suffix=".xml") as file:
        size = file.write('<rss xmlns:g="http://base.google.com/ns/1.0"><channel>')
        count = 0
        while size < megabytes * 10**6:
            size += file.write(ITEM.format(n=(count := count + 1), price=count % 900, text=TEXT))
        file.write("</channel></rss>")
        file.flush()
        for name, read in WAYS.items():
            start = time.process_time()
            assert sum(1 for _ in read(file.name)) == count
            seconds = time.process_time() - start
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
            print(f"{name:14} {count:,} items in {seconds:.1f} s; peak so far {peak} MB")


if __name__ == "__main__":
    main()
