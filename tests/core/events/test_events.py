# ruff: noqa: E501
import pytest

from core.claims.events import read_event
from core.events.read import against, events_of
from core.filings.read import read_filing
from core.theses.thesis import Claim, Falsifier, Status
from core.verdicts.arithmetic import judge_by_arithmetic
from core.verdicts.lines.watching import watches
from core.verdicts.verdict import Judge, Reason

CO = "Quillfax Systems, Inc. (the “Company”)"
ON = "On March 3, 2025,"
CFO_LEAVES = f"{ON} Ann Lee resigned as Chief Financial Officer of {CO}."


def filing(text, item="5.02", form="8-K"):
    heading = f"Item {item} Current Matters.\n\n" if item else ""
    cover = f"SECURITIES AND EXCHANGE COMMISSION\n\nFORM {form}\n\nDate of Report: March 3, 2025"
    return read_filing(f"{cover}\n\n{heading}{text}\n\nSIGNATURES\n".encode())


DEPARTURES = f"""
cfo | {CFO_LEAVES}
cfo | {ON} Ann M. Lee, Executive Vice President and Chief Financial Officer of {CO}, notified the Company of her intention to retire, effective May 1, 2025.
cfo | {ON} {CO} announced that its Chief Financial Officer, Ann Lee, will be leaving the Company to pursue other opportunities.
cfo | {ON} the Board appointed Bo Chan as Chief Financial Officer. Mr. Chan succeeds Ann Lee, who has served as the Company’s Chief Financial Officer since 2015.
cfo | {ON} the Board appointed Bo Chan as Chief Financial Officer, succeeding Ann Lee.
cfo | {ON} Bo Chan, currently Chief Operating Officer, was named to succeed Ann Lee as Chief Financial Officer.
cfo | {ON} the Board accepted the resignation of Ann Lee, the Company’s Chief Financial Officer.
cfo | {ON} Ann Lee informed Bo Chan, the Chief Executive Officer, that she will step down as Chief Financial Officer.
cfo | {ON} the Company and Ann Lee, its Senior Vice President, Finance and Chief Financial Officer, mutually agreed that Ms. Lee would separate from the Company.
cfo | Ann Lee will transition from her role as Chief Financial Officer to become President of the Company.
cfo | Ann Lee will continue to serve as Chief Financial Officer until June 1, 2025, when she will retire.
ceo | {ON} the Board of Directors of {CO} terminated the employment of Tom Reyes, President and Chief Executive Officer, without cause.
ceo | {ON} the Board determined that Tom Reyes would separate from the Company and from his officer and director positions. Mr. Reyes has served as Chief Executive Officer since 2015.
ceo | Tom Reyes, the Company’s Chief Executive Officer, will become Executive Chairman of the Board on July 1, 2025.
ceo | Tom Reyes will retire as Chairman and Chief Executive Officer of Quillfax Systems, Inc. (the “Company”) and will remain a director.
ceo | {CO} announced with sadness that Tom Reyes, its founder and CEO, passed away on March 1, 2025.
ceo | Effective March 3, 2025, Tom Reyes ceased to serve as the Company’s President and Chief Executive Officer.
ceo | {ON} the Board appointed Ann Lee, the Company’s Chief Financial Officer, as interim Chief Executive Officer, following the departure of Tom Reyes as Chief Executive Officer.
cfo | Ann Lee has served as Chief Financial Officer since 2020, and her last day will be May 2, 2025.
ceo | {ON} the Board terminated for cause the employment of Tom Reyes, Chief Executive Officer.
coo | The post of Chief Operating Officer is abolished, and Bo Chan will cease to serve in that capacity in May.
 | Tom Reyes, Chief Executive Officer, said that he has no plans to retire or step down.
ceo cfo | Tom Reyes resigned as Chief Executive Officer, and Ann Lee resigned as Chief Financial Officer.
cfo | Bo Chan was named Chief Financial Officer. He replaces Ann Lee, who is retiring.
cfo | Ann Lee was terminated without cause from her position as Chief Financial Officer.
 | Under the plan, Tom Reyes, Chief Executive Officer, would forfeit the award on his resignation.
 | Mr. Reyes’s employment as Chief Executive Officer is extended for a term that will end in 2029.
cfo | Ann Lee, Chief Financial Officer, informed Bo Chan, the Chief Executive Officer, that she will retire.
cfo | Ann Lee, Chief Financial Officer, gave notice under the Severance Policy that she will leave.
chair | Tom Reyes, Chairman and Chief Executive Officer, will step down as Chairman and will continue as Chief Executive Officer.
director | Tom Reyes, the former Chief Executive Officer of Brightwater Corp., resigned from the Board of Directors.
director | Ann Lee notified the Chief Executive Officer of her decision to resign as a director of the Company.
officer | Bo Chan will step down as Chief Accounting Officer. Ann Lee, Chief Financial Officer, will assume his duties.
 | {ON} the Board appointed Bo Chan as Chief Financial Officer. Mr. Chan retired as Chief Financial Officer of Brightwater Corp. in 2019.
 | Mr. Chan served as Chief Executive Officer of Brightwater from 2010 until his retirement.
 | If Tom Reyes, the Chief Executive Officer, resigns for good reason or is terminated, he will receive two years of salary.
 | Upon Mr. Reyes’s resignation for Good Reason as Chief Executive Officer, his awards vest.
 | Bo Chan resigned as Chief Executive Officer of Harbor Freightways LLC, a subsidiary of the Company.
 | Bo Chan, President and Chief Executive Officer of the Company’s Retail segment, will retire.
 | Bo Chan, Chief Executive Officer, Europe, will leave the Company.
 | Tom Reyes, Chief Executive Officer, was also appointed Executive Chairman.
 | Tom Reyes, Chief Executive Officer, has no plans to retire.
 | The Committee approved an award to Ann Lee, Chief Financial Officer, which continues to vest after retirement.
 | Ann Lee, Chief Financial Officer, will take a medical leave of absence.
"""


