"""The day from which a claim's "next year" is counted. It stays until the words change."""

from datetime import date

from core.theses.thesis import Claim, Thesis


def dated(thesis: Thesis, before: Thesis | None, today: date) -> Thesis:
    def with_its_day(claim: Claim) -> Claim:
        old = before.claim(claim.id) if before else None
        if old and old.texts == claim.texts:
            return claim.but(written=old.written)
        return claim.but(written=claim.written or today) if _is_relative(claim) else claim

    return thesis.with_lines(map(with_its_day, thesis.lines))


def undated(thesis: Thesis) -> Thesis:
    """As a thesis file has it."""
    return thesis.with_lines(line.but(written=None) for line in thesis.lines)


def _is_relative(claim: Claim) -> bool:
    from core.claims.reader import horizon_of  # `list` and `show` start faster without the grammar.

    return any(horizon.months for horizon in filter(None, map(horizon_of, claim.texts)))
