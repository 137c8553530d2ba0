"""The wording of answers and refusals, in English and Chinese."""

from collections.abc import Sequence
from typing import Literal

from specsift.records import Answer, Understood

# A sentence names no more things than this. The rows hold the rest.
_NAMED = 10
_NEAREST = 5

_SENTENCES = {
    "end": (".", "。"),
    "gap": (" ", ""),
    "at": ("{what} in {where}", "{where}的{what}"),
    "span": ("{start} to {end}", "{start}至{end}"),
    "all_products": ("all products", "全部产品"),
    "undated": ("undated", "日期不详"),
    "unstated": ("unstated", "未注明"),
    "range": (", range {low}–{high}", "，区间{low}–{high}"),
    "row": ("{subject}: {price} ({when})", "{subject}：{price}（{when}）"),
    "mean": (
        "{subject}: {price} (mean of {count}, {when})",
        "{subject}：{price}（{count}条均价，{when}）",
    ),
    "prices": (
        "There are {count} prices for {subject} ({when})",
        "{subject}共{count}条报价（{when}）",
    ),
    "from_to": (", from {low} to {high}.", "，{low}至{high}。"),
    "lowest": ("Lowest{rank} for {subject} is {parts}.", "{subject}价格{rank}最低的是{parts}。"),
    "highest": ("Highest{rank} for {subject} is {parts}.", "{subject}价格{rank}最高的是{parts}。"),
    "rank": (" (no. {rank})", "（第{rank}名）"),
    "average": (
        "The average for {subject} is {price}, over {count} prices ({when}).",
        "{subject}的均价是{price}（{count}条报价，{when}）。",
    ),
    "median": (
        "The median for {subject} is {price}, over {count} prices ({when}).",
        "{subject}的中位价是{price}（{count}条报价，{when}）。",
    ),
    "each": (" Means: {parts}.", "均价：{parts}。"),
    "spread": (
        "Prices of {subject} are {gap} apart: {parts}.",
        "{subject}最高与最低相差{gap}。{parts}。",
    ),
    "count_market": (
        "{count} markets have prices for {subject}.",
        "{subject}有{count}个市场报价。",
    ),
    "count_product": ("{count} products have prices: {subject}.", "{subject}共{count}种有报价。"),
    "dearer": (
        "The price of {first} is {gap} ({share}) above that of {second}: {parts}.",
        "{first}比{second}贵{gap}（{share}）。{parts}。",
    ),
    "cheaper": (
        "The price of {first} is {gap} ({share}) below that of {second}: {parts}.",
        "{first}比{second}便宜{gap}（{share}）。{parts}。",
    ),
    "equal": ("The prices are the same: {parts}.", "价格相同。{parts}。"),
    "benchmark": ("Compared with {part}.", "参照{part}。"),
    "moves": ("{parts}.", "{parts}。"),
    "up": (
        "{subject} rose by {gap} ({share}), from {old} ({before}) to {new} ({after})",
        "{subject}涨了{gap}（{share}），从{old}（{before}）到{new}（{after}）",
    ),
    "down": (
        "{subject} fell by {gap} ({share}), from {old} ({before}) to {new} ({after})",
        "{subject}降了{gap}（{share}），从{old}（{before}）到{new}（{after}）",
    ),
    "same": (
        "{subject} did not change: {old} ({before}) and {new} ({after})",
        "{subject}价格没变：{old}（{before}），{new}（{after}）",
    ),
    "none_moved": ("No price of {subject} moved that way.", "{subject}没有这样变动的价格。"),
    "none_pass": ("No price of {subject} meets the conditions.", "{subject}没有符合条件的报价。"),
    "excluded": ("Left out: {names}.", "不含{names}。"),
    "ignored": ("Taken as small talk: {names}.", "以下字词未用到：{names}。"),
    "left_out": (
        "{count} prices in other units ({names}) are not compared.",
        "另有{count}条报价的单位不同（{names}），未参与比较。",
    ),
    "no_currency": (
        "{count} prices that state no currency are not compared.",
        "另有{count}条报价未注明币种，未参与比较。",
    ),
    "stale": (
        "Left out: {count} prices from sources that end before {since}.",
        "另有{count}条报价的来源在{since}之前已停更，未计入。",
    ),
    # Products
    "has": ("{subject}: {names}", "{subject}：{names}"),
    "matches": ("{count} found: {parts}.", "共找到{count}款：{parts}。"),
    "no_match": ("No product meets the conditions.", "没有符合条件的产品。"),
    "least": (
        "The lowest {attribute}{rank} is that of {parts}.",
        "{attribute}{rank}最低的是{parts}。",
    ),
    "most": (
        "The highest {attribute}{rank} is that of {parts}.",
        "{attribute}{rank}最高的是{parts}。",
    ),
    "mean_of": (
        "The average {attribute} of {count} products is {value}.",
        "{count}款产品的平均{attribute}是{value}。",
    ),
    "higher": (
        " The {attribute} of {subject} is higher by {value}.",
        "{subject}的{attribute}高{value}。",
    ),
    "lower": (
        " The {attribute} of {subject} is lower by {value}.",
        "{subject}的{attribute}低{value}。",
    ),
    "that_is": (" That is {value}.", "即{value}。"),
    "meets": (" The conditions are met by {names}.", "符合条件的是{names}。"),
    "meets_not": (" That does not meet the conditions.", "不符合条件。"),
    "passed_over": (" Taken as small talk: {names}.", "以下字词未用到：{names}。"),
    "silent": (
        " Not counted: {count} with no comparable {attribute}.",
        "另有{count}款没有可比的{attribute}数据。",
    ),
    "not_stated": (
        "The catalogue has no {attribute} for {subject}.",
        "目录里没有{subject}的{attribute}。",
    ),
    "twin": (
        "Some products may state {attribute} as {names}; filter by each key with export --where.",
        "有些产品的{attribute}可能写作{names}，请用 export --where 按各个参数名筛选。",
    ),
    "no_such": (
        "The catalogue has no product that fits “{words}”.",
        "目录里没有与“{words}”相符的产品。",
    ),
    "no_attribute": (
        "None of the products states anything on “{words}”.",
        "这些产品都没有“{words}”的数据。",
    ),
    "which_attribute": (
        "It is unclear which attribute “{words}” is of; name one.",
        "不清楚“{words}”指哪项参数，请写明。",
    ),
    "no_figure": (
        "None of the products states anything that “{words}” could measure.",
        "这些产品没有与“{words}”对应的参数。",
    ),
    "which_currency": (
        "The prices are in different currencies ({names}); name one.",
        "价格的币种不同（{names}），请指定一种。",
    ),
    "no_order": ("“{words}” has no numbers to rank by.", "“{words}”没有可以排序的数值。"),
    "mistake": ("I cannot use “{words}”: {cause}.", "无法使用“{words}”：{cause}。"),
    # Examples
    "ask_price": ("How much is {product} in {market}?", "{market}的{product}多少钱？"),
    "ask_cheapest": ("Where is {product} cheapest?", "{product}哪里最便宜？"),
    "ask_average": ("What is the average price of {product}?", "{product}的均价是多少？"),
    "ask_trend": ("Has {product} gone up?", "{product}涨价了吗？"),
    "ask_comparison": (
        "How much more is {product} in {first} than in {second}?",
        "{first}的{product}比{second}贵多少？",
    ),
    # Refusals
    "nearest": (" Nearest known: {names}.", "最接近的有：{names}。"),
    "empty": (
        "The catalogue holds nothing yet; load prices or products with --db first.",
        "目录还是空的，请先用 --db 存入价格或产品。",
    ),
    "no_subject": (
        "The question names no product; say which you mean.",
        "问题里没有产品名，请说明要查什么。",
    ),
    "unknown": (
        "I do not know “{words}”; use a product or place that the catalogue has, or leave it out.",
        "不认识“{words}”，请换成目录里有的产品或地点，或者去掉它。",
    ),
    "unusable": (
        "The catalogue cannot answer the part “{words}”; ask without it.",
        "目录里的数据回答不了“{words}”这部分，请去掉后再问。",
    ),
    "remark": (
        "It is unclear whether “{words}” is wanted or left out; name it alone, or after “except”.",
        "不清楚是只查“{words}”还是不要它，请单独问，或者写“除了{words}”。",
    ),
    "forecast": (
        "“{words}” asks for a forecast; the catalogue has only published prices.",
        "“{words}”问的是将来，目录里只有已发布的价格。",
    ),
    "no_product": ("The catalogue has no prices for “{words}”.", "目录里没有“{words}”的价格。"),
    "no_place": ("The catalogue has no prices from “{words}”.", "目录里没有“{words}”的市场报价。"),
    "no_date": (
        "“{words}” is no date; write it as in 2027-01-31.",
        "“{words}”不是有效日期，请写成2027-01-31这样。",
    ),
    "no_data": ("There are no prices for {subject}.", "没有{subject}的报价。"),
    "no_data_then": ("There are no prices for {subject} on {when}.", "{when}没有{subject}的报价。"),
    "one_day": (
        "A trend needs two dates, and {subject} has no such pair of prices ({when}).",
        "看涨跌需要前后两个日期的报价，{subject}的数据不够（{when}）。",
    ),
    "one_side": (
        "A comparison needs two products, places or dates; name both.",
        "比较需要两个产品、地点或日期，请把两边都写上。",
    ),
    "too_much": (
        "I cannot combine these parts; ask for one at a time.",
        "这几个条件无法合在一起算，请分开问。",
    ),
    "too_few": ("There are only {count} to rank.", "只有{count}项可以排名。"),
    "too_many": (
        "The question covers over {count} prices; name a product, a place or fewer days.",
        "问题涉及的报价超过{count}条，请限定产品、地点或日期。",
    ),
    "currencies": (
        "The prices are in different currencies ({names}); name one, or a market or a country.",
        "报价的币种不同（{names}），请指定币种、市场或国家。",
    ),
    "currency_unstated": (
        "The prices state no currency; ask without one, or load them again with --currency.",
        "这些报价没有注明币种，请去掉币种再问，或者用 --currency 重新载入。",
    ),
    "currency": (
        "The prices are in {names}, and currencies are never converted.",
        "报价的币种是{names}，不做汇率换算。",
    ),
    "units": (
        "Prices per {names} cannot be converted to prices per {unit}.",
        "按“{names}”计的价格无法换算成按“{unit}”计。",
    ),
    "unit_unstated": (
        "The prices state no unit; ask without one, or load them again with --unit.",
        "这些报价没有注明单位，请去掉单位再问，或者用 --unit 重新载入。",
    ),
    "apart": (
        "{names} are priced in units that cannot be compared.",
        "{names}的计价单位无法比较。",
    ),
}


