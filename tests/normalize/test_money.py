import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from specsift.knowledge.words import shipped_words
from specsift.normalize import find_money, format_amount, parse_money
from specsift.normalize.money import find_prices

WORDS = shipped_words()


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("4 colours from £18.50", "18.50", "GBP"),
        ("Pack of 2 €15", "15", "EUR"),
        (",79 €", "0.79", "EUR"),
        ("$.99", "0.99", None),
        ("R$ 1.759,99", "1759.99", "BRL"),
        ("1 299,- Kč", "1299", "CZK"),
        ("19€99", "19.99", "EUR"),
        ("CHF 1'250.5", "1250.50", "CHF"),
        ("Rs. 1,24,999", "124999", None),
        ("2,480円(税込)", "2480", "JPY"),
        ("34'95 €", "34.95", "EUR"),
        ("１，９８０円", "1980", "JPY"),
        ("١٬٢٥٠٫٥٠ AED", "1250.50", "AED"),
        ("1万2,800円", "12800", "JPY"),
        ("3만원", "30000", "KRW"),
        ("Rp 1,5 juta", "1500000", "IDR"),
        ("₹1.25 lakh", "125000", "INR"),
        ("2,5 млн ₽", "2500000", "RUB"),
        ("15.000 F CFA", "15000", None),
        ("12.5000", "12.50", None),
        ("4 590 грн. 50 коп.", "4590.50", "UAH"),
        ("12 € 50 pieces", "12", "EUR"),
        ("Rp 1,2 jt", "1200000", "IDR"),
    ],
)
def test_reads_the_amount_beside_the_sign(text, amount, currency):
    money = parse_money(text, WORDS)
    assert (format_amount(money.amount), money.currency) == (amount, currency)


@pytest.mark.parametrize("text", ["DIN 912", "25 kN", "6 ft", "12 m/s/2", "3 for 2"])
def test_quantities_are_not_money(text):
    assert list(find_money(text, words=WORDS)) == []


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("0123456789.,- €$RzłEU元¢⁹", max_size=24))
def test_amounts_lie_in_order_within_the_text(text):
    for amounts in (
        find_money(text, words=WORDS),
        find_prices(text, "price", words=WORDS),
    ):
        edges = [edge for money in amounts for edge in (money.start, money.end)]
        assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])


@pytest.mark.parametrize(
    ("text", "sign"), [("Was $30", "$30"), ("Save$9", "$9"), ("US $5", "US $5")]
)
def test_a_word_before_a_dollar_sign_is_not_taken_into_it(text, sign):
    (money,) = find_money(text, words=WORDS)
    assert text[money.start : money.end] == sign
