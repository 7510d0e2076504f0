"""A yearly rate over several past years: "3-year CAGR", "10% a year since 2021"."""

import re
from dataclasses import dataclass, replace

from core.claims.grammar.refusals import Unread
from core.formulas import tree
from core.formulas.periods import read_period
from core.formulas.tree import Call, Node
from core.text.numbers import CARDINAL, read_number

_YEAR = r"(?:fy\s?|fiscal\s)?(?:20[0-9]{2})|fy\s?[0-9]{2}"
_COUNT = rf"[2-9]|10|{CARDINAL}"
_YEARLY = re.compile(
    r"(?i)\bcagr\b|\b(?:a|per|each) year\b|\bannual(?:ly|i[sz]ed)?\b|\bpa\b|\bcompound"
)
_SPANS = [
    re.compile(rf"(?i)\(?\b(?:{shape})\b\)?")
    for shape in (
        rf"(?:(?:across|over|from|for|between|in) )?(?P<since>{_YEAR})\s?(?:-|to|and|through)\s?"
        rf"(?P<until>{_YEAR}|[0-9]{{2}})",
        rf"(?<!est )(?:since|from|vs|off) (?P<since>{_YEAR})",
        rf"(?:over|across|for|in) the (?:last|past) (?P<years>{_COUNT}) years",
        rf"(?P<years>{_COUNT})[\s-]?(?:years?|yrs?|y)(?= .*\bcagr)",
        rf"(?<=cagr )over (?P<years>{_COUNT}) years",
    )
]
# Without "compounds", these words may as well be a time to come.
_COMPOUNDS_OVER = re.compile(rf"(?i)(\bcompounds\b.*\bover) ((?:{_COUNT}) years)\b")
_MULTIPLES = {"doubled": 2, "tripled": 3, "quadrupled": 4}
_MULTIPLIED = re.compile(
    rf"(?i)\bha(?:s|ve) (?P<bound>at least |more than )?(?P<times>{'|'.join(_MULTIPLES)}) "
    rf"(?:over|in) (?:the (?:last|past) )?(?P<years>{_COUNT}) years\b"
)
_SUMMED = re.compile(
    r"(?i)\bcumulative\b(?!.*\bgrow).*?"
    rf"\b((?:over|across|in|for) the (?:last|past) (?:{_COUNT}) years)"
)


@dataclass(frozen=True)
class Compounding:
    words: str
    since: str
    """The year that it starts from, or a count of years."""
    until: str | None

    def applied(self, test: Node) -> Node:
        """With each growth rate as the yearly rate over these years."""

        def compounded(figure: Node) -> Node:
            if isinstance(figure, Call) and figure.function == "year":
                figure = figure.arguments[0]
            if not (isinstance(figure, Call) and figure.function == "growth" and not figure.option):
                return figure
            rate = replace(figure, function="cagr", option=self.since)
            return Call("during", (rate,), self.until) if self.until else rate

        if (changed := tree.each_figure(test, compounded)) == test:
            raise Unread("is several years, and goes with no yearly growth", self.words)
        return changed


def split_compounding(text: str) -> tuple[str, Compounding | None]:
    """The text without the years that a yearly rate is over, and those years."""
    if summed := _SUMMED.search(text):
        why = "asks for a sum of several years, which is not worked out. Write a year's average"
        raise Unread(why, summed[1])
    text = _COMPOUNDS_OVER.sub(r"\1 the last \2", _MULTIPLIED.sub(_as_yearly_rate, text))
    found = next(filter(None, (span.search(text) for span in _SPANS)), None)
    if found is None or not _YEARLY.search(text) or "each of" in text:
        return text, None
    parts = found.groupdict()
    since = _year(parts["since"]) if "since" in parts else str(read_number(parts["years"]))
    until = _year(parts["until"]) if parts.get("until") else None
    rest = " ".join(f"{text[: found.start()]} {text[found.end() :]}".split())
    return rest, Compounding(found[0].strip("()"), since, until)


def _as_yearly_rate(said: re.Match[str]) -> str:
    """To have quadrupled in two years is to have compounded at 100% a year."""
    years = int(read_number(said["years"]) or 1)
    rate = (_MULTIPLES[said["times"].lower()] ** (1 / years) - 1) * 100
    bound = said["bound"] or "at least "
    return f"compounds {bound}{round(rate, 2):g}% a year over the last {years} years"


def _year(text: str) -> str:
    return str(read_period(f"FY{text}" if len(text) == 2 else text))
