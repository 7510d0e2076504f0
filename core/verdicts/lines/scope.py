"""Whose figure a line is about: the company's, a part's that its heading names, or another's."""

import re
from dataclasses import replace

from core.claims.grammar.commentary import is_commentary
from core.claims.grammar.lexicon import listed, verb_pattern
from core.claims.grammar.refusals import Obstacle
from core.claims.grammar.sentence import Reading
from core.claims.grammar.subjects import WHOLE, Subject
from core.claims.grammar.tokens import has_noun
from core.claims.grammar.topic import Topic
from core.claims.reader import tokens_of
from core.figures.ledger import Ledger
from core.figures.mentions import is_company, is_stranger, is_theme, parts_mentioned
from core.formulas import tree
from core.formulas.tree import Call, Item, Node
from core.text.stems import terms
from core.verdicts.lines.condition import Condition
from core.vocabulary.drivers import is_a_pressure
from core.vocabulary.measures import measures_in
from core.vocabulary.names import plain, telling, words

# No part of a company has these, so a heading before one is only a heading.
_COMPANY_WIDE = {"eps", "diluted_shares", "shares_outstanding", "buybacks", "dividend", "tax_rate"}
_COMPANY_WIDE |= {"dividend_per_share", "dividends_paid", "shareholder_returns", "net_leverage"}
# Nor, in a thesis, has a part these, unless its own name stands before them.
_COMPANY_WIDE |= {"sga", "general_and_administrative", "stock_compensation", "return_on_equity"}
_COMPANY_WIDE |= {"free_cash_flow", "acquisitions_paid"}
_COMPANY_WIDE |= {"interest_expense", "interest_coverage", "operating_cash_flow", "payout_ratio"}
_OPENING_NAME = re.compile(r"[A-Z][\w&-]*(?: [A-Z][\w&-]*)*|i[A-Z]\w+")


def under_its_heading(reading: Reading, ledger: Ledger) -> Reading | None:
    """Under a part's name, a figure is that part's. None under a name that the filing lacks."""
    subject = reading.topic.subject
    is_a_cause = reading.heading is None and subject.name
    if (
        reading.heading
        and is_commentary(reading.lead)
        and not parts_mentioned(reading.lead, ledger)
    ):
        return reading
    if reading.lead and not is_a_cause and is_stranger(reading.lead, ledger):
        return None
    if (
        reading.lead
        and reading.heading is None
        and not (subject.name or _is_common(reading.lead, ledger))
    ):
        return None
    if reading.heading is None or _needs_no_heading(subject):
        return _under_two_names(reading, ledger) or _after_an_unread_part(reading, ledger)
    parts = parts_mentioned(reading.lead, ledger)
    if len(parts) != 1:
        is_general = _is_abstract(reading.heading, subject, ledger) or _is_a_motto(reading.lead)
        return reading if is_general and not parts else None
    return _narrowed(reading, parts[0])


def _narrowed(reading: Reading, name: str) -> Reading:
    topic, subject = reading.topic, reading.topic.subject
    figure = narrowed_to(topic.figure, subject.node, name)
    topic = replace(topic, subject=subject.named(name), figure=figure)
    return replace(reading, test=narrowed_to(reading.test, subject.node, name), topic=topic)


def _under_two_names(reading: Reading, ledger: Ledger) -> Reading | None:
    """In "Boots fade: wholesale sales fall", the wholesale sales are still those of Boots."""
    subject, name = reading.topic.subject, reading.topic.subject.name
    if not (reading.heading and name) or subject.whole or is_company_wide(subject):
        return None
    whose = _part_that_opens(reading.lead, ledger) or _row_that_opens(reading.lead, name, ledger)
    if whose is None or not set(words(whose)).isdisjoint(words(name)):
        return None
    return _narrowed(reading, f"{whose} {name}")


def _row_that_opens(lead: str, group: str, ledger: Ledger) -> str | None:
    """Its first word, if a row of that name is printed in the group."""
    first, wanted = words(lead)[:1], set(telling(words(group)))
    if not (first and wanted) or is_company(first[0], ledger):
        return None
    rows = (row for row in ledger.by_word.get(first[0], ()) if words(row.label)[:1] == first)
    is_printed = any(wanted <= set(words(title)) for row in rows for title in row.groups)
    return lead.split()[0] if is_printed else None


def _after_an_unread_part(reading: Reading, ledger: Ledger) -> Reading:
    """In "Cloud stops bleeding and is profitable", the clause that is read is still Cloud's."""
    if not ((unread := _unread_opening(reading)) and reading.parts):
        return reading
    clause, said = reading.parts[0]
    is_bare = not has_noun(tokens_of(said))
    if part := _part_that_opens(unread, ledger):
        whose = part if is_bare or re.match(verb_pattern(), said) else None
    else:
        name = _OPENING_NAME.match(unread) if is_bare else None
        whose = name[0] if name and not _is_the_company(name[0], ledger) else None
    if whose is None:
        return reading
    narrowed = narrowed_to(clause, reading.topic.subject.node, whose)
    return replace(reading, test=tree.substitute(reading.test, clause, narrowed))


def _unread_opening(reading: Reading) -> str:
    """The first clause, without its article, if that was left to a reader."""
    first = tree.conjuncts(reading.test)[0]
    said = str(first.option) if isinstance(first, Call) and first.function == "reading" else ""
    return re.sub(r"(?i)^(?:the|its|our) ", "", said)


def _part_that_opens(text: str, ledger: Ledger) -> str | None:
    return next((one for one in parts_mentioned(text, ledger) if text.startswith(one)), None)


