"""Invented tables whose headings and roles are known, for the judges in `specsift.tables`."""

import random
from dataclasses import dataclass
from itertools import chain

from specsift.document.table import SheetRow
from specsift.knowledge.words import shipped_words

WORDS = shipped_words()
KNOWN_KEYS = sorted(WORDS.known_keys)
LATIN_KEYS = [key for key in KNOWN_KEYS if key.isascii()]
TITLES = {
    name: [*titles, *WORDS.table("datasheets", "columns").get(name, ())]
    for name, titles in WORDS.table("sheets", "columns").items()
}
NOUNS = """voltage current power resistance capacitance time frequency temperature range regulation
rejection accuracy drift hysteresis threshold dissipation energy charge gain noise rate pressure
flow strength modulus elongation hardness viscosity density content absorption efficiency capacity
level factor coefficient torque speed load life distance throughput delay leakage stability class
width height length weight diameter tolerance linearity offset error output input head""".split()
MODIFIERS = """supply input output forward reverse peak gate drain source thermal operating storage
line ripple quiescent dropout rise fall junction tensile flexural impact rated nominal maximum
minimum average surge short-circuit open-circuit cooling heating sound air water holding phase
insulation repetitive continuous pulsed total standby transfer breakdown zero logic""".split()
UNITS = """V mV A mA µA nA W mW kW Ω mΩ kΩ pF nF nC ns µs ms s MHz kHz Hz °C K/W °C/W % dB dBm mm cm
m kg g MPa bar psi l/min m³/h rpm Nm Ah mAh ppm %/°C mV/°C Vdc µVrms LSB Bits dB(A) g/cm³ kJ/m² A²s
%RH Mbps in lb cc Btu/h pcs cycles mV/V Cu.Ins""".split()
SYMBOLS = """VF IR VRRM IFSM trr CJ RθJA TJ TSTG VDD IDD VOUT VIN IQ PSRR tR tF VIH VIL fSCL Pmax
Voc Isc Vmp Imp η RDS(on) VGS(th) Qg Ciss td(on) ID PD ∆VOUT IO TA fosc RL Ts Vc Regline λ Rth(j-a)
en IF(AV) V(BR)DSS hFE gfs tSU;STA""".split()
TEXTS = """Yes;No;Optional;Black;Aluminium alloy;Stainless steel;IP65;Class B;Brushless;R32;SOT-23
;Tempered glass;Wall mounted;Scroll;Copper;Li-ion;LED;USB, RS-485;✓;●;Included;Manual;Inverter;n/a
;2 x HDMI;Natural cooling;Polycarbonate;TO-220;Tape and reel;8-Lead SOIC;Automatic;Standard;Grey
;Screw terminals;CE, FCC, RoHS;Ja;Edelstahl;Schwarz;Oui;不锈钢;支持;Нет;Integrated""".split(";")
REMARKS = """Note 1;See figure 3;Guaranteed by design;AC or DC;Can be adjusted;1, 2;3;At sea level
;Depends on the installation;Sampled, not tested;For reference only;±5%;Fig. 4;a""".split(";")
CONDITIONS = """No load;Full load;Normal mode;Shutdown;Steady state;Pulsed;Cooling;Heating;Rated
;Over temperature;Sleep;Front;23 °C;50 mm/min;1 kHz;Single pulse;Per channel;Min.;Max.;High;Low
;Nom.;dry;8.3 ms half sine;50 Hz;Indoor""".split(";")
BODIES = "ISO", "ASTM D", "DIN", "IEC", "EN", "TM-", "UL"
PINS = "GND VCC VDD SDA SCL EN NC TXD RXD RESET GPIO4 IO12 CS CLK DOUT ADJ VIN ANT BYP".split()
PROSE = """the pin must be connected to ground when this function is not used and a capacitor is
placed close for stable operation of device updated added changed table section initial release
data sheet serial clock enable register sets returns reserved""".split()
NAMES = "Basic;Pro;Plus;Mini;Compact;Large;Eco;Ultra;Home;Studio;Lite;Max Air;Duo;Sport".split(";")
PIN_TITLES = "Pin;Pin No.;Name;Type;I/O;Function;Description;Symbol;No.;Mnemonic;Bit".split(";")
COLUMN_CONDITIONS = (
    ("STC", "NOCT"), ("50 Hz", "60 Hz"), ("Metric", "Imperial"), ("mm", "inch"), ("dry", "cond."),
    ("Cooling", "Heating"), ("230V", "400V"), ("Millimeters", "Inches"),
    ("per 100 g", "per serving"),
)  # fmt: skip
# The kinds of cell in each column of a table that is not of properties, and its titles.
OTHER_TABLES = (
    ("count pin kind text", PIN_TITLES),
    ("count pin text", PIN_TITLES),
    ("pin count count text", PIN_TITLES),
    ("count pin count pin", PIN_TITLES),
    ("version date text", TITLES["other"]),
    ("date version text count", TITLES["other"]),
    ("hex pin text bit", TITLES["other"]),
    ("bit bit bit text", PINS),
    ("text text text", PROSE),
    ("measure figure figure figure figure", ["5min", "10min", "1h", "3h", "20h", "F.V/Time"]),
    ("figure figure figure figure", TITLES["body"]),
    ("figure sparse sparse sparse sparse", [""]),
    ("sparse sparse sparse", [""]),
    ("text count price", TITLES["other"]),
    ("text date count count", TITLES["forum"]),
    ("years", None),
)


