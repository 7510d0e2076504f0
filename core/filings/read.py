"""Bytes to a Document."""

import hashlib
from decimal import Decimal

from core.errors import BadInput
from core.filings.document import Document, Fact, Origin, Passage, PassageKind, Section, Table
from core.filings.formats.html import read_html
from core.filings.formats.plain import read_lines
from core.filings.layout import Grid, Layout, Paragraph
from core.filings.outline import Outline
from core.filings.tables import read_table
from core.filings.text import decode


def read_filing(data: bytes, name: str = "") -> Document:
    source = decode(data)
    if not source.strip():
        raise BadInput(f"{name or 'The file'} is empty. Upload the filing again.")
    layout = read_html(source) if "<html" in source[:5000].lower() else Layout(read_lines(source))
    texts, passages, facts, tables, starts = [], [], [], [], []
    outline, at, markup = Outline(), 0, layout.markup

    def add(text, kind, context="", table=None):
        nonlocal at
        if not starts or starts[-1][0] != outline.section:
            starts.append((outline.section, at))
        passages.append(
            Passage(
                len(passages),
                kind,
                at,
                at + len(text),
                len(starts) - 1,
                outline.heading,
                context,
                table,
            )
        )
        texts.append(text)
        at += len(text) + 1

    def tagged(tags, label, passage, group="", column=""):
        for t in tags:
            if t.value is not None and (c := markup.contexts.get(t.context)):
                unit, value, scale = markup.units.get(t.unit, "count"), t.value, t.scale
                if unit == "ratio" and scale < 0:
                    unit, value, scale = "percent", value * Decimal(100), 0
                facts.append(
                    Fact(
                        label,
                        value,
                        unit,
                        c.period,
                        Origin.XBRL,
                        passage,
                        t.concept,
                        c.dimensions,
                        group,
                        column,
                        scale,
                    )
                )

    def paragraph(p):
        add(p.text, PassageKind.HEADING if outline.enter(p) else PassageKind.PROSE)
        tagged(p.tags, "", len(passages) - 1)

    for block in layout.blocks:
        if isinstance(block, Paragraph):
            paragraph(block)
        elif isinstance(block, Grid):
            lines = read_table(block)
            if not any(line.kind is PassageKind.ROW for line in lines):
                for line in lines:
                    paragraph(
                        Paragraph(
                            line.text,
                            bold=line.cells[0].bold,
                            tags=[t for c in line.cells for t in c.tags],
                        )
                    )
                continue
            start, caption, headings = at, texts[-1] if texts else "", ""
            for line in lines:
                columns = " | ".join(" ".join(e.heads) for e in line.entries)
                headings = headings or columns
                add(line.text, line.kind, " · ".join([*line.groups, columns]), len(tables))
                for e in line.entries:
                    tagged(
                        e.cell.tags,
                        line.label,
                        len(passages) - 1,
                        " › ".join(line.groups),
                        " ".join(h for h in e.heads if "20" not in h and "nded" not in h),
                    )
            tables.append(Table(caption, headings, start, at - 1))
    tagged(markup.hidden, "", None)
    text = "\n".join(texts)
    ends = [s for _, s in starts[1:]] + [len(text)]
    dei = {k: v[0] for k, v in markup.cover.items() if v}
    get = lambda k: dei[k][0] if k in dei else None
    return Document(
        hashlib.sha256(data).hexdigest(),
        text,
        tuple(Section(t, k, s, e) for ((t, k), s), e in zip(starts, ends)),
        tuple(passages),
        tuple(tables),
        tuple(facts),
        get("EntityRegistrantName"),
        get("TradingSymbol"),
        int(get("EntityCentralIndexKey") or 0) or None,
        get("DocumentType"),
        markup.contexts[dei["DocumentType"][1]].period.end if "DocumentType" in dei else None,
        int(get("DocumentFiscalYearFocus") or 0) or None,
        get("DocumentFiscalPeriodFocus"),
    )
