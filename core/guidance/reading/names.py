"""What a guide is of: its measure, its basis and its segment."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from core.filings.words.scales import without_scale
from core.guidance.reading.ranges import FALLS, RISES
from core.vocabulary.measures import MEASURES, Measure, measure_printed, split_measure
from core.vocabulary.names import NAMES, Words, words

GUIDANCE = r"(?:guidance|outlook|guide|forecasts?|expectations?|targets?|estimates?|projections?)"
SEQUENTIAL = re.compile(r"sequential(?:ly)?|\bq ?[/o] ?q\b|quarter[ -]o\w+[ -]quarter", re.I)
YEARLY = r"year[ -]o(?:ver|n)[ -]year|\by ?[/o] ?y\b"

_BASES = {
    "adjusted": r"adjusted|adj\b\.?|non[-‑– ]?(?:gaap|ifrs)|"
    r"operating(?= (?:eps|(?:earnings|income) per (?:\w+ )?share))",
    "core": "core",
    "organic": "organic(?:ally)?",
    "underlying": "underlying",
    "normalized": "normali[sz]ed",
    "operational": "operational",
    "comparable": r"comparable(?= (?:diluted |currency[ -]neutral |constant[ -]currency )?"
    r"(?:eps|earnings|operating|gross|ebit|net income|basis))",
    "constant currency": r"constant[ -](?:currency|dollars?)|(?:currency|fx)[ -]neutral|\bcc\b|"
    r"(?:ex\.?|excluding)[ -](?:fx|currency|foreign exchange)",
}
_BASIS = re.compile("|".join(rf"\b({pattern})(?![a-z])" for pattern in _BASES.values()), re.I)
_FOOTNOTE = re.compile(
    r"(?<=[a-z)])\d(?:,\d)*\b|(?<=[A-Za-z]) \d(?:,\d)*$|(?<=[A-Z]{3})\d\b|\((?:\d|"
    r"[a-z])(?:, ?\w)*\)|[*†‡^¹²³⁴]"
)
_CHANGE = re.compile(
    rf"(?i)\b(?:growth|change|increase|decrease|decline|expansion|contraction)\b(?: rate| in\b)?|"
    rf"{YEARLY}|{SEQUENTIAL.pattern}"
)
_FALLS, _RISES = (re.compile(rf"(?i)\b(?:{way})\b") for way in (FALLS, RISES))
_SPARE = re.compile(
    rf"(?i)\b(?:{GUIDANCE}|expected|estimated|projected|forecasted|anticipated|updated|revised|"
    r"mid-?point of|range|annual|quarterly|enterprise(?:-wide)?|financial|as reported|"
    r"u\.?s\.? (?=gaap)|ifrs|"
    r"(?:on )?an? (?= *basis)|(?:from )?continuing operations|our|its|fully|"
    r"attributable to(?: (?!per\b)[\w.,&’']+)+)(?![a-z])|\(?%\)?"
)
_DILUTED = re.compile(r"(?i)\b(?:diluted|assuming dilution)\b")
_PER_SHARE = re.compile(r"(?i)\bper (?:\w+ ){0,3}share\b")
_OF_REVENUE = re.compile(
    r"(?i)(?:as an? )?(?:%|percent(?:age)?) of (?:net |total )?(?:sales|rev\w+)"
)
_WHERE = re.compile(r"(?i) (?:in|for|from|at|within) (?:the |our )?(?P<part>.+)")
_NOT_A_LEVEL = re.compile(
    r"(?i)\b(?:impacts?|effects?|headwinds?|tailwinds?|benefits?|savings|synergies|incremental|"
    r"additional|contributions?|charges?|adjustments?|cumulative|run[ -]rate|annualized|"
    r"accreti\w+|dilution|related|industry|market|less|plus|add)\b"
)
_DEDUCTED = re.compile(r"(?i)^less:? (?=capital exp|capex|purchases of property)")
_EITHER_WAY = re.compile(r"(?i)\((?:net )?(?:loss|income|earnings|decline|decrease)\)|/ ?loss")
# The measures that a segment or a product has its own share of.
_DIVISIBLE = frozenset({
    "revenue", "comparable_sales", "gross_profit", "gross_margin", "operating_income",
    "operating_margin", "ebitda", "ebitda_margin",
})  # fmt: skip
_THE_COMPANYS = frozenset({
    "eps", "tax_rate", "diluted_shares", "free_cash_flow", "operating_cash_flow", "capex",
})  # fmt: skip
_IN_PERCENT = {
    "gross_profit": "gross_margin",
    "operating_income": "operating_margin",
    "ebitda": "ebitda_margin",
    "net_income": "net_margin",
    "sga": "sga_ratio",
    "research_and_development": "rnd_intensity",
    "operating_expenses": "opex_ratio",
    "capex": "capex_intensity",
    "free_cash_flow": "fcf_margin",
}
_IDLE = ("diluted", "expense", "dollar", "percent")
_LONGEST = 10


@dataclass(frozen=True, slots=True)
class Name:
    label: str
    measure: Measure | None = None
    part: str = ""
    basis: str = "gaap"
    moves: bool = False
    """Whether it names a growth or a change, not a level."""
    negative: bool = False
    """Whether it names a loss or a decline, so that its figures are printed without a sign."""
    sequential: bool = False

    @property
    def key(self) -> str | None:
        return self.measure.key if self.measure else None

    def of_part(self, part: str) -> "Name":
        """Under a segment's heading. EPS is the company's wherever it stands."""
        is_whole = re.match(r"(?i)total|consolidated", self.label)
        if self.part or is_whole or self.key in _THE_COMPANYS:
            return self
        return replace(self, part=part)

    def on_basis(self, text: str) -> "Name":
        """With any basis that these other words name."""
        return replace(self, basis=basis_in(f"{self.basis} {text}"))

    def under(self, heading: str) -> "Name":
        """On a heading's basis, unless it has its own. Sales and capex are seldom adjusted."""
        basis = basis_in(heading)
        is_plain = basis == "adjusted" and self.key in ("revenue", "comparable_sales", "capex")
        if is_plain or self.basis != "gaap" or re.search(r"(?i)gaap|reported", self.label):
            return self
        return replace(self, basis=basis)

    def per_share(self) -> "Name | None":
        if self.key == "operating_income":
            return read_name(f"{self.label} per share")  # A utility's name for adjusted EPS.
        key = "eps" if self.key in ("net_income", "earnings", "eps") else None
        key = key or (self.measure.per_share if self.measure else None)
        if not key:
            return None
        label = self.label if key == self.key else f"{self.label} per share"
        return replace(self, measure=MEASURES[key], label=label)

    def as_share_of_revenue(self) -> "Name":
        if self.measure and self.measure.kind == "percent":
            return self
        measure = MEASURES.get(_IN_PERCENT.get(self.key or "", ""))
        return replace(self, measure=measure, label=f"{self.label} as a percentage of revenue")


