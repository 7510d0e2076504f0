"""What an update memo says of the thesis's triggers. Each is met, not met or untested."""

from collections.abc import Iterator

from core.market.wording import falsifier as worded_odds
from core.memos.analysis.findings import Finding
from core.memos.outline import Block, Sentence, Table, bullet, note, say
from core.memos.prose.claim_prose import in_words
from core.memos.prose.material import Material
from core.text import wording
from core.theses.thesis import State, Status, TriggerState

# As many as fit on a page.
_MOST_ROWS = 20


def headline(material: Material) -> Sentence | None:
    """None unless the triggers set the memo's verdict: one is met, or there is no claim."""
    states = [_state(one) for one in material.analysis.triggers]
    if TriggerState.MET in states:
        first = material.analysis.triggers[states.index(TriggerState.MET)]
        others = states.count(TriggerState.MET) - 1
        more = f" So {'is' if others == 1 else 'are'} {wording.spelt(others)} more." * bool(others)
        latest = _latest(first, material)
        return latest.but(text=f"The trigger {_quoted(first)} is met. {latest.text}{more}")
    if material.findings:
        return None
    untested = states.count(TriggerState.UNTESTED)
    if untested == len(states):
        return say("The data at hand tests none of the triggers.")
    cited = (c for one in material.analysis.triggers for c in one.verdict.citations[:1])
    but = f", but {wording.spelt(untested)} could not be tested" * bool(untested)
    return say(f"No trigger is met{but}.", *material.sources.of(cited))


def section(material: Material) -> Iterator[Block]:
    triggers = sorted(material.analysis.triggers, key=lambda one: one.verdict.status.rank)
    if not triggers:
        return
    shown, more = triggers[:_MOST_ROWS], len(triggers[_MOST_ROWS:])
    rows = tuple((say(one.claim.text[:300]), _latest(one, material), _state(one)) for one in shown)
    yield Table(head=("Wrong if", "Latest", "State"), rows=rows, widths=(0.38, 0.46, 0.16))
    if more:
        yield note(say(f"The archive has {wording.counted(more, 'more trigger')}, none worse."))
    for one in shown:
        for odds in one.odds:
            chance = say(f"{_quoted(one)}: {worded_odds(odds.but(latest=None))}")
            yield bullet(chance, lead="Projected within four quarters.", spare=2)


def moves(material: Material) -> Iterator[str]:
    """Each that differs from how it was last reviewed."""
    for one in material.analysis.triggers:
        before, now = one.before or Status.UNKNOWN, one.verdict.status
        if before is not now and Status.UNKNOWN not in (before, now):
            was = one.claim.state(before).label
            yield f"the trigger {_quoted(one)} from {was} to {_state(one).label}"


def _state(finding: Finding) -> State:
    return finding.claim.state(finding.verdict.status)


def _quoted(finding: Finding) -> str:
    return f"“{finding.claim.text.rstrip('.')[:300]}”"


def _latest(finding: Finding, material: Material) -> Sentence:
    verdict = finding.verdict
    cited = material.sources.of(verdict.citations)
    if verdict.reason or not verdict.checks:
        return say(verdict.explanation or "No figure or passage settles it.", *cited)
    check = verdict.checks[0]
    room = f", {check.room} away" if check.room else ""
    figure = f"{check.figure.shown} in {check.figure.period_label}"
    return say(f"It was {figure}; the threshold is {in_words(check.bound)}{room}.", *cited)
