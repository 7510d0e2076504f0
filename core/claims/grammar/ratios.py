"""Words that make a ratio of the subject: "under 6% of revenue", "below 2x EBITDA", "mix"."""

from dataclasses import dataclass

from core.claims.grammar.refusals import Unread
from core.claims.grammar.rules import Rules
from core.claims.grammar.slots import Said, Slots
from core.claims.grammar.subjects import (
    THE_WHOLE,
    Subject,
    of_measure,
    ratio_of,
    read_subject,
    share_of,
)
from core.formulas.tree import Item

_NUMERATORS = {"fcf_conversion": "free_cash_flow", "payout_ratio": "dividends_paid"}
_IS_A_RATIO = "is a percentage already, and cannot be a part of something else"


@dataclass(frozen=True)
class Parts:
    subject: Subject
    whole: Subject | None
    slots: Slots


RATIOS = Rules[Parts, Subject]()


def as_ratio(subject: Subject, slots: Slots) -> Subject:
    return RATIOS.first(Parts(subject, read_subject(slots.whole), slots)) or subject


@RATIOS.rule("The largest customer is under 10% of sales", "largest_customer < 10%")
def concentration(it: Parts) -> Subject | None:
    return it.subject if it.subject.key == "largest_customer" else None


@RATIOS.rule("Net debt under 2x EBITDA", "net_debt / ttm(ebitda) < 2x")
def multiple_of(it: Parts) -> Subject | None:
    subject, whole = it.subject, it.whole
    if whole is None or it.slots.unit != "ratio":
        return None
    if subject.kind == "percent" and whole.kind != "percent":
        raise Unread(_IS_A_RATIO, subject.title)
    return (
        subject if subject.kind == "ratio" and whole.key == "ebitda" else ratio_of(subject, whole)
    )


@RATIOS.rule("Payout under 60% of FCF", "share(dividends_paid, free_cash_flow) < 60%")
def ratio_with_its_base(it: Parts) -> Subject | None:
    part = _NUMERATORS.get(it.subject.key or "")
    return share_of(of_measure(part), it.whole) if part and it.whole else None


@RATIOS.rule("GM above 40% of revenue", "gross_margin > 40%")
def percentage_already(it: Parts) -> Subject | None:
    if it.subject.kind != "percent":
        return None
    if it.whole and it.whole.node != Item("revenue"):
        raise Unread(_IS_A_RATIO, it.subject.title)
    return it.subject


@RATIOS.rule("SBC < 10% of revs", "share(stock_compensation, revenue) < 10%")
def percent_of(it: Parts) -> Subject | None:
    return share_of(it.subject, it.whole) if it.whole else None


@RATIOS.rule("Cloud mix above 30%", 'share("Cloud", revenue) > 30%')
def mix(it: Parts) -> Subject | None:
    if Said.SHARE not in it.slots.said or it.slots.unit not in (None, "percent", "points"):
        return None
    word = it.slots.said[Said.SHARE]
    if it.subject.statement == "balance" or (word.word == "share" and it.subject.measure is None):
        raise Unread("does not say of what. Write “mix”, or “of revenue”", word)
    return share_of(it.subject, THE_WHOLE if it.subject.name else of_measure("revenue"))


@RATIOS.rule("SG&A leverages by 25bps+", "change(share(sga, revenue)) <= -25bps")
def amount_in_points(it: Parts) -> Subject | None:
    slots, measure = it.slots, it.subject.measure
    in_points = slots.unit == "points" or Said.LEVERAGE in slots.said
    if measure is None or not in_points or slots.growth or slots.comparison:
        return None
    if measure.rate:
        return of_measure(measure.rate, it.subject.name)
    return share_of(it.subject, of_measure("revenue")) if measure.cost else None
