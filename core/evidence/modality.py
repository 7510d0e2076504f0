"""Whether a passage says only what could happen."""

import re

from core.text.sentences import sentences

_POSSIBILITY = re.compile(
    r"\b(?:could|might|would|(?-i:may|MAY)|(?-i:May)(?= [A-Z][a-z]+ )|no (?:assurances?|guarantee)"
    r"|(?:can ?not|unable to) (?:\w+ )?(?:assure|guarantee|predict|ensure|be (?:certain|sure))"
    r"|can (?:also )?(?:\w+ly|be|cause|lead|result|affect|harm|disrupt|impact|make|have|increase)"
    r"|it is (?:reasonably )?possible|risks? (?:that|of)|(?:subject|exposed) to (?:\w+ ){0,3}risks"
    r"|(?:vulnerable|susceptible) to)\b"
    r"|^\W*(?:if|should|unless|in the event|to the extent|were)\b",
    re.IGNORECASE,
)
_CONDITION = re.compile(
    r"(?:\b(?:if|unless|in the event|to the extent|whether)\b|^\W*(?:should|were)\b)[^,;]*",
    re.IGNORECASE,
)
_IRREGULAR = (
    "begun|began|become|became|brought|built|bought|cut|fallen|fell|found|grown|grew|had|held|led"
    "|left|lost|made|paid|risen|rose|seen|saw|sold|taken|took|won|withdrawn|withdrew|written|wrote"
)
_PAST = rf"(?:\w+(?<!e)ed|agreed|{_IRREGULAR})"
_ADVERBS = r"(?:(?:not|also|already|since|\w+ly|in the past|from time to time|at times),? )*"
_HAPPENED = re.compile(
    # "Prices have risen", but not "may have risen" or "suppliers that have failed".
    r"(?<!could )(?<!may )(?<!might )(?<!would )(?<!not )(?<!to )(?<!that )(?<!who )"
    rf"\b(?:has|have|had),? {_ADVERBS}(?:been|{_PAST}|in the past|and (?:may|could|will))\b"
    r"(?! (?:experience|control|ability|visibility)\b)"
    rf"|\b(?:[Ww]e|[Tt]he Company|[Cc]ourt|[Jj]ury|Commission|government|Board) {_ADVERBS}{_PAST}\b"
    r"|\b(?:was|were)\b(?! to\b)"
    r"|\b(?:is|are) (?:currently|now|experiencing)\b|\bcontinues to\b"
    r"|\b(?:In|On|During|Since) (?:[\w,]+ ){0,6}(?:19|20)\d\d, (?:[\w.’&-]+ ){1,7}?" + _PAST + r"\b"
)
# "We rely on one supplier, which could fail" states a fact before it supposes anything.
_FACT_THEN_RISK = re.compile(
    r"^(?!.*\b(?:that|who|when|where)\b)"
    r".*\b(?:[Ww]e \w+|is|are|has|have|relies|depends|does not)\b"
    r".*(?:, which|, and(?: [\w’]+){0,4}|, but(?: \w+){0,3}|;(?: [\w,]+){0,5}) $"
)
_LONGEST_SENTENCE = 1500  # Characters read of one sentence, which bounds the patterns' work.


def is_hypothetical(text: str) -> bool:
    """True if every sentence is about what could happen, and none about what has."""
    said = [" ".join(sentence.split())[:_LONGEST_SENTENCE] for sentence in sentences(text)]
    return bool(said) and all(map(_only_supposes, said))


def _only_supposes(sentence: str) -> bool:
    possibility = _POSSIBILITY.search(sentence)
    if possibility is None or _HAPPENED.search(_CONDITION.sub("", sentence)):
        return False
    lead = sentence[: possibility.start()]
    return bool(_CONDITION.search(lead)) or not _FACT_THEN_RISK.search(lead)
