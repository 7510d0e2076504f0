"""How each line of a thesis will be watched, as its author is told on saving it."""

from collections.abc import Collection, Sequence

from core.claims.companies import mentions
from core.claims.grammar.refusals import Obstacle
from core.claims.others import as_companies, group_in
from core.figures.ledger import Ledger, ledger_of
from core.figures.undecided import Unnamed
from core.filings.document import Document
from core.formulas.describe import read_as
from core.theses.thesis import Claim
from core.theses.watch import LineKind, Watch
from core.verdicts.lines.condition import Condition
from core.verdicts.lines.conditions import conditions
from core.verdicts.lines.kinds import WHY, kind_of_unread
from core.verdicts.lines.outside import NOTHING_OUTSIDE, Outside
from core.verdicts.lines.sources import source_of


def watches(
    claim: Claim,
    document: Document | None = None,
    earlier: Sequence[Document] = (),
    outside: Outside = NOTHING_OUTSIDE,
) -> tuple[Watch, ...]:
    """The claim's own, then each falsifier's. With a filing, each is tried on its rows."""
    ledger = ledger_of(document) if document else None
    own, *falsifiers = (
        watch_of(each, ledger, outside.groups)
        for each in conditions(claim, document, earlier, outside)
    )
    return Watch(
        kind=LineKind.MANUAL, why="You judge this one."
    ) if claim.manual else own, *falsifiers


def watch_of(condition: Condition, ledger: Ledger | None, groups: Collection[str] = ()) -> Watch:
    """A reading is shown only if it can run."""
    source = source_of(condition.test) if condition.test else None
    if source is None and (condition.test is None or not condition.is_understood):
        kind = kind_of_unread(condition.text, ledger, groups)
        obstacle = condition.refusal and condition.refusal.obstacle
        if obstacle is Obstacle.PRICE and kind is not LineKind.MANUAL:
            kind = LineKind.PRICE  # Only the reader knows the company's name: "ACME < $150".
        if kind is LineKind.OTHER_COMPANY and not _can_run(condition, ledger, kind):
            return _of_others(condition, groups)
        if not _can_run(condition, ledger, kind):
            return Watch(kind=kind, why=WHY.get(kind) or condition.why_unread)
    assert condition.test
    horizon, tested = condition.horizon, condition.tested
    said = tested.check.read_as if tested else read_as(condition.test)
    return Watch(
        kind=source.kind if source else _figure_or_target(condition),
        read_as=f"{said}, {horizon.words}" if horizon and horizon.words else said,
        why=str(condition.failure) if condition.failure else None,
        today=condition.figure,
        met=tested.check.holds if tested and condition.place is not None else None,
    )


def _of_others(condition: Condition, groups: Collection[str]) -> Watch:
    kind, group = LineKind.OTHER_COMPANY, group_in(condition.text)
    if mentions(condition.text, as_companies(dict.fromkeys(groups, ()))):
        return Watch(kind=kind, why=condition.why_unread)
    if group and len(group) <= 5 and group.upper() in condition.text:
        why = (
            f"No company is known as {group.upper()}. Check the ticker, or add one of its filings."
        )
        return Watch(kind=kind, why=why)
    if group is None:
        return Watch(kind=kind, why=WHY[kind])
    why = f"Who is meant by “{group}”? Give their tickers, and their filings will settle it."
    return Watch(kind=kind, why=why, group=group)


def _figure_or_target(condition: Condition) -> LineKind:
    horizon = condition.horizon
    is_dated = horizon is not None and bool(horizon.words or horizon.period)
    return LineKind.TARGET if is_dated and condition.place is None else LineKind.FIGURE


def _can_run(condition: Condition, ledger: Ledger | None, kind: LineKind) -> bool:
    if condition.test is None or isinstance(condition.failure, Unnamed):
        return False
    if condition.is_written or (ledger and condition.failure):
        return True
    return condition.is_measurable and (kind is LineKind.READING or condition.is_standard)
