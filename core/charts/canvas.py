"""One look for every chart, and one lock, since matplotlib is not thread-safe."""

import io
import textwrap
import threading
import warnings
from collections.abc import Callable

from matplotlib import rc_context
from matplotlib.figure import Figure

INK, MUTED, GRID = "#1d1c1d", "#616061", "#e4e4e4"
BLUE, GREEN, AMBER, RED = "#1264a3", "#007a5a", "#b26b00", "#c62842"

_STYLE = {
    # People's text stays text: "$5bn to $6bn" is not mathematics.
    "text.parse_math": False,
    "font.size": 11,
    "text.color": INK,
    "axes.edgecolor": GRID,
    "axes.labelcolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "axes.titlesize": 12,
    "axes.titleweight": "bold",
    "grid.color": GRID,
    "legend.frameon": False,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
}
_DRAWING = threading.Lock()


def png(draw: Callable[[Figure], None], inches: tuple[float, float] = (7.2, 3.8)) -> bytes:
    """What `draw` puts on a figure, as the same bytes each time. It blocks."""
    with _DRAWING, rc_context(_STYLE):  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure(figsize=inches, dpi=140, layout="constrained")
        draw(figure)
        image = io.BytesIO()
        figure.savefig(image, format="png", metadata={"Software": None})
    return image.getvalue()


def wrapped(text: str, width: int = 66, lines: int = 2) -> str:
    return "\n".join(textwrap.wrap(text, width, max_lines=lines, placeholder=" …"))
