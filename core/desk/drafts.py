"""Helping to write a thesis: a first draft, from a filing or a pitch."""

from dataclasses import dataclass

from core.desk.filings import Filings
from core.errors import BadInput, OutsideFailure
from core.filings.filing import Filing
from core.runs.baselines import best_of
from core.services.model import Usage
from core.theses.access import Actor
from core.theses.ids import clean_ticker
from core.theses.thesis import Claim, Thesis
from core.theses.validation import new_thesis
from core.workflows.workbench import Workbench


@dataclass(frozen=True, slots=True)
class Draft:
    thesis: Thesis
    """Not saved."""
    filing: Filing | None
    note: str | None = None


class Drafts:
    def __init__(self, bench: Workbench, filings: Filings) -> None:
        self._bench = bench
        self._filings = filings

    async def draft(self, actor: Actor, ticker: str, pitch: str = "") -> Draft:
        from core.verdicts.draft import draft_claims
        from core.verdicts.model.pitch import claims_from_pitch

        ticker, model = clean_ticker(ticker), self._bench.model
        filing, note = await self._latest(actor, ticker)
        document = await self._bench.open(filing) if filing else None
        claims: tuple[Claim, ...] = ()
        if pitch.strip() and model is None:
            note = "No model is set to read a pitch, so these claims come from the filing alone."
        elif pitch.strip() and model:
            try:
                claims = await claims_from_pitch(model, pitch, document, Usage())
                if not claims:
                    raise BadInput("The model found no claim in the pitch that a filing can test.")
            except (BadInput, OutsideFailure) as failure:
                if document is None:
                    raise
                note = f"{failure} These claims come from the filing alone."
        if not claims and document:
            claims = await self._bench.workers.run(lambda: draft_claims(document))
        if not claims:
            cause = (
                f"The {filing.title} has too few figures to draft from."
                if filing
                else note or f"No filing of {ticker} is held, and EDGAR is off."
            )
            raise BadInput(f"{cause} Add a 10-K or 10-Q, or write the claims yourself.")
        return Draft(new_thesis(ticker, claims, filing.company if filing else None), filing, note)

    async def _latest(self, actor: Actor, ticker: str) -> tuple[Filing | None, str | None]:
        """The latest report to be had, and why a later one may have been missed."""
        trouble = None
        if self._filings.has_edgar:
            try:
                await self._filings.load_reports(ticker, 1)
            except (BadInput, OutsideFailure) as failure:
                trouble = str(failure)
        return best_of(await self._filings.held_today(actor, ticker)), trouble