@pytest.mark.parametrize("row", DEPARTURES.strip("\n").splitlines())
def test_departures(row):
    roles, text = row.split(" | ")
    expected = [f"{role}_departure" for role in roles.split()] or ["governance"]
    assert [one.kind for one in events_of(filing(text))] == expected


FIRM = "independent registered public accounting firm"
OTHERS = f"""
4.01 auditor_change | {ON} the Audit Committee dismissed Alder LLP as the Company’s {FIRM}.
4.01 auditor_change | Alder LLP informed the Company that it declined to stand for re-appointment.
4.01 accountant_update | The committee of the Quillfax 401(k) Plan dismissed Alder LLP as the Plan’s {FIRM}.
4.01 accountant_update | The stockholders ratified the appointment of Alder LLP as the {FIRM}.
4.02 non_reliance | The statements for 2024 should no longer be relied upon.
1.03 bankruptcy | {ON} the Company filed voluntary petitions under chapter 11.
1.03 bankruptcy_update | {ON} the Bankruptcy Court entered an order confirming the Plan.
3.01 delisting | Nasdaq notified the Company that it is not in compliance with Rule 5250(c)(1).
3.01 listing_update | The Company will voluntarily transfer its listing to Nasdaq.
3.01 listing_update | The bid price had been below $1.00. The Company has regained compliance.
2.06 impairment | The Company expects a non-cash goodwill impairment charge of $40 million.
2.05 restructuring | The Board approved a plan to reduce the workforce by 8%.
2.01 acquisition | {ON} the Company completed its previously announced acquisition of Harbor LLC.
2.01 assets_transferred | {ON} the Company completed the sale of its Retail business.
8.01 other going_concern | These conditions raise substantial doubt about our ability to continue as a going concern.
8.01 other | Management’s plans alleviate the conditions that raised substantial doubt about our ability to continue as a going concern.
8.01 other going_concern | There is substantial doubt that we can go on as a going concern. We plan to alleviate the doubt about a going concern by selling shares.
8.01 other material_weakness | These deficiencies together represent a material weakness.
8.01 other | These deficiencies do not represent a material weakness.
8.01 other | A default could raise substantial doubt about our ability to continue as a going concern.
8.01 other material_weakness | Our controls were not effective because of a material weakness in revenue accounting.
8.01 other | Management identified no material weaknesses.
8.01 other | In 2023 we identified a material weakness. The material weakness has been remediated.
"""


@pytest.mark.parametrize("row", OTHERS.strip().splitlines())
def test_other_events(row):
    label, text = row.split(" | ")
    item, *kinds = label.split()
    document = filing(text, item)
    events = events_of(document)
    assert [one.kind for one in events] == kinds
    assert events[0].item == item
    assert all(document.text[e.citation.start : e.citation.end] == e.citation.quote for e in events)


def test_a_notice_of_late_filing():
    text = "NOTIFICATION OF LATE FILING\n\nThe Company is unable to file its Form 10-K on time."
    (event,) = events_of(filing(text, None, "12b-25"))
    assert (event.kind, event.is_alarm) == ("late_filing", True)
    assert event.citation.quote.startswith("The Company is unable")


def test_a_weakness_that_the_baseline_reported_is_no_news():
    now, before = (filing(f"We identified a material weakness in {x}.", None) for x in "AB")
    assert [one.is_alarm for one in against(now, [])] == [True]
    assert [one.is_alarm for one in against(now, [before])] == [False]


def trigger(text, **more):
    return Claim(id="t", text=text, is_trigger=True, **more)


@pytest.mark.parametrize(
    "text",
    ["The CFO leaves", "CEO or CFO departs", "Departure of the CFO", 'event("cfo_departure")',
     "Auditor resigns or the CFO quits", "CFO leaves or revenue falls 10%"],
)  # fmt: skip
def test_a_met_trigger_is_red_by_rule(text):
    verdict = judge_by_arithmetic(trigger(text), filing(CFO_LEAVES))
    assert (verdict.status, verdict.by) == (Status.POSSIBLY_INVALIDATED, Judge.RULE)
    assert (verdict.figure, verdict.checks) == (None, ())
    assert verdict.citations[0].quote == CFO_LEAVES


