"""The filings held, the question before an upload is shared, and word of a withdrawal."""

from collections.abc import Collection, Sequence

from bot.slack.blocks import (
    Block,
    actions,
    bold,
    button,
    confirmed,
    context,
    dotted,
    escape,
    link,
    section,
)
from bot.slack.intake.request import is_direct
from core.desk.sharing import NeedsConsent
from core.desk.withdrawals import Withdrawn
from core.filings.filing import Filing
from core.text.wording import count

_MOST_FILINGS = 30
_BEYOND_RECALL = (
    "Charts, PDFs, exports, histories and answers already posted stay in Slack, as does the "
    "upload itself: "
    "delete those there."
)


def filing_list(held: Sequence[Filing], removable: Collection[str]) -> list[Block]:
    if not held:
        return [section("No filing is held that can be shown here.")]
    blocks = [section(f"*{count(len(held), 'filing')}*, newest first")]
    for one in held[:_MOST_FILINGS]:
        line = dotted(bold(one.ticker or "?"), link(one.url, one.title), f"`{one.short_id}`")
        blocks.append(section(line, accessory=_remove(one) if one.digest in removable else None))
    if held[_MOST_FILINGS:]:
        blocks.append(context("For the older ones, name a company: `/thesis filings TICKER`."))
    return blocks


def consent_blocks(asked: NeedsConsent, action: str, value: str) -> list[Block]:
    """`action` and `value` are those of the button that repeats the request with consent."""
    where = "another conversation" if is_direct(asked.place or "D") else f"<#{asked.place}>"
    return [
        section(
            f"This would quote {bold(asked.name, 200)} in {where}, to people who cannot see it "
            "here. Everybody who can see that thesis could read the quotes. Share it?"
        ),
        actions(
            button("Share it", action, value, "primary"),
            button("Keep it private", "keep_private", "-"),
        ),
        context(
            "Nothing is shared until you agree. Cancelling the run takes the cards' quotes back, "
            "but PDFs and answers already posted stay."
        ),
    ]


def withdrawn_blocks(done: Withdrawn) -> list[Block]:
    ended = done.ended and f"It ended {count(len(done.ended), 'open run')}."
    gone = (
        "Its text and quotes are deleted."
        if done.erased
        else "Your copy is gone. The same file was also given elsewhere, and that copy stays."
    )
    said = [f"{bold(done.filing.title, 200)} is withdrawn.", gone, ended or None]
    stay = (
        f"The states decided in {escape(', '.join(done.theses), 300)} stay." if done.theses else ""
    )
    return [section(" ".join(filter(None, [*said, stay]))), context(_BEYOND_RECALL)]


def _remove(filing: Filing) -> Block:
    loss = "Its text and quotes are deleted for good, and open runs on it end."
    remove = button("Remove", "remove_filing", filing.digest, "danger")
    return confirmed(remove, "Withdraw this source?", loss, "Withdraw it", "Keep it")
