"""A table's rows as lines, by what its columns are called."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from core.claims.measurable import looks_measurable
from core.claims.splitting import has_predicate
from core.theses.documents import wording
from core.theses.documents.about import names_a_level, names_a_ticker, names_a_title
from core.theses.documents.labels import Role, role_of, words_of
from core.theses.documents.outline import BULLET, Block, Kind


class Column(Enum):
    TICKER = auto()
    LABELLED = auto()
    """Each cell is a line such as "Stop: 34", with the column's name for its label."""
    TYPE = auto()
    TEXT = auto()
    CLAIM = auto()
    TRIGGER = auto()
    METRIC = auto()
    THRESHOLD = auto()
    HOPED = auto()
    ACTION = auto()
    OTHER = auto()


class Line(NamedTuple):
    role: Role
    text: str
    leans: bool = False
    """True for a trigger with no subject, which needs the claim of its row."""


_NAMES = {
    Column.TYPE: r"type|kind|category|section|role|(?:line|row|item) type",
    Column.TEXT: r"text|line|statement|description|item|details?|content|wording",
    Column.METRIC: r"(?:key )?(?:metrics?|kpis?|measure|indicator|signal|variable|factor)(?: \w+)?"
    r"|what (?:to|i|we) (?:watch|track|monitor)",
    Column.THRESHOLD: r"thresholds?|conditions?|criteri(?:on|a)|level|limit|operator|direction|"
    r"comparison|rule|if|when|duration|persistence|(?:trigger|measurable|specific) (?:level|value|"
    r"threshold|point)",
    Column.HOPED: r"(?:(?:original|our|my|thesis) )?(?:target|goal|expect\w+)|green|healthy|"
    r"thesis (?:threshold|level)|bullish|"
    r"on track(?: if)?|(?:must|should) (?:be|stay|hold)",
    Column.ACTION: r"(?:\w+ )?(?:action|response)(?: \w+){0,2}|then|what (?:i|we) (?:\w+ )?do",
    Column.OTHER: r".*\b(?:status|affected|impact|triggered|met|id|no|date|probability)",
}
_NO_SUBJECT = re.compile(
    r"(?i)[<>≤≥=~$€£+−-]|\d[\d.,]*(?:%|x|\s*$)|(?:below|under|above|over|less|more|at|negative|"
    r"flat|down|up|falls?|drops?|slips?|rises?|exceeds?|declin\w+|turns?|stays?|grows?|for)\b"
)
# "40%" does not say on which side, and Excel keeps 40% as 0.4.
_UNCLEAR = re.compile(r"\W?[\d.,]+ ?(?:[%x]|[kmb]n?)?(?<![<>≤≥].)|.*(?<![\d$])0\.\d+")


def is_header(row: Sequence[str]) -> bool:
    """Whether the row names columns that hold claims or triggers."""
    cells = [cell for cell in row if cell.strip()]
    known = [_column(cell) for cell in cells if not re.search(r"\d\d|[%$]", cell)]
    telling = [one for one in known if one not in (Column.OTHER, Column.LABELLED)]
    is_short = all(len(cell.split()) <= 7 for cell in cells) and len(known) >= len(cells) / 2
    return is_short and bool(telling) and (len(cells) > 2 or len(telling) == 2 or _is_pair(cells))


def by_company(table: Block) -> dict[str, Block]:
    """A table of theses with a ticker column, as one for each ticker. An empty cell repeats."""
    start = _header_row(table)
    if start is None:
        return {}
    header = table.rows[start]
    columns = list(map(_column, header))
    holds_lines = {Column.CLAIM, Column.TRIGGER, Column.TEXT, Column.METRIC} & set(columns)
    if Column.TICKER not in columns or not holds_lines:
        return {}
    tables: dict[str, Block] = {}
    place, ticker = columns.index(Column.TICKER), ""
    for row in table.rows[start + 1 :]:
        ticker = "".join(row[place : place + 1]).upper().strip("$.") or ticker
        own = tables.setdefault(ticker, Block(Kind.TABLE, rows=table.rows[: start + 1]))
        own.rows.append(row)
    return tables


def read_table(table: Block, role: Role) -> Iterator[Line | Block]:
    """`role` is that of its heading. A row that is a labelled line comes back as a Block."""
    start = _header_row(table)
    is_a_form = any(words_of(" ".join(row[1:])) == "value" for row in table.rows[:1])
    if start is None and role in (Role.CLAIM, Role.TRIGGER) and table.rows[1:] and not is_a_form:
        start = 0
    for row in table.rows[:start]:
        yield from _labelled(row)
    if start is None:
        return
    header = table.rows[start]
    columns = _columns(header, table.rows[start + 1 :], role)
    for row in table.rows[start + 1 :]:
        if row == header:
            continue
        if any(row[len(header) :]):  # A comma in a sentence has moved the cells out of place.
            yield Line(Role.MIXED, " | ".join(filter(None, row)))
        else:
            yield from _Row(header, columns, row).lines(role)


