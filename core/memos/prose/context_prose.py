"""The parts of a memo around its claims: the market, the beliefs and the odds."""

import re
from collections.abc import Iterator, Mapping
from datetime import timedelta
from decimal import Decimal

from core.beliefs.file import starter_set
from core.beliefs.pathway import Pathway, Step
from core.figures.splits import split_name
from core.market import wording as odds
from core.market.forecast import Forecast
from core.memos.memo import Part
from core.memos.outline import Block, Picture, Sentence, Table, body, bullet, note, say
from core.memos.prose.material import Material
from core.memos.prose.sources import Sources
from core.services.yahoo.records import Reply, Survey
from core.text import wording
from core.text.display import show_rounded
from core.verdicts.model.advice import gives_advice

FORECAST_CHART, CALCULATION_CHART = "render/forecast.png", "render/calculation.png"

_HEADLINES, _CANCELLED = 3, 3
# Stricter than for a filing, where "sell" is what a company does. A headline's is about the stock.
_TIP = re.compile(
    r"(?i)\b(?:buy\w*|sell\w*|sold|bought|hold|short\w*|(?:up|down)grad\w+|(?:over|under)"
    r"(?:weight|valued)|(?:out|under)perform\w*|targets?|ratings?|bargain|picks?|own|dump\w*"
    r"|bull\w*|bear\w*|invest|should you|stocks? to)\b"
)


def market(material: Material) -> Iterator[Block]:
    survey, sources = material.dossiers[0].survey, material.sources
    if survey is None or Part.MARKET in material.request.omitted:
        return
    if facts := list(_market_facts(survey, sources)):
        *others, last = facts
        bare = (one if one.sources != last.sources else say(one.text) for one in others)
        yield body(*bare, last, spare=4)
    if survey.news:
        articles = survey.news.articles
        plain = [one for one in articles if not (_TIP.search(one.title) or gives_advice(one.title))]
        for article in plain[:_HEADLINES]:
            when = wording.day(article.published.date()) if article.published else "undated"
            text = f"{article.publisher or 'News'}, {when}, by way of Yahoo Finance."
            title = say(f"“{article.title[:200]}”", sources.named(text, article.url))
            yield bullet(title, lead="Headline, unchecked:", spare=5)


def beliefs(material: Material) -> Iterator[Block]:
    if Part.BELIEFS in material.request.omitted:
        return
    pathway, sources = material.analysis.pathway, material.sources
    if pathway is None or not (steps := _telling(pathway := pathway.in_short(), material)):
        return
    numbers = {step.node.id: number for number, step in enumerate(steps, 1)}
    lines = [(step.node, step.origin, step.parent) for step in steps]
    lines += [
        (one.node, f"cancelled: {one.reason}", one.by.id if one.by else None)
        for one in pathway.cancelled[:_CANCELLED]
        if not gives_advice(one.node.text) and one.by and one.by.id in numbers
    ]
    rows = tuple(
        (
            say(str(numbers.get(node.id, ""))),
            say(f"{node.line} ({node.status.label})" if node.status else node.line),
            say(wording.capital(_numbered(how, other, numbers))),
        )
        for node, how, other in lines
    )
    cited = sources.named(f"The team's belief graph, version {pathway.version}, as of this memo.")
    yield body(say("The team's own views on it, strongest first. None is evidence.", cited))
    yield Table(head=("", "Belief", "How it comes in"), rows=rows, widths=(0.05, 0.65, 0.3))


def _telling(pathway: Pathway, material: Material) -> list[Step]:
    """Without general maxims: a starter principle counts only if the team linked it to a claim."""
    maxims = {one.text for one in starter_set().principles}
    steps = [
        step
        for step in pathway.steps
        if not gives_advice(step.node.text)
        if step.node.text not in maxims or "/" in (step.parent or "")
    ]
    if not material.updates:
        return steps
    linked = {step.parent for step in steps}
    return [step for step in steps if step.parent or step.node.id in linked]


def _numbered(how: str, other: str | None, numbers: Mapping[str, int]) -> str:
    """With the row's number in place of another belief's id."""
    how = how.replace("the question", "the hypothesis")
    number = numbers.get(other or "")
    return how.replace(f" {other}", f" belief {number}") if number else how


def downside(forecast: Forecast, material: Material) -> Sentence:
    request = material.request
    price = " ".join(filter(None, (odds.price(forecast.at_odds), forecast.currency)))
    return say(
        f"For a {request.appetite} risk appetite, the downside is the one-in-"
        f"{100 // request.appetite.percentile} case: {price} or lower after "
        f"{wording.horizon(request.months)}, {odds.change(forecast.at_odds, forecast.last_price)} "
        f"from the last price of {odds.price(forecast.last_price)} "
        f"on {wording.day(forecast.as_of)}.",
        material.closes_source,
    )


