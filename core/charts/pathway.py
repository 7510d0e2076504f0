"""A pathway as an outline: each belief under the one that lit it, and the cancelled below."""

from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch, Rectangle

from core.charts.canvas import AMBER, BLUE, GREEN, GRID, INK, MUTED, RED, png, wrapped

# Everything is laid out in inches, from the top left.
_WIDTH = 7.6
_INDENT, _DEEPEST = 0.34, 4
_MARGIN = 0.08
_RIGHT = _WIDTH - 0.62
_LINE, _GAP, _PAD = 0.185, 0.11, 0.09
_LETTERS_PER_INCH = 13.2
_BAR = 0.7


@dataclass(frozen=True, slots=True)
class Box:
    id: str
    caption: str
    text: str
    activation: float | None
    """None for one that was cancelled."""
    depth: int = 0
    parent: str | None = None
    figures: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class _Placed:
    box: Box
    text: str
    left: float
    top: float
    height: float

    @property
    def middle(self) -> float:
        return self.top + self.height / 2


def pathway_chart(
    title: str, subtitle: str, boxes: Sequence[Box], clashes: Sequence[tuple[str, str]]
) -> bytes:
    """`boxes` in outline order, the cancelled last. Each clash runs from a rival to its target."""
    heading = wrapped(title, 66)
    below_heading = 0.05 + 0.25 * len(heading.splitlines())
    placed = _lay_out(boxes, below_heading + 0.34)
    height = max((one.top + one.height for one in placed.values()), default=1) + _GAP

    def draw(figure: Figure) -> None:
        figure.set_layout_engine("none")
        axes = figure.add_axes((0.02, 0, 0.96, 1), xlim=(0, _WIDTH), ylim=(height, -0.1))
        axes.set_axis_off()
        axes.text(_MARGIN, 0.05, heading, size=12.5, weight="bold", va="top")
        axes.text(_MARGIN, below_heading + 0.03, subtitle, size=9, color=MUTED, va="top")
        for one in placed.values():
            _draw_box(axes, one)
            if parent := placed.get(one.box.parent or ""):
                trunk = min(parent.left + _INDENT / 2, one.left - _INDENT / 2)
                _arrow(
                    axes, [(trunk, parent.top + parent.height), (trunk, one.middle)], one.left, BLUE
                )
        shown = [(placed[a], placed[b]) for a, b in clashes if a in placed and b in placed]
        for lane, (rival, target) in enumerate(shown):
            x = _RIGHT + 0.18 + 0.42 * lane / max(len(shown), 3)
            colour = RED if target.box.activation is None else AMBER
            route = [(_RIGHT, rival.middle), (x, rival.middle), (x, target.middle)]
            _arrow(axes, route, _RIGHT, colour, dashed=True)

    return png(draw, (_WIDTH / 0.96, height + 0.1))


def _lay_out(boxes: Sequence[Box], top: float) -> dict[str, _Placed]:
    placed: dict[str, _Placed] = {}
    lit = True
    for box in boxes:
        if lit and box.activation is None:
            top, lit = top + _GAP, False
        left = _MARGIN + _INDENT * min(box.depth, _DEEPEST)
        text = wrapped(box.text, _letters(left), 3)
        height = 2 * _PAD + _LINE * (1 + len(text.splitlines()) + len(box.figures))
        placed[box.id] = _Placed(box, text, left, top, height)
        top += height + _GAP
    return placed


def _draw_box(axes: Axes, one: _Placed) -> None:
    box, lit = one.box, one.box.activation is not None
    axes.add_patch(
        FancyBboxPatch(
            (one.left, one.top),
            _RIGHT - one.left,
            one.height,
            boxstyle="round,pad=0,rounding_size=0.06",
            facecolor="#f1f6fb" if lit else "white",
            edgecolor=BLUE if lit else RED,
            linestyle="-" if lit else (0, (3, 2)),
            linewidth=0.8,
        )
    )
    x, y = one.left + 0.12, one.top + _PAD
    caption = wrapped(box.caption, _letters(one.left) - (6 if lit else -10), 1)
    axes.text(x, y + 0.01, caption, size=8.5, color=BLUE if lit else RED, va="top")
    axes.text(
        x, y + _LINE, one.text, size=10, color=INK if lit else MUTED, va="top", linespacing=1.3
    )
    y += _LINE * (1 + len(one.text.splitlines()))
    for number, line in enumerate(box.figures):
        line = wrapped(line, _letters(one.left) + 8, 1)
        axes.text(x, y + _LINE * number + 0.03, line, size=8.5, color=GREEN, va="top")
    if box.activation is not None:
        start, y = _RIGHT - _BAR - 0.45, one.top + _PAD + 0.03
        for share, colour in ((1, GRID), (box.activation, BLUE)):
            axes.add_patch(Rectangle((start, y), _BAR * share, 0.07, color=colour, linewidth=0))
        axes.text(
            _RIGHT - 0.1, y + 0.04, f"{box.activation:.2f}", size=8.5, ha="right", va="center"
        )


def _arrow(
    axes: Axes, route: list[tuple[float, float]], end: float, colour: str, *, dashed: bool = False
) -> None:
    """Along `route`, then level to `end`."""
    xs, ys = zip(*route, (end, route[-1][1]), strict=True)
    axes.plot(xs, ys, color=colour, linewidth=1, linestyle="--" if dashed else "-")
    leftwards = end < xs[-2]
    tip = end + (0.04 if leftwards else -0.04)
    axes.plot(tip, ys[-1], marker="<" if leftwards else ">", color=colour, markersize=5)


def _letters(left: float) -> int:
    return int((_RIGHT - left - 0.24) * _LETTERS_PER_INCH)