def _is_pair(cells: list[str]) -> bool:
    """ "Pillar | Status" is a header, where "Pillar | Sales grow" is a labelled line."""
    return len(cells) == 2 and (cells[0] in ("#", "No.") or role_of(cells[1]) is Role.OTHER)


def _header_row(table: Block) -> int | None:
    return next((place for place, row in enumerate(table.rows[:10]) if is_header(row)), None)


def _labelled(row: list[str]) -> Iterator[Line | Block]:
    cells = [cell for cell in row if cell]
    if len(cells) == 2 and len(cells[0].split()) <= 7:
        for part in _parts(cells[1]):
            yield Block(Kind.FIELD, f"{cells[0].rstrip(':')}: {part}")
    elif cells:
        yield Line(Role.OTHER, " | ".join(cells))


def _column(name: str) -> Column:
    words = words_of(re.sub(r"\([^)]*\)", "", name))
    if names_a_ticker(words):
        return Column.TICKER
    for column, pattern in _NAMES.items():
        if re.fullmatch(pattern, words):
            return column
    if words == "bearish":
        return Column.TRIGGER
    if names_a_level(words) or names_a_title(words):
        return Column.LABELLED
    roles = {Role.TRIGGER: Column.TRIGGER, Role.CLAIM: Column.CLAIM, Role.THESIS: Column.CLAIM}
    return roles.get(role_of(name), Column.OTHER)


def _columns(header: list[str], rows: list[list[str]], role: Role) -> list[Column]:
    """What each column holds, by its name and then by its cells."""
    columns = list(map(_column, header))
    cells = [["".join(row[place : place + 1]) for row in rows] for place in range(len(header))]
    for place, name in enumerate(header):
        if names_a_level(name):
            columns[place] = _level_column(name, cells[place], Column.METRIC in columns)
    subjects = {Column.METRIC, Column.TEXT, Column.CLAIM}
    subjects |= {Column.TRIGGER} if role is Role.TRIGGER else set()
    if role in (Role.CLAIM, Role.TRIGGER, Role.WATCH) and subjects.isdisjoint(columns):
        _name_the_subject(header, cells, columns, role)
    return columns


def _level_column(name: str, cells: list[str], has_metrics: bool) -> Column:
    """ "Target" and "Exit" may head prices, or else hopes and triggers."""
    if not has_metrics and all(re.fullmatch(r"\W?[\d.,'’ ]*", cell) for cell in cells):
        return Column.LABELLED
    return Column.TRIGGER if role_of(name) is Role.TRIGGER else _column(name)


def _name_the_subject(
    header: list[str], cells: list[list[str]], columns: list[Column], role: Role
) -> None:
    """Under a heading that says what the rows are, the first column of words is their subject."""
    worded = (place for place, own in enumerate(cells) if re.search("[A-Za-z]{3}", " ".join(own)))
    first = next(worded, None)
    if first is None or re.match(r"(?i)$|note|comment|source", header[first]):
        return
    if columns[first] in (Column.OTHER, Column.THRESHOLD):
        columns[first] = Column.METRIC if role is Role.WATCH else Column.TEXT


def _parts(cell: str) -> list[str]:
    parts = re.split(r"\n(?![a-z])", cell)
    marks = re.compile(rf"^(?:{BULLET.pattern}|\d[.)] )")
    return [
        " ".join(marks.sub("", part).split()) for part in parts if not wording.is_placeholder(part)
    ]


