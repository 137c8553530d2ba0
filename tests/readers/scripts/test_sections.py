import json

import specsift

SECTIONS = {
    "Case": {"Material": "Steel", "Lid hinge": "Damped", "Pour guard": "Yes"},
    "Size": {"Height": "21 cm", "Width": "16 cm"},
    "Mains": {"Power": "2200 W", "Voltage": "230 V"},
    "Cable": {"Cable length": "75 cm"},
}


def test_sections_with_few_known_keys_are_read_with_the_others():
    data = [
        {"heading": title, "rows": [{"term": k, "text": v} for k, v in rows.items()]}
        for title, rows in SECTIONS.items()
    ]
    state = json.dumps({"details": None, "blocks": data})
    page = specsift.Html(f'<h1>Tarn Kettle</h1><script type="application/json">{state}</script>')
    assert [(s.group, s.key, s.value) for s in specsift.extract_one(page).specs] == [
        (title, *pair) for title, rows in SECTIONS.items() for pair in rows.items()
    ]
