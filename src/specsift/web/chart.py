"""Where a trend's lines and labels lie. Places are percentages of the plot, from its top left."""

import math
from datetime import date, timedelta
from typing import NamedTuple

from specsift.web.rendering import figure
from specsift.web.services.charting import DailyPrices, Trend

# As many labels as fit side by side on a telephone.
_TICKS = 4
# With more points than this, their dots would hide the line.
_MAX_DOTS = 40
_TABLE_DAYS = 100


class Point(NamedTuple):
    """A day's price at its place."""

    x: float
    y: float
    day: date
    price: float


class ChartLine(NamedTuple):
    """A series as it is drawn. `summary` says in words what the line shows."""

    series: DailyPrices
    points: list[Point]
    has_dots: bool
    summary: str


class Chart(NamedTuple):
    """`prices` and `dates` are the axes' labels with their places. `days` head the table's rows."""

    trend: Trend
    lines: list[ChartLine]
    prices: list[tuple[float, str]]
    dates: list[tuple[float, str]]
    days: list[date]


def chart_of(trend: Trend) -> Chart:
    """The chart of a trend that has at least two days."""
    days = sorted({day for series in trend.series for day in series.points})
    prices = [price for series in trend.series for price in series.points.values()]
    levels, length = _levels(min(prices), max(prices)), (days[-1] - days[0]).days

    def x(day: date) -> float:
        return round(100 * (day - days[0]).days / length, 2)

    def y(price: float) -> float:
        return round(100 * (levels[-1] - price) / (levels[-1] - levels[0]), 2)

    lines = [
        ChartLine(
            series,
            [Point(x(day), y(price), day, price) for day, price in series.points.items()],
            len(series.points) <= _MAX_DOTS,
            _summary(series),
        )
        for series in trend.series
    ]
    steps = (round(length * n / (_TICKS - 1)) for n in range(_TICKS))
    marked = dict.fromkeys(days[0] + timedelta(step) for step in steps)
    form = "%d %b" if days[0].year == days[-1].year or length < 180 else "%b %Y"
    return Chart(
        trend,
        lines,
        [(y(level), figure(level)) for level in levels],
        [(x(day), day.strftime(form).lstrip("0")) for day in marked],
        days[::-1][:_TABLE_DAYS],
    )


def _levels(low: float, high: float) -> list[float]:
    """Round numbers at even steps that enclose the prices."""
    if math.isclose(low, high):
        low, high = low - abs(low) / 10, high + (abs(high) / 10 or 1)
    least = (high - low) / _TICKS
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= least)
    return [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _summary(series: DailyPrices) -> str:
    days, prices = list(series.points), list(series.points.values())
    first, last = (f"{figure(prices[n])} on {days[n]}" for n in (0, -1))
    if len(days) == 1:
        return f"{series.name}: {first}."
    extremes = f"lowest {figure(min(prices))}, highest {figure(max(prices))}"
    return f"{series.name}: from {first} to {last}; {extremes}."
