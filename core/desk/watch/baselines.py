"""Fetching what a watched filing is to be compared with."""

import logging
from collections.abc import Sequence

from core.desk.filings import Filings
from core.errors import ThesisError
from core.filings.filing import Filing
from core.runs.baselines import REPORTS_A_YEAR
from core.services.edgar.listing import Listing
from core.theses.holding import Holding

log = logging.getLogger(__name__)

RELEASES = 2
"""Some companies announce units and results apart, so the like of a release may be two back."""


async def gather_baselines(
    filings: Filings, holding: Holding, listing: Listing, earlier: Sequence[Listing]
) -> list[Filing]:
    """Hold the reports back to the last annual one, as far as they can be had.

    A check picks its baselines from what is held, so none are returned, except for a release:
    that is best compared with the release before it. `earlier` is newest first.
    """
    originals = [one for one in earlier if not one.is_amendment]
    reports = [one for one in originals if one.is_periodic][:REPORTS_A_YEAR]
    annual = next((place for place, one in enumerate(reports) if one.is_annual), len(reports))
    releases = [one for one in originals if one.is_release and listing.is_release][:RELEASES]
    held = []
    for one in [*releases, *reports[: annual + 1]]:
        try:
            arrival = await filings.fetch(one, background=True)
            held.append(await filings.hold(arrival, holding.ticker, thesis=holding.id))
        except ThesisError as error:
            log.info("Baseline %s could not be had: %s", one.accession, error)
    return held if any(filing.is_current for filing in held) else []
