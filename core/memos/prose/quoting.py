"""A filing's words in a memo: whole sentences, and never cut before their point."""

from core.filings.citation import Citation
from core.memos.outline import Sentence, say
from core.memos.prose.sources import Sources
from core.text.sentences import sentence_spans
from core.text.stems import terms
from core.verdicts.model.advice import gives_advice

_LONG = 430
_FEWEST_WORDS = 8
_HEADING_WORDS = 5


def is_quotable(passage: Citation) -> bool:
    """Prose only: a table's row means little without its headings."""
    said = passage.quote.split()
    figures = sum(any(character.isdigit() for character in word) for word in said)
    is_prose = len(said) >= _FEWEST_WORDS and 3 * figures < len(said) and said[-1][-1] != ":"
    return is_prose and not passage.is_row and not gives_advice(passage.quote)


def quoted(passage: Citation, sources: Sources, about: str = "") -> Sentence:
    """Of a long passage, the sentence that says most of `about`, and any after it that fit."""
    text, wanted = " ".join(passage.quote.lstrip("•·▪\uf0b7 ").split()), set(terms(about))
    spans = list(sentence_spans(text))
    if wanted and spans and len(text) > _LONG:
        start, end = max(
            spans, key=lambda span: len(wanted.intersection(terms(text[slice(*span)])))
        )
        end = max([end, *(later for _, later in spans if later - start <= _LONG)])
        # A run-in heading, such as "Europe.", says whose figures follow.
        first = text[slice(*spans[0])]
        heading = f"{first} " * (start > 0 and len(first.split()) <= _HEADING_WORDS)
        text = f"{heading}{'… ' * (start > len(heading))}{text[start:end]}"
    return say(f"“{text}”", *sources.of([passage]))