def outlook(material: Material) -> Iterator[Block]:
    if Part.FORECAST in material.request.omitted:
        return
    if not (forecast := material.analysis.forecast):
        return
    touches = [say(odds.touch(level, forecast)) for level in forecast.levels]
    band = say(odds.band(forecast), material.closes_source)
    yield body(band, downside(forecast, material), *touches, lead="Projected, not reported.")
    yield Picture(name=FORECAST_CHART, share=0.7, spare=3)
    basis = (*forecast.notes, odds.assumed(forecast), odds.basis(forecast))
    yield note(
        *map(say, basis), say("The odds come from past prices alone, and ignore all of the above.")
    )


def calculation(material: Material) -> Iterator[Block]:
    attempt = material.analysis.calculation
    if not (result := attempt and attempt.result):
        return
    cited = material.sources.of(material.analysis.calculated_from)
    yield body(
        say("A model wrote code that ran on the figures collected; the appendix has it.", *cited),
        say("These results play no part in the verdict."),
    )
    rows = tuple((say(one.label), say(show_rounded(one.value, one.unit))) for one in result.figures)
    yield Table(
        head=("Model-computed figure", "Result"), rows=rows, widths=(0.78, 0.22), figures_from=1
    )
    if result.chart:
        why = "as a reviewer asked" if Part.CHARTS in material.request.omitted else "for length"
        said = f"The model's chart, “{result.chart.title}”, is left out {why}."
        yield Picture(name=CALCULATION_CHART, spare=2, if_cut=said)


def _market_facts(survey: Survey, sources: Sources) -> Iterator[Sentence]:
    def cite(reply: Reply) -> int:
        when = wording.day(reply.fetched.date())
        return sources.named(f"Yahoo Finance: market data on {reply.ticker}, retrieved {when}.")

    info = survey.info
    if info and info.market_value and info.market_value_currency:
        value = show_rounded(info.market_value, info.market_value_currency.lower())
        when = f" on {wording.day(info.priced)}" if info.priced else ""
        multiple = f", or {info.trailing_pe:,.1f} times earnings" if info.trailing_pe else ""
        yield say(f"The company's market value was {value}{when}{multiple}.", cite(info))
    if (earnings := survey.earnings) and (
        known := [one for one in earnings.surprises if one.surprise is not None]
    ):
        beats = wording.share(sum((one.surprise or 0) > 0 for one in known), len(known))
        yield say(
            f"Earnings per share beat the estimate in {beats} of the "
            f"{wording.counted(len(known), 'quarter')} to {wording.day(known[-1].quarter)}.",
            cite(earnings),
        )
    if (ratings := survey.ratings) and ratings.months:
        latest = ratings.months[0]
        analysts = latest.strong_buy + latest.buy + latest.hold + latest.sell + latest.strong_sell
        who = wording.counted(analysts, "analyst")
        yield say(f"It is covered by {who}, whose opinions are left out.", cite(ratings))
    if (holders := survey.holders) and (
        known_holders := [h for h in holders.institutions if h.percent]
    ):
        top = max(known_holders, key=lambda holder: holder.percent or 0)
        yield say(
            f"Its largest institutional owner is {top.name}, with {top.percent:.1f}% on "
            f"{wording.day(top.reported)}.",
            cite(holders),
        )
    if (dividends := survey.dividends) and dividends.paid:
        when_paid, paid = dividends.paid[-1]
        each = " ".join(filter(None, (f"{paid:,.4g}", dividends.currency)))
        yield say(
            f"Its latest dividend on record was {each} a share, on {wording.day(when_paid)}.",
            cite(dividends),
        )
    if (splits := survey.splits) and splits.made:
        when_split, ratio = splits.made[-1]
        if splits.fetched.date() - when_split < timedelta(days=3 * 366):
            yield say(
                f"The shares were split {split_name(Decimal(ratio))} on {wording.day(when_split)}, "
                "so older figures per share are not comparable.",
                cite(splits),
            )
    if (options := survey.options) and info and (price := info.price):
        nearest = min(options.calls, key=lambda one: abs(one.strike - price), default=None)
        # With no bid, as outside market hours, Yahoo's volatility is a placeholder.
        if nearest and nearest.bid and nearest.implied_volatility:
            yield say(
                f"Options expiring on {wording.day(options.expiry)} imply a volatility of "
                f"{nearest.implied_volatility:.0f}% a year at the money.",
                cite(options),
            )