@pytest.mark.parametrize(
    "text",
    ["CFO leaves abruptly", "CFO Bo Chan leaves", "Brightwater's CFO leaves",
     "The CFO leaves and no successor is named", "The CFO is fired", "The founder steps down"],
)  # fmt: skip
def test_a_condition_that_code_did_not_check_is_left_to_a_reader(text):
    verdict = judge_by_arithmetic(trigger(text), filing(CFO_LEAVES))
    assert (verdict.status, verdict.reason) == (Status.UNKNOWN, Reason.NEEDS_READING)
    assert (verdict.figure, verdict.citations[0].quote) == (None, CFO_LEAVES)


@pytest.mark.parametrize(
    "text",
    ["The CEO leaves", "Auditor resigns", "Any restatement", "They take a goodwill impairment",
     "An impairment over $1bn", "A large acquisition"],
)  # fmt: skip
def test_a_filing_that_does_not_report_it_leaves_it_untested(text):
    verdict = judge_by_arithmetic(trigger(text), filing(CFO_LEAVES))
    assert (verdict.status, verdict.reason) == (Status.UNKNOWN, Reason.NOT_DISCLOSED)
    (watch,) = watches(trigger(text))
    assert watch.kind == "event"
    assert watch.read_as


@pytest.mark.parametrize(
    "text", ["Impairments exceed 5% of loans", "User acquisition slows", "The acquisition closes"]
)
def test_a_figure_or_a_known_deal_is_not_any_such_event(text):
    assert read_event(text) is None


def test_claims_and_falsifiers():
    def status(text, *falsifiers):
        claim = Claim(id="c", text=text, falsifiers=tuple(Falsifier(text=f) for f in falsifiers))
        return judge_by_arithmetic(claim, filing(CFO_LEAVES)).status

    assert status("The CFO stays") is Status.WEAKENED
    assert status("The CEO and CFO stay") is Status.WEAKENED
    assert status("The CEO stays") is status("No restatements") is Status.UNKNOWN
    assert status("The CFO remains disciplined") is Status.UNKNOWN
    assert status("Management is stable", "The CFO leaves") is Status.POSSIBLY_INVALIDATED


def test_an_items_title_is_no_delisting_notice():
    title = "Notice of Delisting or Failure to Satisfy a Continued Listing Rule or Standard."
    moved = f"{title}\n\n{ON} {CO} chose to voluntarily move its listing to another exchange."
    assert [one.kind for one in events_of(filing(moved, "3.01"))] == ["listing_update"]


def test_a_notice_is_dated_by_its_cover_and_a_weakness_that_it_recalls_is_read():
    said = "For the quarter ended March 31, 2024, the report noted four material weaknesses."
    document = filing(f"{ON} Ash LLP resigned as auditor. {said}", "4.01")
    assert str(document.period_end) == "2025-03-03"
    judged = [
        judge_by_arithmetic(Claim(id="c", text=text), document)
        for text in ("No material weakness", "The auditor stays")
    ]
    assert [one.reason or one.status for one in judged] == ["needs_reading", "weakened"]


def test_an_8_k_may_say_that_a_report_is_late():
    late = filing(f"{CO} will be unable to file its annual report on Form 10-K on time.", "8.01")
    assert "late_filing" in [one.kind for one in events_of(late)]


@pytest.mark.parametrize(
    ("text", "met"),
    [
        ("There's a change of CFO", True),
        ("The CFO seat changes hands", True),
        ("We lose the CFO for any reason", True),
        ("CFO is fired or quits", True),
        ("They hire a new CEO", None),
    ],
)
def test_idle_words_add_no_condition(text, met):
    document = filing(f"{CFO_LEAVES} The Chief Executive Officer will seek her successor.")
    assert (
        judge_by_arithmetic(Claim(id="t", text=text, is_trigger=True), document).status.met is met
    )


WRITE_OFF = "In March we recorded a goodwill impairment charge of $12 million."


@pytest.mark.parametrize(
    "text",
    [
        "A goodwill impairment is recorded",
        "Any goodwill or intangible impairment",
        "The CFO leaves or a goodwill impairment",
        "A goodwill impairment or the moat erodes",
    ],
)
def test_an_event_told_in_passing_reaches_a_reader_from_any_clause(text):
    line = Claim(id="t", text=text, is_trigger=True)
    verdict = judge_by_arithmetic(line, filing(WRITE_OFF, item="8.01"))
    assert verdict.reason is Reason.NEEDS_READING
    assert [one.quote for one in verdict.citations] == [WRITE_OFF]


@pytest.mark.parametrize(
    ("text", "is_trigger", "reason"),
    [
        ("The CEO leaves or the moat erodes", True, Reason.NEEDS_READING),
        ("The CEO stays and the moat holds", False, Reason.NEEDS_READING),
        ("The CEO leaves and no successor is named", True, Reason.NOT_DISCLOSED),
        ("No big restructuring needed", False, Reason.NOT_DISCLOSED),
    ],
)
def test_silence_on_an_event_does_not_hide_a_clause_that_stands_alone(text, is_trigger, reason):
    line = Claim(id="t", text=text, is_trigger=is_trigger)
    assert judge_by_arithmetic(line, filing(CFO_LEAVES)).reason is reason