def basis_in(text: str) -> str:
    found = {match.lastindex for match in _BASIS.finditer(text)}
    bases = [basis for place, basis in enumerate(_BASES, 1) if place in found]
    # "Core EPS (non-GAAP)" is core, and no more.
    if {"core", "organic", "comparable", "underlying"}.intersection(bases):
        bases = [basis for basis in bases if basis != "adjusted"]
    return " ".join(bases) or "gaap"


@lru_cache(maxsize=4096)
def read_name(printed: str) -> Name | None:
    """None for what is no name of a level or a growth, such as "impact of currency on sales"."""
    label = " ".join(_FOOTNOTE.sub("", without_scale(printed)).split()).strip(" ,:;.-–—•·")
    label, excludes, excluded = _excluding(_DEDUCTED.sub("", label))
    if _NOT_A_LEVEL.search(label) or not re.search(r"[A-Za-z]{3}|[A-Z]&?[A-Z]", label):
        return None
    core = _SPARE.sub(" ", _CHANGE.sub(" ", _BASIS.sub(" ", _OF_REVENUE.sub(" ", label))))
    if len(words(core)) > _LONGEST:
        return None
    measure, loss, part = _measure(" ".join(core.split()))
    if re.fullmatch(r"(?i)organic growth", label):
        measure = MEASURES["revenue"]
    signed = _EITHER_WAY.search(label)
    falls = _FALLS.search(label) and not _RISES.search(label) and _CHANGE.search(label)
    basis = basis_in(f"{label} {excludes}{excluded}")
    name = Name(
        f"{label}{excludes}{excluded}",
        measure,
        part,
        "adjusted" if excludes and basis == "gaap" else basis,
        moves=bool(_CHANGE.search(label)),
        negative=bool(loss or falls) and not signed,
        sequential=bool(SEQUENTIAL.search(label)),
    )
    return name.as_share_of_revenue() if _OF_REVENUE.search(label) else name


def part_in(heading: str) -> str:
    """The segment that a heading within an outlook names, if it says anything else at all."""
    core = _SPARE.sub(" ", _BASIS.sub(" ", _FOOTNOTE.sub("", without_scale(heading))))
    told = [word for word in core.strip(" :").split() if not _is_spare(words(word), _IN_A_HEADING)]
    return " ".join(told)


_IN_A_HEADING = frozenset(
    words(
        "business current key other additional assumptions metrics measures items highlights "
        "summary unaudited following follows year full fiscal quarter reconciliation update "
        "operating results selected considerations details information corporate new prior low "
        "high end previous initial in to is are as except per share data amounts approximately"
    )
)


def _is_spare(said: Words, also: frozenset[str] = frozenset()) -> bool:
    return all(word in NAMES.neutral or word in also for word in said)


def _excluding(label: str) -> tuple[str, str, str]:
    before, *rest = re.split(r"(?i)(,? \(?(?:excluding|ex\.?|before special) )", label, maxsplit=1)
    return (before, rest[0], rest[1]) if rest else (before, "", "")


def _measure(core: str) -> tuple[Measure | None, bool, str]:
    """The standard measure that ends the name, whether it is a loss, and whose it is."""
    core = _EITHER_WAY.sub(" ", core)
    if _PER_SHARE.search(core):
        core = _PER_SHARE.sub("per share", _DILUTED.sub("", core))
    if whole := _whole(core):
        return *whole, ""
    pieces = core.split()
    where = _WHERE.search(core)
    splits = [(core[: where.start()], where["part"])] if where else []
    splits += [(" ".join(pieces[at:]), " ".join(pieces[:at])) for at in range(1, len(pieces))]
    for name, part in splits:
        if (whole := _whole(name)) and whole[0].key in _DIVISIBLE and not part.endswith(" of"):
            return *whole, part_in(part) or part
    return None, False, ""


def _whole(core: str) -> tuple[Measure, bool] | None:
    said = words(core)
    if named := split_measure(said):
        rest = tuple(word for word in named.rest if word not in _IDLE)
        if _is_spare(rest):
            return named.measure, named.loss
        if said[-1] == "loss" and (profit := _whole(core.rpartition(" ")[0])):
            return profit[0], True
        key = _IN_PERCENT.get(named.measure.key)
        if key and _is_spare(rest, frozenset({"rate", "margin"})):
            return MEASURES[key], False
    printed = measure_printed(core, "money") or measure_printed(core, "per_share")
    return (printed, "loss" in said and "income" not in said) if printed else None