@dataclass
class Labelled:
    """Rows of texts, where None goes on from the cell on the left. `headings` are rows' numbers."""

    rows: list
    headings: set
    roles: list

    def sheet_rows(self):
        return [
            SheetRow(
                n,
                [text or "" for text in row],
                frozenset(i for i, t in enumerate(row) if t is None),
            )
            for n, row in enumerate(self.rows)
        ]


class Generator:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.pick, self.between = rng.choice, rng.randint

    def may(self, chance):
        return self.rng.random() < chance

    def table(self):
        return self.junk() if self.may(0.22) else self.properties()

    def word(self):
        return "".join(
            self.pick("bcdfgklmnprstvz") + self.pick("aeiou") for _ in range(self.between(2, 5))
        )

    def sentence(self):
        return " ".join(self.rng.sample(PROSE, self.between(2, 12))).capitalize()

    def number(self):
        size = self.pick((1, 10, 10, 100, 1000, 10000))
        text = f"{self.rng.random() * size:.{self.pick((0, 0, 1, 2))}f}"
        return self.pick(("",) * 12 + ("-", "±", "+", "<")) + text

    def code(self):
        letters = "".join(self.rng.sample("ABCDEFGHKLMNPRSTUX", self.between(1, 4)))
        return self.pick(("", "", "", "1")) + letters + self.pick(("", "-", " "))

    def names(self, count):
        kind = self.pick(("code",) * 6 + ("figure", "word", "watts", "long"))
        stem, start, ending = (
            self.code(),
            self.between(10, 900),
            self.pick(("", "", "A", "-X2", "PE")),
        )
        if kind == "word":
            return [NAMES[(start + n) % len(NAMES)] for n in range(count)]
        stem = {"figure": "", "watts": "", "long": f"{self.word().title()} {stem}"}.get(kind, stem)
        ending = {"figure": "", "watts": "W"}.get(kind, ending)
        return [f"{stem}{start + 5 * n}{ending}" for n in range(count)]

    def title(self, name):
        if self.may(0.06):
            return self.word().title()
        text = self.pick(TITLES[name][: self.pick((2, 6, 99))])
        return self.pick((str.title, str.upper, str.capitalize))(text)

    def key(self, style):
        style = self.pick(("known", "technical", "unknown")) if self.may(0.3) else style
        if style == "symbol":
            return self.pick(("A", "A1", "b", "c", "D", "E", "E1", "e", "L", "θ", "H", "B2"))
        if style == "known":
            return self.pick(self.pick((KNOWN_KEYS, LATIN_KEYS))).capitalize()
        if style == "unknown":
            return " ".join(self.word() for _ in range(self.between(1, 3))).capitalize()
        words = [*self.rng.sample(MODIFIERS, self.between(0, 3)), self.pick(NOUNS)]
        endings = f" at {self.equation()}", " (Note 2)", f" - {self.pick(SYMBOLS)}", ":"
        return " ".join(words).capitalize() + self.pick(("",) * 8 + endings)

    def equation(self):
        parts = (
            f"{self.pick(SYMBOLS)} = {self.number()}{self.pick(UNITS)}"
            for _ in range(self.between(1, 3))
        )
        return ", ".join(parts)

    def value_titles(self):
        """The rows of titles over the columns of values, and their kind."""
        kind = self.pick(("limits",) * 3 + ("one",) * 3 + ("models",) * 5 + ("both", "conditions"))
        limits = self.pick(("min typ max",) * 3 + ("min max", "typ max", "typ", "max")).split()
        limits = [self.title(limit) for limit in limits]
        if kind == "limits":
            over = [self.pick((self.title("value"), self.names(1)[0])), *[None] * (len(limits) - 1)]
            return [over, limits][self.may(0.8) :], kind
        if kind == "one":
            return [[self.pick((self.title("value"),) * 4 + (self.names(1)[0],))]], kind
        if kind == "conditions":
            return [list(self.pick(COLUMN_CONDITIONS))], kind
        names = self.names(self.between(2, self.pick((3, 5, 10))))
        if kind == "models":
            return [names], kind
        names, under = names[:3], self.pick((limits, list(self.pick(COLUMN_CONDITIONS))))
        names = self.pick((names, names, list(self.pick(COLUMN_CONDITIONS))))
        over = [text for name in names for text in (name, *[None] * (len(under) - 1))]
        return [over, under * len(names)], "limits" if under is limits else "models"

    def properties(self):
        over, kind = self.value_titles()
        is_technical = kind == "limits" or self.may(0.3)
        chances = {"symbol": 0.6, "condition": 0.6, "unit": 0.9} if is_technical else {"unit": 0.35}
        chances = {"symbol": 0.05, "condition": 0.08, "method": 0.3 * (kind == "one")} | chances
        extras = [role for role, chance in chances.items() if self.may(chance)]
        after = [role for role in extras if self.may({"unit": 0.6, "symbol": 0}.get(role, 0.2))]
        before = [role for role in extras if role not in after]
        roles = ["key"] * self.pick((1, 1, 1, 1, 2, 2, 3))
        if "symbol" in before and self.may(0.3):
            roles.insert(0, before.pop(0))
        before += ["condition"] * ("condition" in before and self.may(0.25))
        first = ["remark"] * self.may(0.06)
        roles = [
            *first,
            *roles,
            *before,
            *["value"] * len(over[0]),
            *after[::-1],
            *["remark"] * self.may(0.15),
        ]
        headings = self.headings(over, roles, kind)[
            : 0 if self.may(0.45 if kind == "one" else 0.15) else 9
        ]
        body = self.body(roles, kind, is_technical)
        if kind == "one" and self.may(0.4):
            times = self.pick((2, 2, 3)) if len(roles) < 4 else 2
            others = [self.body(roles, kind, is_technical, len(body)) for _ in range(times - 1)]
            rows = [row * times for row in headings]
            rows += [[*chain(*sides)] for sides in zip(body, *others, strict=True)]
            return Labelled(rows, set(range(len(headings))), roles * times)
        rows, numbers = [*headings, *body], set(range(len(headings)))
        if self.may(0.08 if headings else 0.25):
            self.add_neighbours(rows, roles)
        if not headings and self.may(0.3):
            rows.insert(0, [self.key("technical").upper(), *[""] * (len(roles) - 1)])
            rows[0][self.between(1, len(roles) - 1)] = f"{self.key('known')}: {self.names(1)[0]}"
            numbers = {0}
        elif self.may(0.08):
            rows.insert(0, [self.sentence(), *[None] * (len(roles) - 1)])
            numbers = {n + 1 for n in numbers}
        if roles[-1] != "remark" and self.may(0.1):
            numbers |= set(range(len(rows), len(rows) + len(headings)))
            rows += [*headings, *self.body(roles, kind, is_technical)]
        return Labelled(rows, numbers, roles)

    def add_neighbours(self, rows, roles):
        """Columns of the text or the drawing that stands beside a table on its page."""
        for _ in range(self.between(1, 3)):
            roles.append("remark")
            is_prose = self.may(0.5)
            for row in rows:
                label = self.pick((self.number(), self.word(), "", "", ""))
                row.append(self.pick((self.sentence().lower(), "")) if is_prose else label)

    def headings(self, over, roles, kind):
        corner = self.pick(
            ("key", "key", "", "model", "model", "text", "known")
            if kind == "models"
            else ("key",) * 6 + ("", "text")
        )
        titles = []
        for n, role in enumerate(roles):
            if role == "key" and roles.index("key") < n:
                titles.append(self.pick((None, None, "", self.title("key"))))
            elif role == "key":
                texts = {"text": self.sentence()[:24].upper(), "known": self.key("known"), "": ""}
                titles.append(self.title(corner) if corner in TITLES else texts[corner])
            elif role != "value":
                name = "number" if role == "remark" and not n else role
                titles.append(
                    "" if self.may(0.4 if kind == "models" else 0.08) else self.title(name)
                )
            else:
                titles.append("")
        start, is_merged = roles.index("value"), self.may(0.6)
        rows = []
        for n, line in enumerate(over):
            row = list(titles) if is_merged or n == len(over) - 1 else [""] * len(roles)
            row[start : start + len(line)] = line
            rows.append(row)
        return rows

    def body(self, roles, kind, is_technical, count=None):
        style = (
            "technical" if is_technical else self.pick(("known", "known", "technical", "unknown"))
        )
        if kind == "limits" and "unit" not in roles and "symbol" not in roles and self.may(0.5):
            style = "symbol"
        worded = 0.02 if is_technical else self.pick((0, 0.2, 0.4, 0.7))
        unit_in_key, blank = self.may(0.5), self.pick(("", "", "-", "—"))
        rows, above = [], {}
        for number in range(1, (count or self.between(2, self.pick((4, 8, 25)))) + 1):
            if not count and self.may(0.06):
                rows.append([self.key(style).upper(), *[self.pick((None, ""))] * (len(roles) - 1)])
            unit, is_text = self.pick(UNITS), self.may(worded)
            is_same, is_common, row = bool(rows) and self.may(0.2), self.may(0.2), []
            for n, role in enumerate(roles):
                is_further = n and roles[n - 1] == role
                if role == "value":
                    text = self.value(
                        is_text, "" if "unit" in roles or unit_in_key else unit, kind, blank
                    )
                    text = None if is_further and is_common and kind != "limits" else text
                elif role == "key" and is_further:
                    text = self.pick(
                        (None, self.key(style), self.pick(CONDITIONS), self.key(style))
                    )
                elif role == "key":
                    is_outer = roles.count("key") > 1 and n in above and self.may(0.5)
                    text = self.key(style) + f" ({unit})" * (
                        "unit" not in roles and unit_in_key and not is_text
                    )
                    text = self.pick(("", above.get(n, text))) if is_same or is_outer else text
                else:
                    text = self.other(role, number if not n else 0, "" if is_text else unit, blank)
                above[n] = text or above.get(n, "")
                row.append(text)
            rows.append(row)
        return rows

    def value(self, is_text, unit, kind, blank):
        if self.may(0.45 if kind == "limits" else 0.04):
            return blank
        if is_text:
            return self.pick(
                (self.pick(TEXTS).strip(),) * 6
                + (self.word().title(), self.sentence(), self.names(1)[0])
            )
        joint = self.pick(("",) * 9 + (" to ", " x ", "~", "/"))
        return (
            self.number()
            + (joint and joint + self.number())
            + (unit and self.pick(("", " ")) + unit)
        )

    def other(self, role, number, unit, blank):
        if role == "unit":
            return blank if self.may(0.12) or not unit else self.pick((unit,) * 6 + (f"[{unit}]",))
        if role == "symbol":
            return blank if self.may(0.2) else self.pick(SYMBOLS)
        if role == "method":
            return blank if self.may(0.15) else f"{self.pick(BODIES)} {self.between(20, 9000)}"
        if role == "condition":
            return self.pick(
                (
                    blank,
                    blank,
                    self.equation(),
                    self.equation(),
                    self.pick(CONDITIONS).strip(),
                    self.pick((self.names(1)[0], self.sentence())),
                )
            )
        return (
            str(number)
            if number
            else self.pick((blank, blank, self.pick(REMARKS).strip(), self.sentence()))
        )

    def junk(self):
        """Pins, revisions, date codes, a chart's labels, a matrix, or text in columns."""
        makers = {
            "count": str,
            "pin": lambda _: self.pick(PINS),
            "kind": lambda _: self.pick(("I", "O", "I/O", "P", "Input", "Power", "R/W")),
            "text": lambda _: self.sentence(),
            "date": lambda n: self.pick(
                (f"{2010 + n}-0{self.between(1, 9)}-1{n % 9}", f"May {2010 + n}", str(2010 + n))
            ),
            "version": lambda n: self.pick((f"V1.{n}", f"1.{n}", "ABCDEFGHIJ"[n % 10])),
            "figure": lambda _: self.number(),
            "sparse": lambda _: self.pick(("", "", "", self.number(), self.equation())),
            "measure": lambda _: self.number() + "V",
            "hex": lambda n: f"0x{n:02X}",
            "bit": lambda _: self.pick("01X"),
            "price": lambda _: f"${self.between(1, 99)}.99",
        }
        kinds, titles = self.pick(OTHER_TABLES)
        if kinds == "years":
            years = self.pick(
                ([str(2015 + n) for n in range(8)], "Jan Feb Mar Apr May Jun".split())
            )
            rows = [[self.pick(("Year", "Month")), *years], ["Code", *"CDEFGHJK"[: len(years)]]]
            return Labelled(rows * self.between(1, 2), {0, 2}, ["other"] * len(rows[0]))
        kinds = kinds.split()
        rows = [[makers[kind](n) for kind in kinds] for n in range(1, self.between(3, 14))]
        if is_headed := titles[0] and self.may(0.85):
            rows.insert(0, [self.pick(titles).title() for _ in kinds])
        return Labelled(rows, {0} if is_headed else set(), ["other"] * len(kinds))
