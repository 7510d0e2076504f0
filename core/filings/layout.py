"""What every format is first reduced to: paragraphs and grids, with how they were set."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from core.filings.document import Period


@dataclass(slots=True)
class Tag:
    """A number marked up in inline XBRL."""

    concept: str
    context: str
    unit: str
    scale: int
    value: Decimal | None = None
    """None if it is nil, or could not be read."""
    offset: int = 0
    """About where its paragraph prints it."""


@dataclass(slots=True)
class Context:
    period: Period
    dimensions: dict[str, str]


@dataclass(slots=True)
class Markup:
    """The parts of a filing's inline XBRL that are not printed."""

    contexts: dict[str, Context] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)
    hidden: list[Tag] = field(default_factory=list)
    cover: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    """Each `dei` name, such as "TradingSymbol", to its values and their contexts."""


@dataclass(slots=True)
class Paragraph:
    text: str
    page: int = 1
    bold: bool = False
    italic: bool = False
    """Or underlined."""
    size: float = 0
    """Of the type, in points. 0 if not known."""
    level: int = 0
    """From 1, where the format itself says that this is a heading."""
    link: bool = False
    """True if it is all a link within the document, as in a table of contents."""
    indent: float = 0
    speaker: str = ""
    bare: str = ""
    """The text without its raised footnote marks, if it has any."""
    tags: Sequence[Tag] = ()
    furniture: bool = False
    listed: bool = False
    """True for a line of a table of contents."""
    item: int = 0
    """Its depth from 1, where the format itself says that this is in a list."""
    lead: str = ""
    """The words in bold that open it, where the format tells."""


@dataclass(slots=True)
class Cell:
    """In a Grid its edges count columns. Until then they may be points or characters."""

    text: str
    left: float
    right: float
    bare: str = ""
    """The text without its raised footnote marks, if it has any."""
    indent: float = 0
    bold: bool = False
    link: bool = False
    tags: Sequence[Tag] = ()
    carried: bool = False
    """True where a cell of an earlier row reaches down into this one."""
    paragraphs: Sequence[str] = ()
    """Their texts, if it has more than one."""


@dataclass(slots=True)
class Grid:
    rows: list[list[Cell]]
    """Without empty cells. An empty row is a gap."""
    page: int = 1


@dataclass(slots=True)
class Exhibit:
    """The start of a document attached to the main one."""

    title: str
    page: int = 1


Block = Paragraph | Grid | Exhibit


@dataclass(slots=True)
class Layout:
    blocks: list[Block]
    markup: Markup = field(default_factory=Markup)
    paged: bool = False
    """True if the pages are ones that a reader can turn to."""
    header: dict[str, str] = field(default_factory=dict)
    """The fields of an EDGAR submission's header."""
    unclosed: bool = False
    """True if its markup breaks off before the end."""
    warnings: list[str] = field(default_factory=list)
    """What had to be left out of it."""

    def drop_orphans(self) -> None:
        """An exhibit's tags mean nothing without the form's contexts, so read it as untagged."""
        for block in self.blocks if not self.markup.contexts else ():
            if isinstance(block, Paragraph):
                block.tags = ()
            elif isinstance(block, Grid):
                for cell in (cell for row in block.rows for cell in row):
                    cell.tags = ()
