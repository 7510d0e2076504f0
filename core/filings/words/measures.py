"""What a table's words say that its figures measure."""

import re
from enum import Enum, auto
from functools import lru_cache


class Measure(Enum):
    PERCENT = auto()
    PER_SHARE = auto()
    SHARES = auto()
    PRICE = auto()
    """Money for each of something, which no scale line applies to."""
    RATIO = auto()
    HEADCOUNT = auto()
    """Things few enough to be printed one by one, even in a table "in millions"."""
    VOLUME = auto()
    MONEY = auto()
    UNCLEAR = auto()
    """The words point two ways."""


_SHARE = r"(?:shares?|ads|adss|units?)"
_PATTERNS = {
    Measure.PERCENT: (
        r"(?<![\d.])(?<!\d )%|(?<!\d )\bpercent(?:age)?s?\b(?! (?:rent|depletion|of completion))"
    ),
    Measure.SHARES: (
        r"(?:shares|units|stock)(?: outstanding)?,? (?:\w+ )?used (?:in|to|for)|"
        r"(?:number|no\.) of (?:\S+ ){0,3}(?:shares|options|rsus|psus|awards|warrants)|"
        r"(?:weighted|average)(?:(?!price|value|per |cost).){0,50}\b(?:shares|units outstanding)\b|"
        r"weighted[ -]average (?:\S+ ){0,3}(?:stock|basic|diluted)\b(?! (?:price|earn|net))|"
        r"\bshares(?: of common stock)?,? (?:outstanding|issued and outstanding)|\(in shares\)|"
        r"\bshare count|outstanding shares|^common (?:stock|shares) outstanding|"
        r"changes in (?:\S+ ){0,2}shares|^(?:total )?(?:basic|diluted|common|dilutive|"
        r"potential)[\w ]{0,12} shares\b(?! (?:re|iss|acq|pur|held))|"
        r"anti-?dilutive|dilutive (?:effect|impact|securities|potential|stock|common)|"
        r"effect of dilut|"
        r"^denominator|^(?:shares|options|units|rsus|psus)$"
    ),
    Measure.PER_SHARE: (
        r"\bper[ -](?:(?:basic|diluted|common|ordinary|class \w|preferred|and|weighted|"
        rf"average|american|depositary|equivalent) )*{_SHARE}\b|"
        r"\beps\b|exercise price|grant[ -]date fair value|(?:share|stock|closing) price"
    ),
    Measure.RATIO: r"\bratio\b|\(times\)|\bturn(?:s|over ratio)\b|\bcoverage\b|\bleverage\b",
    Measure.PRICE: (
        r"\bper (?!cent)[a-z]|\barp[uam]|\basp\b|\baverage (?:\S+ ){0,2}(?:price|ticket|check|"
        r"fare)|"
        r"\baverage (?:daily rate|order value)|\brevpar\b|\$ ?/ ?[a-z]"
    ),
    Measure.HEADCOUNT: (
        r"\bnumber of\b|\bheadcount\b|\b(?:store|unit|restaurant|employee) count|^days\b(?! past)|"
        r"\(days\)|in days|"
        r"^(?:(?:total|full-time|part-time|new|average|ending|company-\w+|franchised?|licensed|"
        r"retail) )*"
        r"(?:employees|stores|restaurants|warehouses|locations|branches|aircraft|clubs|associates)"
        r"(?: (?:open\w*|closed|at|end|beginning|in operation)\b.*| ?\(.*)?$|\(in years\)|"
        r"\(years\)|\bin years\b"
    ),
    Measure.VOLUME: (
        r"^(?:total )?customers$|"
        r"\b(?:deliveries|shipments|subscribers|policies|connections|memberships|members|users|"
        r"[md]aus?|passengers|"
        r"carloads?|tons|tonnes|barrels|gallons|miles|square f[eo]+t(?:age)?|[mgk]wh?|"
        r"(?:k|mm?)?(?:boed?|bbls?|bpd)|[km]bd|(?:mm?|b)cfe?d?|"
        r"units (?:sold|shipped|delivered)|unit (?:sales|volume)|net add(?:ition)?s|"
        r"membership additions)\b(?!['’]| (?:revenue|sales|fees?|costs?|expenses?|equity|deposits))"
    ),
    Measure.MONEY: (
        r"\b(?:revenues?|sales|income|loss(?:es)?|earnings|profit|expenses?|costs?|cash|assets|"
        r"liabilities|debt|equity|ebitda?|amount|value|tax(?:es)?|capital|dollars)\b|\$"
    ),
}
_COMPILED = {measure: re.compile(pattern) for measure, pattern in _PATTERNS.items()}
_USED_FOR = re.compile(r"\b(?:used (?:in|to|for)|for (?:basic|diluted)|numerator)\b")


