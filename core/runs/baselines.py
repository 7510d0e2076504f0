"""Which of a company's other filings a check may lean on."""

from collections.abc import Sequence

from core.filings.filing import Filing

# Three years of reports and releases: enough for any comparison that a claim can ask for.
_PREDECESSORS = 24
REPORTS_A_YEAR = 4


def best_of(held: Sequence[Filing]) -> Filing | None:
    """Of a company's filings, newest first: the latest whole report, or else the latest of all."""
    reports = (one for one in held if one.is_periodic and not one.is_amendment)
    return next(reports, held[0] if held else None)


def predecessors(filing: Filing, held: Sequence[Filing]) -> list[Filing]:
    """Those that came before it, newest first. An undated filing is taken for the latest."""
    others = [one for one in held if one.digest != filing.digest]
    return [one for one in others if not filing.dated or one.precedes(filing)][:_PREDECESSORS]


def baselines_of(earlier: Sequence[Filing]) -> list[Filing]:
    """The previous filing and the reports back to the last annual one.

    A 10-Q repeats little of the 10-K, so text is news only if neither had it.
    """
    reports = []
    # An amendment often holds only a part, such as the directors' pay.
    for one in (one for one in earlier if one.is_periodic and not one.is_amendment):
        reports.append(one)
        if one.is_annual or len(reports) == REPORTS_A_YEAR:
            break
    return [one for one in earlier if one is earlier[0] or one in reports]