def _is_the_company(name: str, ledger: Ledger) -> bool:
    return is_company(name, ledger) or not terms(name) or set(words(name)) <= listed("idle")


def _is_common(cause: str, ledger: Ledger) -> bool:
    """Whether a cause is an everyday word or the company's own, and so no other company."""
    first = cause.partition(" ")[0]
    is_its_own = is_theme(first, ledger) or parts_mentioned(cause, ledger)
    is_a_word = first.islower() or first.endswith(("ing", "ion", "ity", "s")) or len(first) < 3
    is_known = is_a_pressure(first) or f" {first.lower()}" in ledger.document.text
    return bool(is_its_own or is_a_word or is_known)


def is_company_wide(subject: Subject) -> bool:
    return subject.key in _COMPANY_WIDE or subject.statement == "balance"


def _needs_no_heading(subject: Subject) -> bool:
    return any((subject.name, subject.whole, subject.is_implied, is_company_wide(subject)))


def _is_abstract(heading: str, subject: Subject, ledger: Ledger) -> bool:
    """Any name may head a part's revenue. Other figures are seldom written of a part."""
    ends_abstractly = subject.key != "revenue" and listed("themes") & set(words(heading)[-1:])
    return bool(ends_abstractly) or is_theme(heading, ledger) or is_a_pressure(heading)


def _is_a_motto(lead: str) -> bool:
    """An action on nothing that could be a part: "Sweating the assets", not "Winning in China"."""
    if clause := re.fullmatch(rf"(?P<who>.+?) {verb_pattern()} (?P<what>.+?),?", lead):
        return all(_is_no_part(each) for each in clause.group("who", "what"))
    verb, *rest = lead.split()
    said = [word for word in rest if terms(word) and word not in listed("degrees")]
    # Straight before a noun, as in "Streaming margin", the first word may be a name.
    is_an_action = verb.endswith("ing") and bool(rest) and rest[:1] != said[:1]
    return is_an_action and set(words(" ".join(said))) <= listed("themes")


def _is_no_part(name: str) -> bool:
    return set(words(name)) <= listed("themes") or is_a_pressure(name)


def may_lean(falsifier: Condition, claim: Condition) -> bool:
    """Whether it names no part of the company, while its claim may be about one."""
    assert falsifier.topic
    subject = falsifier.topic.subject
    is_of_the_whole = claim.is_understood and claim.topic and not claim.topic.subject.name
    return not any((falsifier.is_written, subject.name, subject.whole, is_of_the_whole))


def is_of_a_stranger(claim: Condition, topic: Topic, ledger: Ledger) -> bool:
    """Whether the falsifier may be about another's figure, since its claim names the same one."""
    is_headed_by_one = claim.refusal is not None and claim.refusal.obstacle is Obstacle.STRANGER
    names_one = is_headed_by_one or (not claim.is_understood and is_stranger(claim.text, ledger))
    measures = measures_in(words(claim.text))
    return names_one and (topic.subject.is_implied or topic.subject.measure in measures)


def carried_over(reading: Reading, ledger: Ledger) -> tuple[Node, str] | None:
    """The test if "Cloud slows and margin falls" means Cloud's margin, and the part's name."""
    test, carried = reading.test, None
    part = _part_that_opens(_unread_opening(reading), ledger)
    for clause, said in reading.parts:
        items = tree.items(clause)
        if named := [item.name for item in items if item.name]:
            part = named[0] if parts_mentioned(said, ledger) else None
        elif part and WHOLE.isdisjoint(words(said)):
            narrowed = clause
            for item in items:
                narrowed = tree.substitute(narrowed, item, replace(item, name=part))
            test, carried = tree.substitute(test, clause, narrowed), part
    return (test, carried) if carried else None


def as_printed(reading: Reading, text: str, ledger: Ledger) -> Reading:
    """A row of revenue that is named to the letter is meant, and not the total of much that name.

    So "Boat sales" is not "Total boat revenues", nor "Net sales" a total with fees besides.
    And "total equity" is the row of that name, though it has the noncontrolling interests in it.
    """
    face = ledger.faces["income"]
    for item in (each for each in tree.items(reading.test) if each.measure == "revenue"):
        said = telling(words(f"{item.name} revenue"))
        alike = [row for row in face.rows if telling(words(row.label)) == said]
        rows = [row for row in alike[:-1] if row.key == "revenue" and not row.agrees(alike[-1])]
        for label in (row.label for row in rows if " " in row.label):
            if re.search(rf"(?i)(?<!total )\b{re.escape(label)}", text):
                reading = _renamed(reading, item, label)
    if re.search(r"(?i)\btotal equity\b", text) and any(
        plain(row.label) == "total equity" and row.parts for row in ledger.of("equity")
    ):
        return _renamed(reading, Item("equity"), "including noncontrolling")
    return reading


def _renamed(reading: Reading, item: Item, name: str) -> Reading:
    row, topic = replace(item, name=name), reading.topic
    if topic and topic.subject.node == item:
        figure = tree.substitute(topic.figure, item, row)
        topic = replace(topic, subject=topic.subject.named(name), figure=figure)
    return replace(reading, test=tree.substitute(reading.test, item, row), topic=topic)


def narrowed_to(test: Node, subject: Node, part: str) -> Node:
    """Only the subject's first mention: a later one is what it is a share of."""
    if not isinstance(subject, Item):
        return test
    mentions = iter([replace(subject, name=part)])
    return tree.rewrite(test, lambda node: next(mentions, node) if node == subject else None)