@lru_cache(maxsize=8192)
def measures(text: str) -> frozenset[Measure]:
    text = text[:300].lower()
    found = {measure for measure, pattern in _COMPILED.items() if pattern.search(text)}
    if re.search(r"par value|\d shares|authorized", text):
        found -= {Measure.SHARES, Measure.PER_SHARE}
    if Measure.VOLUME in found and re.match(r"revenue (?:ton|passenger|carload)", text):
        found.discard(Measure.MONEY)
    if Measure.PER_SHARE in found:
        found.discard(Measure.PRICE)
        if _USED_FOR.search(text):
            found.discard(Measure.PER_SHARE)
    return frozenset(found)


_BALANCE = re.compile(
    r"\b(?:assets|liabilities|receivables?|payable|inventor(?:y|ies)|goodwill|equity|debt|"
    r"borrowings|cash equivalents|accrued|prepaid|accumulated|backlog|land|buildings|"
    r"equipment|raw materials|finished goods|(?:deferred|unearned) revenues?|"
    r"deferred (?:income )?tax|notes due|carrying|balance|notional|"
    r"work[ -]in[ -]pro\w+|deposits|loans|members|subscribers|employees|stores|current|"
    r"non-?current|outstanding|obligations?)\b"
)
_FLOW = re.compile(
    r"(?<!deferred )(?<!unearned )\b(?:revenues?|sales|income|loss|earnings|profit|expenses?|"
    r"costs?|margin|provision|"
    r"cash (?:provided|used|flows?(?! hedg)|paid)|expenditures|ebitda?|depreciation and|gains?|"
    r"purchases|proceeds|payments|deliveries|charges|benefit|tax rate|statutory)\b"
)
_ALWAYS_A_BALANCE = re.compile(
    r"(?:total |segment |identifiable |consolidated |long-lived )+assets$|total liabilities$|"
    r"(?:total )?(?:contractual )?backlog$|working capital$|"
    r"(?:total|long-term) debt$|(?:total )?assets under (?:management|supervision|custody)|"
    r"(?:tangible )?book value per|(?:total )?remaining performance obligations?$"
)
_OPENING = re.compile(
    r"^(?!.*\b(?:included|recogni[sz]ed)\b).*(?:\bbeginning\b|\bopening balance|"
    r"\bstart of (?:the )?(?:period|year))"
)
_CLOSING = re.compile(
    r"\bend of (?:the )?(?:\w+ )?(?:period|year|quarter)|^ending\b|\bending balances?|"
    r"\bclosing balance|\b(?:at|as of) (?:the )?(?:period|year|quarter)[ -]end|"
    r"\b(?:period|quarter)[ -]end\b|[,-] ?(?:ending|end)$|^balances?$|^(?:funded status|"
    r"net amount recognized)|^(?:less:? )?restricted cash\b"
)


FLOW_ITEM = re.compile(
    r"(?:total |net |operating |diluted |basic )*(?:revenues?|sales|gross (?:profit|margin)|"
    r"(?:income|earnings|profit|loss)(?: \(loss\))?(?: per (?:common )?share)?)$|"
    r"(?:net )?cash (?:provided|used)|capital expenditures|free cash flow",
    re.I,
)
BALANCE_ITEM = re.compile(
    r"(?:total )?(?:(?:merchandise )?inventor(?:y|ies)|goodwill|cash and (?:cash )?equivalents|"
    r"(?:accounts |trade )?receivables?|property,? (?:plant,? )?and equipment|"
    r"(?:(?:stock|share)holders.? )?equity|deposits|loans)(?:,? net)?$",
    re.I,
)


class Timing(Enum):
    OPENING = auto()
    CLOSING = auto()
    BALANCE = auto()
    """Likely, by its words; a cash flow statement has rows of the same names."""
    FLOW = auto()


@lru_cache(maxsize=8192)
def timing(label: str) -> Timing | None:
    label = label[:300].lower()
    if _OPENING.search(label):
        return Timing.OPENING
    if _CLOSING.search(label) or _ALWAYS_A_BALANCE.match(label):
        return Timing.CLOSING
    balance, flow = _BALANCE.search(label), _FLOW.search(label)
    if bool(balance) == bool(flow):
        return None
    return Timing.BALANCE if balance else Timing.FLOW
