"""Everything that the bot answers to or draws, a line each."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass

from bot.slack.delivery.messages import Outgoing
from bot.slack.handlers import (
    adding,
    beliefs,
    checks,
    figure,
    filings,
    forecast,
    guidance,
    history,
    home,
    memo,
    notes,
    picking,
    proposals,
    review,
    team,
    theses,
    writing,
)
from bot.slack.turn import Turn
from bot.slack.views.check import draw_check
from bot.slack.views.memo import draw_memo
from core.runs.run import Run, RunKind

Handler = Callable[[Turn], Awaitable[None]]


@dataclass(frozen=True)
class Command:
    usage: str
    help: str
    handler: Handler
    words: int | None = 1
    """In a mention or a DM, more words than this after it make it a question. None: never."""


_CHECKING = [
    Command("check [THESIS] [FILING]", "check the newest filing, or this one", checks.check, 2),
    Command("upload [THESIS]", "check a file of yours", checks.upload),
    Command("watch [THESIS]", "check each new filing on EDGAR", team.watch),
    Command("unwatch [THESIS]", "stop that", team.unwatch),
    Command("runs [THESIS]", "recent checks, and what each waits for", checks.runs),
    Command("filings [TICKER] [--remove ID]", "list them, or withdraw yours", filings.filings),
    Command("cancel [RUN]", "end a check and save nothing", review.cancel),
    Command("reason TEXT", "say why you decided, in a card's thread", review.reason, None),
]
_WRITING = [
    Command("new [TICKER]", "write a thesis", writing.new),
    Command("draft TICKER [PITCH]", "start from the latest filing", writing.draft, None),
    Command("edit [THESIS]", "change its claims", writing.edit),
    Command("add [TEXT]", "take a thesis from an attached file, or from text", adding.add, None),
    Command("note THESIS TEXT", "attach the desk's own evidence", notes.note, None),
    Command("reviewers [THESIS] [@PEOPLE]", "who decides and edits", team.reviewers),
    Command("archive THESIS", "take it off the book", team.archive),
    Command("restore THESIS", "put it back", team.restore),
]
_LOOKING = [
    Command("list", "the theses that you can see, worst first", theses.list_),
    Command("show [THESIS] [VERSION]", "its claims and where each stands", theses.show, 2),
    Command("history [THESIS]", "its versions, and a chart for each figure", history.history),
    Command("replay [THESIS]", "when it would have tripped in the past", history.replay),
    Command("export [THESIS]", "the thesis file and the decision log", history.export),
]
_RESEARCH = [
    Command("figure TICKER FIGURE", "its history, such as NVDA gross margin", figure.figure, None),
    Command("guidance TICKER", "its guides, revisions and results", guidance.guidance),
    Command("believe [TEXT] [#DOMAIN]", "add a principle of the team's", beliefs.believe, None),
    Command("beliefs [starter]", "list them, or load a starter set", beliefs.beliefs, 5),
    Command("why QUESTION [--hard]", "answer from the team's beliefs", beliefs.why, -1),
    Command(
        "forecast [TICKER] [SCENARIO]",
        "the odds of its price, your levels and its falsifiers",
        forecast.forecast,
        None,
    ),
    Command("memo [TICKER] [HYPOTHESIS]", "test it, in a sourced PDF memo", memo.memo, None),
]
GROUPS = {
    "Check filings": _CHECKING,
    "Write theses": _WRITING,
    "See the book": _LOOKING,
    "Think it through": _RESEARCH,
}
"""As `/thesis help` shows them."""
COMMANDS = {command.usage.split()[0]: command for group in GROUPS.values() for command in group}

CARD_ACTIONS: dict[str, Handler] = {
    "decide": review.decide,
    "approve_rest": review.approve_rest,
    "recheck": review.recheck,
    "cancel": review.cancel,
    "memo_decide": memo.decide,
}
"""By `action_id`, up to any colon. A channel's are handled in turn, so they have to be quick."""

ACTIONS: dict[str, Handler] = {
    "correct": review.open_correction,
    "reason": review.open_reason,
    "pick": picking.open_picker,
    "group": picking.open_group,
    "check_file": checks.check_offered,
    "keep_private": checks.keep_private,
    "remove_filing": filings.remove,
    "reviewers": team.open_reviewers,
    "home": home.show,
    "add_line": proposals.add_line,
    "set_state": proposals.set_state,
    "note_line": notes.choose_line,
    "note_share": notes.share,
    "link": beliefs.decide_link,
    "forecast": forecast.open_form,
    "memo": memo.open_form,
    "memo_changes": memo.open_changes,
    "memo_share": memo.share,
    "memo_track": memo.track,
    "memo_archive": memo.archive,
}

FORMS: dict[str, Handler] = {
    "upload": checks.submit_upload,
    "correct": review.submit_correction,
    "reason": review.submit_reason,
    "pick": picking.submit_picker,
    "group": picking.submit_group,
    "thesis": writing.submit_thesis,
    "draft": writing.submit_draft,
    "note": notes.submit,
    "principle": beliefs.submit_principle,
    "reviewers": team.submit_reviewers,
    "forecast": forecast.submit,
    "memo": memo.submit,
    "memo_changes": memo.submit_changes,
}
"""By `callback_id`."""

SHORTCUTS: dict[str, Handler] = {"note": notes.open_form}
"""By the `callback_id` in manifest.yml."""

RUN_DRAWERS: dict[RunKind, Callable[[Run, str], Iterable[Outgoing]]] = {
    RunKind.CHECK: draw_check,
    RunKind.MEMO: draw_memo,
}
"""Given a run and its channel after each of its events: all the messages that it should have."""

FILES: dict[str, Callable[..., Awaitable[bytes | None]]] = {
    "run_chart": history.run_chart,
    "stored": memo.stored,
}
"""What an `Upload.recipe` names. Called with the desk and the rest of the recipe."""
