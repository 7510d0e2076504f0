"""One spelling for the marks and shorthand that people type in many ways."""

import re

COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8}
COUNTS |= {"nine": 9, "ten": 10, "eleven": 11, "twelve": 12, "fifteen": 15, "twenty": 20}
COUNTS |= {"thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80}
COUNTS |= {"ninety": 90, "second": 2, "third": 3, "fourth": 4, "2nd": 2, "3rd": 3, "4th": 4}

_SPELLED_NUMBER = re.compile(
    rf"(?i)\b(?<!-)({'|'.join(word for word in COUNTS if word.isalpha())})"
    r"(?=[\s-](?:percent|per cent|percentage|points?|times|billion|million|basis)\b)"
)
_SHORTENED = r"\b(vs|approx|incl|excl|ex|adj|avg|op|ops|rev|min|max|seq|intl|int)\.(?=\s)"
_RESPELLINGS = (
    (r"≥|=>|>\s=|>/=", ">="),
    (r"≤|=<|<\s=|</=", "<="),
    (r"\s[-–—]+\s(?![$0-9])|—", " : "),
    (r"\s?(?:->|→)\s?", " to "),
    (r"[−–‐‑]", "-"),
    (r"[“”\"*_`]", " "),
    (r"↑", " up "),
    (r"↓", " down "),
    (r"^(?:(?:i am|i['’]m|we are|we['’]re)\s)?(?:wrong|broken|kill|out|exit)\s(?:if|when)\b:?", ""),
    (r"^if\b", ""),
    # The railroads' OR, where it cannot be the conjunction.
    (r"(?:^|(?<=\bthe\s)|(?<=\badj\s)|(?<=\badj\.\s)|(?<=justed\s))(?-i:OR)\b", "operating ratio"),
    (r"(?-i:\bOR(?=\s(?:is|stays|holds|improves|worsens)\b))", "operating ratio"),
    (r"(?-i:(?<=[0-9%]\s)OR$)", "operating ratio"),
    (r"\bflat\s?/\s?(up|down)\b", r"flat to \1"),
    (r"\bf?ye\s?['’]?([0-9]{2}|20[0-9]{2})\b", r"FY\1"),
    (r"(\w\s?[<>]=?\s?[0-9.]+%) (?=(?:ni|revs?|revenues?|sales|fcf|ocf|ebit|ebitda)$)", r"\1 of "),
    (r"\bs/o\b", "shares outstanding"),
    (r"\bw/(?=\s)", "with"),
    (r"@", " at "),
    (r"\bc/c\b", "cc"),
    (r"\bhalf a (trillion|billion)\b", r"0.5 \1"),
    (r"(?<![0-9/])1/2(?![0-9/])", "half"),
    (r"(?<![0-9/])1/3(?:rd)?(?![0-9/])", "a third"),
    (r"(?<![0-9/])2/3(?:rds)?(?![0-9/])", "two thirds"),
    (r"(?<![0-9/])1/4(?![0-9/])", "25%"),
    (r"(?<![0-9/])3/4(?![0-9/])", "75%"),
    (r"\bd/e\b", "debt to equity"),
    (r"\bcomp(?=\s?/|\sas\s)", "compensation"),
    # The company's own figure is the one that is used anyway.
    (r",?\s\(?(?:as|the way) (?:\w+ ){1,3}(?:reports|defines|measures|calculates) it\)?,?", ""),
    (r",?\s\(?(?:as )?(?:company[- ]defined|defined by (?:the company|management))\)?,?", ""),
    (r"\bwon['’]t\b", "will not"),
    (r"\bcan['’]t\b", "cannot"),
    (r"n['’]t\b", " not"),
    (_SHORTENED, r"\1"),
    (r"\bp\.a\.?(?!\w)", "pa"),
    (r"\bc\.\s?(?=[$0-9])", "about "),
    # An accountant's negative: (3)% or (3%).
    (r"\((\$?[0-9.,]+)\)(%|\s?bps?|[mb]n?\b)", r"-\1\2"),
    (r"(?<=[<>=] )\((\$?[0-9.,]+(?:%|[mb]n?))\)|(?<=than )\((\$?[0-9.,]+(?:%|[mb]n?))\)", r"-\1\2"),
    (r"\$-(?=[0-9])", "-$"),
    (r"\b(?:minus|negative)\s(?=\$?[0-9])", "-"),
    (r"\b([0-9.]+)\+\s?(%|bps?\b|pts?\b|pp\b|points?\b|x\b|[mbk]n?\b)", r"\1\2+"),
    (r"\b(?:a|one) (billion|million|point|percentage point)\b", r"1 \1"),
    (r"\b(?:a|one) hundred\b", "100"),
)
_PATTERNS = [(re.compile(pattern, re.IGNORECASE), spelling) for pattern, spelling in _RESPELLINGS]


def tidy(text: str) -> str:
    text = _SPELLED_NUMBER.sub(
        lambda found: str(COUNTS.get(found[1].lower(), found[1])), " ".join(text.split())
    )
    for pattern, spelling in _PATTERNS:
        text = pattern.sub(spelling, text)
    return " ".join(text.split()).rstrip(".! ")


def without_stops(text: str) -> str:
    """Drops the stops of abbreviations, which end no sentence."""
    return re.sub(_SHORTENED, r"\1", text, flags=re.IGNORECASE)
