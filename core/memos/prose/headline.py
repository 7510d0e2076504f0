"""The sentence under a memo's verdict. Its counts are those of the memo's tables."""

from collections import Counter
from collections.abc import Iterator

from core.memos.analysis.findings import Finding
from core.memos.outline import Sentence, say
from core.memos.prose import claim_prose
from core.memos.prose.material import Material
from core.text import wording
from core.theses.thesis import Status
from core.verdicts.verdict import Judge

_IN_ORDER = (Status.POSSIBLY_INVALIDATED, Status.WEAKENED, Status.SUPPORTED, Status.UNKNOWN)


def headline(material: Material) -> Sentence:
    status, stated = material.analysis.status, material.analysis.stated
    counts = list(_counts(material))
    met = [one for one in material.analysis.triggers if one.verdict.status.met]
    if met:
        result = claim_prose.result(met[0], material.sources)
        said = f"The trigger “{met[0].claim.text.rstrip('.')[:300]}” is met."
        return result.but(text=" ".join([said, result.text, *counts]))
    if not stated:
        cited = (c for one in material.analysis.triggers for c in one.verdict.citations[:1])
        return say(" ".join(counts), *material.sources.of(cited))
    deciding = next((f for f in stated if f.verdict.status is status), material.by_concern[0])
    result = claim_prose.result(deciding, material.sources)
    if status is not Status.SUPPORTED and (number := material.number(deciding)):
        counts.append(f"Claim {number}, “{deciding.claim.text.rstrip('.')[:300]}”:")
    overruled = deciding.verdict.checks and deciding.verdict.by is Judge.REVIEWER
    why = [one.text for one in claim_prose.review(deciding)] if overruled else []
    return result.but(text=" ".join([*counts, result.text, *why]))


def _counts(material: Material) -> Iterator[str]:
    stated, triggers = material.analysis.stated, material.analysis.triggers
    if stated[1:]:
        yield _tally(stated, "claim")
    if implied := len(material.findings) - len(stated):
        yield f"A model drew {wording.spelt(implied)} more from the hypothesis."
    if triggers and not (len(triggers) == 1 and triggers[0].verdict.status.met):
        yield _tally(list(triggers), "trigger")


def _tally(findings: list[Finding], noun: str) -> str:
    states = Counter(one.verdict.status for one in findings)
    label = {state: findings[0].claim.state(state).label for state in states}
    if noun == "claim":
        label[Status.UNKNOWN] = "not settled"
    if noun == "trigger" and set(states) == {Status.SUPPORTED}:
        return "No trigger is met."
    if noun == "claim" and set(states) == {Status.UNKNOWN} and findings[1:]:
        return "No claim is settled."
    if len(states) == 1:
        some = {1: f"The {noun} is", 2: f"Both {noun}s are"}.get(len(findings))
        return (
            f"{some or f'All {wording.counted(len(findings), noun)} are'} "
            f"{label[findings[0].verdict.status]}."
        )
    first, *others = (state for state in _IN_ORDER if states[state])
    parts = [
        f"{wording.spelt(states[first])} {'is' if states[first] == 1 else 'are'} {label[first]}"
    ]
    parts += [f"{wording.spelt(states[state])} {label[state]}" for state in others]
    return f"Of the {wording.counted(len(findings), noun)}, {wording.listed(parts)}."
