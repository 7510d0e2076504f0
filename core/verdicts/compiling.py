"""A line as it is compiled: by the grammar, or else by a formula that a model once wrote."""

from collections.abc import Sequence

from core.figures import caution
from core.filings.document import Document
from core.theses.thesis import Claim, Status, Tests
from core.theses.watch import LineKind, Watch
from core.verdicts.arithmetic import judge_by_arithmetic
from core.verdicts.lines.outside import Outside
from core.verdicts.lines.watching import watches
from core.verdicts.verdict import Reason, Verdict

WRITTEN_BY_MODEL = caution.remark(
    "A model wrote the formula. Check how it was read: approving keeps it."
)
_AUDITED = (LineKind.FIGURE, LineKind.TARGET, LineKind.GUIDANCE)
BY_HAND = Watch(kind=LineKind.MANUAL, why="You judge this one.")


def compiled(
    claim: Claim,
    known: Sequence[Watch],
    document: Document | None,
    earlier: Sequence[Document],
    outside: Outside,
) -> tuple[Watch, ...]:
    """A watch for each of its texts. `known` are those it had before, if any."""
    found = watches(claim, document, earlier, outside)
    if claim.manual:  # No reader is asked about its falsifiers either.
        return tuple(one if one.is_counted else BY_HAND for one in found)
    if not known:
        return found
    tests = _written(claim, known, [one.today is not None for one in found])
    if any(tests):
        found = watches(claim.with_tests(tests), document, earlier, outside)
    return tuple(
        _audited_as(old, new).but(test=None if own else old.test, asked_on=old.asked_on)
        for new, old, own in zip(found, known, claim.tests, strict=True)
    )


def _audited_as(old: Watch, new: Watch) -> Watch:
    """An audit holds for as long as the sentence is read in the same way."""
    is_same = old.audited == new.checksum
    return new.but(audited=old.audited, objection=old.objection) if is_same else new


def unaudited(claim: Claim, known: Sequence[Watch]) -> list[int]:
    """The places in its texts that the grammar read, and that no model has yet checked."""
    if claim.manual or not known or known[0].kind is LineKind.PRICE:
        return []
    return [
        place
        for place, (watch, own) in enumerate(zip(known, claim.tests, strict=True))
        if watch.kind in _AUDITED
        and watch.is_counted
        and not (own or watch.test or watch.audited is not None)
    ]


def is_in_doubt(claim: Claim, known: Sequence[Watch]) -> bool:
    """Whether arithmetic's verdict should wait for a model, to audit it or to read the line."""
    objections = (one.objection for one, own in zip(known, claim.tests, strict=False) if not own)
    return bool(unaudited(claim, known)) or any(objections)


def measure(
    claim: Claim,
    known: Sequence[Watch],
    document: Document,
    earlier: Sequence[Document],
    outside: Outside,
) -> tuple[Verdict, LineKind | None]:
    """Arithmetic's verdict, with any formula that a model wrote for the line.

    And the line's kind, if no filing of the company will settle it or a falsifier still untested.
    """
    verdict = judge_by_arithmetic(claim, document, earlier, outside)
    verdict = by_known_formulas(claim, known, verdict, document, earlier)
    if verdict.status is not Status.UNKNOWN:
        return verdict, None
    found = zip(
        compiled(claim, (), document, earlier, outside), _counted(claim, verdict), strict=True
    )
    own, *rest = (watch for place, (watch, ran) in enumerate(found) if not (place and ran))
    if not claim.manual and any(watch.kind.is_in_filings for watch in (own, *rest)):
        return verdict, None
    if own.is_counted:  # Nobody need watch it: this time it lacked a price or another's report.
        return verdict, None
    return verdict.but(reason=Reason.NOT_DISCLOSED, explanation=own.why or ""), own.kind


def by_known_formulas(
    claim: Claim,
    known: Sequence[Watch],
    measured: Verdict,
    document: Document,
    earlier: Sequence[Document],
) -> Verdict:
    """`measured`, or the verdict with a model's earlier formulas where those give one."""
    if not known or claim.manual:
        return measured
    tests = _written(claim, known, _counted(claim, measured))
    return by_formulas(claim, tests, measured, document, earlier) or measured


def by_formulas(
    claim: Claim, tests: Tests, measured: Verdict, document: Document, earlier: Sequence[Document]
) -> Verdict | None:
    """Arithmetic's verdict with a model's formulas, if they all run and it is not `unknown`."""
    if not any(tests):
        return None
    verdict = judge_by_arithmetic(claim.with_tests(tests), document, earlier)
    if verdict.status is Status.UNKNOWN or not is_sound(claim, tests, verdict):
        return None
    warnings = (WRITTEN_BY_MODEL, *verdict.warnings)
    return verdict.but(tests=tests, warnings=warnings, pack=measured.pack)


def is_sound(claim: Claim, tests: Tests, verdict: Verdict) -> bool:
    """Whether each formula ran, and no figure both affirms the claim and meets a falsifier."""
    true = [check for check in verdict.checks if check.holds]
    affirming = {check.figure.formula for check in true if check.falsifier is None}
    refuting = {check.figure.formula for check in true if check.falsifier is not None}
    ran = zip(tests, _counted(claim, verdict), strict=True)
    return all(is_counted for test, is_counted in ran if test) and not affirming & refuting


def _counted(claim: Claim, verdict: Verdict) -> list[bool]:
    """For each of its texts, whether arithmetic tested it."""
    tested = {check.falsifier for check in verdict.checks}
    return [place in tested for place in claim.places]


def _written(claim: Claim, known: Sequence[Watch], is_read: Sequence[bool]) -> Tests:
    """A model's formulas, only for the texts that neither a person nor the grammar gave one."""
    return tuple(
        None if own or read else watch.test
        for watch, own, read in zip(known, claim.tests, is_read, strict=True)
    )
