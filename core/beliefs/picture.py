"""What a pathway's picture says."""

from core.beliefs.pathway import Pathway
from core.charts.pathway import Box, pathway_chart

_CANCELLED = 4


def picture(pathway: Pathway) -> bytes:
    """A PNG. Blocking."""
    cancelled = pathway.cancelled[:_CANCELLED]
    boxes = [
        Box(
            step.node.id,
            f"{step.node.id}  ·  {step.origin}",
            step.node.line,
            step.activation,
            depth,
            step.parent,
            list(map(str, step.readings)),
        )
        for depth, step in pathway.without_repeats().outline()
    ]
    boxes += [
        Box(
            one.node.id,
            f"{one.node.id}  ·  cancelled: {one.reason}",
            one.node.line,
            None,
            figures=list(map(str, one.readings)),
        )
        for one in cancelled
    ]
    clashes = [(one.by.id, one.node.id) for one in cancelled if one.by]
    clashes += [(link.source, link.target) for link in pathway.tensions]
    subtitle = "  ·  ".join(
        filter(None, [pathway.gist, "Bars show activation, not a probability."])
    )
    return pathway_chart(pathway.question, subtitle, boxes, clashes)
