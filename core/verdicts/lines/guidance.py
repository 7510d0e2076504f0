"""Lines about management's guidance."""

from collections.abc import Sequence

from core.claims.guidance import read_guidance
from core.figures.checks import Tested, run_each
from core.figures.mentions import company_in
from core.figures.undecided import Undecided
from core.formulas import tree
from core.formulas.tree import Item, Logic, Node
from core.guidance.checks.base import NoGuideRead
from core.guidance.checks.condition import check_guidance, guide_call
from core.guidance.matching import Wanted
from core.guidance.read import guides_of
from core.theses.watch import LineKind
from core.verdicts.lines.condition import Condition
from core.verdicts.lines.outside import Setting, Source


def lacks_a_guide(conditions: Sequence[Condition]) -> bool:
    """Whether a line is undecided for want of a guide that the filing's text may give."""
    return any(isinstance(each.failure, NoGuideRead) for each in conditions)


def _read(text: str, setting: Setting) -> Node | None:
    own, document = setting.own, setting.document
    call = guide_call(own.test) if own and own.test else None
    companies = setting.outside.companies or (company_in(document) if document else ())
    lean = call.arguments[0] if call else _subject_of(own)
    test = read_guidance(text, setting.place is not None, lean, companies, call is not None)
    calls = filter(None, map(guide_call, tree.walk(test))) if test else ()
    return test if all(_is_known(Wanted.of(each.arguments[0]), setting) for each in calls) else None


def _subject_of(claim: Condition | None) -> Node | None:
    """The standard measure that a claim about results is about."""
    node = claim.topic.subject.node if claim and claim.topic else None
    return node if isinstance(node, Item) and node.measure else None


def _is_known(wanted: Wanted, setting: Setting) -> bool:
    """Other words than a standard measure count as a name only if the filing guides it."""
    if wanted.is_any or (wanted.item.measure and not wanted.part):
        return True
    guides = guides_of(setting.document) if setting.document else ()
    return bool(Wanted(wanted.item).among(guides))


def _owns(test: Node) -> bool:
    return guide_call(test) is not None


def _test(test: Node, setting: Setting) -> Tested:
    if setting.document is None:
        raise Undecided("It is tested when a filing gives guidance.")
    if isinstance(test, tree.Not) and isinstance(test.operand, Logic):
        both = test.operand
        other = "or" if both.operator == "and" else "and"
        sides = Logic(other, tree.negate(both.left), tree.negate(both.right))
        return run_each(sides, lambda side: _test(side, setting))
    return check_guidance(
        test, setting.document, setting.earlier, setting.place, setting.outside.guides
    )


GUIDANCE = Source(LineKind.GUIDANCE, _read, _owns, _test)
