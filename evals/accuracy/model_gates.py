"""What the gates on a model's prose cost and catch, with no model.

    python -m evals.accuracy.model_gates [DATA]

A filing's own sentence, cited to its own paragraph, should pass. With one figure changed, it
should not.
"""

import random
import re
from collections import Counter

from core.filings.citation import Citation, cite
from core.filings.document import PassageKind
from core.filings.read import read_filing
from core.text.sentences import sentences
from core.verdicts.model.gates import Gate, Tripped, checked_prose
from evals.cases import data_folder, load_cases

PARAGRAPHS = 300
"""From each filing."""
_FIGURE = re.compile(r"(?<=\$)\d[\d,]*(?:\.\d+)?|(?<![\w.,])\d+(?:\.\d+)?(?=%| percent)")


def gate_for(sentence: str, citation: Citation) -> Gate | None:
    try:
        checked_prose(sentence, [citation], (), ())
    except Tripped as tripped:
        return tripped.gate
    return None


def falsified(sentence: str, chance: random.Random) -> str | None:
    """The sentence with the first digit of one amount or percentage changed."""
    figures = list(_FIGURE.finditer(sentence))
    if not figures:
        return None
    at = chance.choice(figures).start()
    digit = chance.choice([digit for digit in "123456789" if digit != sentence[at]])
    return f"{sentence[:at]}{digit}{sentence[at + 1 :]}"


def main() -> None:
    chance = random.Random(0)
    honest: Counter[Gate | None] = Counter()
    changed: Counter[Gate | None] = Counter()
    for path in sorted({case.filing for case in load_cases(data_folder())}):
        document = read_filing(path.read_bytes(), path.name)
        prose = [passage for passage in document.passages if passage.kind is PassageKind.PROSE]
        for passage in chance.sample(prose, min(PARAGRAPHS, len(prose))):
            citation = cite(document, passage)
            for sentence in sentences(citation.quote):
                gate = gate_for(sentence, citation)
                honest[gate] += 1
                if gate not in (None, Gate.LINK):
                    print(f"stopped by {gate}: {sentence[:240]}")
                elif gate is None and (false := falsified(sentence, chance)):
                    changed[gate_for(false, citation)] += 1
    stopped = ", ".join(f"{gate} {count}" for gate, count in honest.most_common() if gate)
    print(f"True sentences passed: {honest[None]:,} of {honest.total():,} ({stopped})")
    print(f"Changed figures caught: {changed.total() - changed[None]:,} of {changed.total():,}")


if __name__ == "__main__":
    main()