class Wording:
    """Call it with a sentence's name and its fields. A list is written out."""

    def __init__(self, language: Literal["en", "zh"]) -> None:
        self.language = language
        self._is_chinese = language == "zh"

    def __call__(self, sentence: str, /, **fields: object) -> str:
        for name, field in fields.items():
            if isinstance(field, list):
                fields[name] = self.listed(field, long=name == "parts")
        return _SENTENCES[sentence][self._is_chinese].format(**fields)

    def listed(self, names: Sequence[str], long: bool = False) -> str:
        """The first few names, set off by commas, or by semicolons if they are `long`."""
        shown = [*names[:_NAMED], "…"] if names[_NAMED:] else names
        return (("; ", "；") if long else (", ", "、"))[self._is_chinese].join(shown)

    def currency(self, code: str) -> str:
        """A currency as it is written after an amount."""
        return "元" if self._is_chinese and code == "CNY" else code


class RefusalError(Exception):
    """Why a question has no answer: a sentence with its fields, and the nearest known names."""

    def __init__(self, sentence: str, /, nearest: Sequence[str] = (), **fields: object) -> None:
        super().__init__(sentence)
        self._sentence, self._fields = sentence, fields
        self._nearest = list(nearest[:_NEAREST])

    def answer(self, question: str, understood: Understood) -> Answer:
        """The record that says so."""
        say = Wording(understood.language)
        text = say(self._sentence, **self._fields)
        if self._nearest:
            text += say("nearest", names=self._nearest)
        nearest = tuple(self._nearest)
        return Answer(
            question=question, answered=False, text=text, understood=understood, nearest=nearest
        )


def figure(number: float) -> str:
    """A number with two decimals at most, or with three digits if it is below one."""
    return f"{number:,.2f}".rstrip("0").rstrip(".") if abs(number) >= 1 else f"{number:.3g}"
