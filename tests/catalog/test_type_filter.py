import specsift


def test_type_is_the_kind_unless_products_state_a_type(tmp_path):
    db = tmp_path / "shop.db"

    def names_after(line, where):
        list(specsift.extract(specsift.Html(line, source=f"{len(line)}.jsonl"), db=db))
        return [product.name for product in specsift.export(db=db, where=where)]

    assert names_after(b'{"name": "Orla L1 Laptop"}', "type = laptop") == ["Orla L1 Laptop"]
    drill = b'{"name": "Ash D2 Drill", "specs": {"Type": "Cordless"}}'
    assert names_after(drill, "type = cordless") == ["Ash D2 Drill"]