class _Row:
    def __init__(self, header: list[str], columns: list[Column], row: list[str]) -> None:
        self._unused = [one for one in zip(header, columns, row, strict=False) if one[2]]

    def lines(self, role: Role) -> Iterator[Line | Block]:
        for name, column, cell in list(self._unused):
            if column in (Column.TICKER, Column.LABELLED) and role not in (Role.OTHER, Role.LOG):
                self._unused.remove((name, column, cell))
                yield Block(Kind.FIELD, f"{name}: {' '.join(cell.split())}")
        yield from self._placed(self._role(role))
        rest = [cell for _, _, cell in self._unused if not re.fullmatch(r"\d{1,2}\.?|\W*", cell)]
        if rest:
            yield Line(Role.OTHER, " ".join(" | ".join(rest).split()))

    def _role(self, role: Role) -> Role:
        """What the row says of itself, in a column of types or of actions."""
        if any(map(wording.is_good_news, self._cells(Column.ACTION))) and not self._cells(
            Column.CLAIM
        ):
            return Role.LOG
        own = role_of(" ".join(self._cells(Column.TYPE)))
        if own in (Role.TRIGGER, Role.CLAIM, Role.THESIS):
            self._take(Column.TYPE)
            return Role.CLAIM if own is Role.THESIS else own
        if own in (Role.OTHER, Role.LOG) and role is not Role.TRIGGER:
            return Role.LOG
        acts = self._cells(Column.ACTION) and self._cells(Column.THRESHOLD)
        return Role.TRIGGER if acts and not self._cells(Column.CLAIM) else role

    def _placed(self, role: Role) -> Iterator[Line]:
        if role is Role.LOG:
            return
        may_claim = role not in (Role.TRIGGER, Role.OTHER, Role.TOPIC, Role.BEAR)
        claims = self._take(Column.CLAIM) if may_claim else []
        metric = " ".join(self._cells(Column.METRIC))
        if claims:
            yield from self._claims(claims)
        elif may_claim and metric and self._cells(Column.HOPED):
            yield Line(Role.CLAIM, _joined(metric, " ".join(self._take(Column.HOPED))))
        elif not (self._cells(Column.TRIGGER) and (metric or role is Role.TRIGGER)):
            yield from self._whole(role)
        yield from self._triggers(metric, role, bool(claims))

    def _claims(self, claims: list[str]) -> Iterator[Line]:
        """A pillar that is only a name takes its statement from the next column."""
        if _NO_SUBJECT.match(claims[0]):
            claims = [_joined(" ".join(self._cells(Column.METRIC)), claims[0])]
        elif not wording.is_statement(claims[0]):
            said = claims[1:] or self._take(Column.HOPED) or self._take(Column.TEXT)
            claims = [_joined(claims[0], one) for one in said] or claims
        return (Line(Role.CLAIM, claim) for claim in claims)

    def _whole(self, role: Role) -> Iterator[Line]:
        """A row that is one line: a metric and its threshold, or a sentence."""
        has_threshold = bool(self._cells(Column.THRESHOLD))
        if role not in (Role.CLAIM, Role.TRIGGER):
            if role in (Role.OTHER, Role.TOPIC) or not (has_threshold or self._cells(Column.TEXT)):
                return
            role = Role.MIXED
        subject = ": ".join([*self._take(Column.METRIC), *self._take(Column.TEXT)])
        threshold = self._threshold(subject)
        if role is Role.MIXED and threshold and wording.sounds_feared(f"{subject} {threshold}"):
            role = Role.TRIGGER
        if text := _joined(subject, threshold):
            yield Line(Role.MIXED if _is_unclear(threshold) else role, text)

    def _triggers(self, metric: str, role: Role, has_claim: bool) -> Iterator[Line]:
        cells = self._take(Column.TRIGGER)
        if len(cells) == 1 and role is Role.TRIGGER:
            is_a_name = not (wording.is_statement(cells[0]) or self._cells(Column.THRESHOLD))
            more = " ".join(self._take(Column.TEXT)) if is_a_name else self._threshold(cells[0])
            cells = [_joined(cells[0], more)]
        else:
            cells = [
                one
                for cell in cells
                for one in (wording.conditions(cell) if ";" in cell else [cell])
            ]
        for cell in cells:
            lacks_subject = bool(_NO_SUBJECT.match(cell))
            is_named = metric and (lacks_subject or not has_claim)
            if is_named:
                self._take(Column.METRIC)
            is_clear = not _is_unclear(cell) and (metric or has_claim or not lacks_subject)
            text = _joined(metric, cell) if is_named else cell
            yield Line(Role.TRIGGER if is_clear else Role.MIXED, text, lacks_subject and not metric)

    def _threshold(self, subject: str) -> str:
        """Nothing, if the subject has one of its own, which this would only repeat."""
        is_whole = has_predicate(subject) and looks_measurable(subject)
        return "" if is_whole else " ".join(self._take(Column.THRESHOLD))

    def _cells(self, column: Column) -> list[str]:
        return [part for _, kind, cell in self._unused if kind is column for part in _parts(cell)]

    def _take(self, column: Column) -> list[str]:
        cells = self._cells(column)
        self._unused = [one for one in self._unused if one[1] is not column]
        return cells


def _is_unclear(threshold: str) -> bool:
    has_side = threshold.startswith(("<", ">", "≤", "≥")) and "0." not in threshold
    return not has_side and _UNCLEAR.fullmatch(threshold) is not None


def _joined(subject: str, said: str) -> str:
    if not (subject and said) or subject.casefold() in said.casefold():
        return said or subject
    if not _NO_SUBJECT.match(said):
        return f"{subject}: {said}"
    return f"{subject} {said[0].lower()}{said[1:]}"
