"""Lines about another company or a group, each tested on its own latest period."""

import re
from dataclasses import replace
from datetime import date

from core.claims.companies import mentions
from core.claims.grammar.topic import topic_of
from core.claims.others import read_of_others
from core.claims.reader import readings
from core.figures import caution
from core.figures.checks import Tested, run_test
from core.figures.undecided import Ambiguous, Missing, Undecided
from core.formulas import tree
from core.formulas.describe import read_as
from core.formulas.parser import parse
from core.formulas.tree import Node
from core.history.groups import run_on_group
from core.history.peers import compare_companies
from core.history.series import History
from core.text.wording import day
from core.theses.watch import LineKind
from core.verdicts.lines.outside import Outside, Setting, Source

# A quarter is reported within 90 days of its end, and a foreign filer's year within 120.
_OVERDUE_DAYS = {False: 91 + 100, True: 365 + 130}
_OURS = re.compile(r"(?i)\b(?:our|own|my|company)\b")


def _read(text: str, setting: Setting) -> Node | None:
    companies, claim = setting.outside.companies, setting.own.test if setting.own else None
    owners = {item.company for item in tree.items(claim)} if claim else set()
    owner = owners.pop() if len(owners) == 1 else None
    lean = topic_of(tree.of_company(claim, None)) if claim and owner else None
    is_falsifier = setting.place is not None
    if test := read_of_others(text, companies, lean, is_falsifier):
        return test
    if not (claim and lean) or _OURS.search(text) or mentions(text, companies):
        return None
    # "Wrong if it falls" and "wrong if capex falls" are about whoever the claim is about.
    test = next(readings(text, lean, is_falsifier, companies=companies)).test
    is_the_same = set(tree.items(test)) <= set(tree.items(tree.of_company(claim, None)))
    return tree.of_company(test, owner) if is_the_same else None


def _owns(test: Node) -> bool:
    return any(item.company for item in tree.items(test))


def _test(test: Node, setting: Setting) -> Tested:
    outside, owners = setting.outside, {item.company for item in tree.items(test)}
    if len(owners) > 1:
        if setting.document is None:
            raise Missing("No filing of the company's own is held to compare.")
        return compare_companies(
            test, setting.document, setting.earlier, outside.histories, setting.place
        )
    owner, plain = str(owners.pop()), tree.of_company(test, None)
    members = next((them for name, them in outside.groups.items() if name.upper() == owner), None)
    if members:
        histories = {ticker: _history(ticker, outside) for ticker in members}
        return _as_theirs(run_on_group(plain, histories, setting.place), owner)
    tested = _on_its_latest(plain, owner, _history(owner, outside), setting.place)
    return _as_theirs(tested, owner)


def _history(ticker: str, outside: Outside) -> History:
    """Raises Missing if there is none, or it has stopped."""
    history = outside.histories.get(ticker)
    ends = [one.period_end for one in history.reports if one.period_end] if history else []
    step = f" {history.missing}" if history is not None and history.missing else ""
    if not (history and ends):
        raise Missing(f"There are no figures of {ticker} yet.{step}")
    ledger = history.reports[0].ledger
    overdue = _OVERDUE_DAYS[bool(ledger and (ledger.document.form or "")[:4] in ("20-F", "40-F"))]
    if ((outside.day or date.min) - max(ends)).days > overdue:
        raise Missing(f"The latest figures of {ticker} are to {day(max(ends))}, too old.{step}")
    return history


def _on_its_latest(test: Node, ticker: str, history: History, falsifier: int | None) -> Tested:
    def run(since: History) -> Tested:
        if (ledger := since.reports[0].ledger) is None:
            raise Missing("No figures could be read.")
        return run_test(test, ledger, since.earlier, falsifier)

    try:
        tested = history.newest(run, recent=True)
    except Undecided as failure:
        kind = type(failure) if isinstance(failure, Missing) else Missing
        raise (Ambiguous if isinstance(failure, Ambiguous) else kind)(
            f"{ticker}: {failure}"
        ) from None
    figure = tested.check.figure
    period = f"{ticker}'s own period: {figure.period_label}, to {day(figure.period_end)}."
    return replace(tested, warnings=(caution.remark(period), *tested.warnings))


def _as_theirs(tested: Tested, owner: str) -> Tested:
    check = tested.check
    test, figure = (tree.of_company(parse(t), owner) for t in (check.test, check.figure.formula))
    check = check.but(
        test=tree.write(test),
        read_as=read_as(test),
        figure=check.figure.but(formula=tree.write(figure)),
    )
    return replace(tested, check=check)


OTHER_COMPANIES = Source(LineKind.OTHER_COMPANY, _read, _owns, _test)
