"""Whether `why` answers in the direction asked, on pairs of opposite questions.

    python -m evals.accuracy.directions [SET]… [--words] [--misses]

data/opposite_questions.jsonl is model-labelled, and was written without sight of the product. Each
pair has a principle for either direction. All of a set's principles are added to the starter set.
An answer is right if it has the question's own principle, and has its opposite neither in the
pathway nor among the cancelled.
"""

import json
import sys
from pathlib import Path

from core.beliefs.file import starter_set
from core.beliefs.graph import Principle, graph_of
from core.beliefs.reasoning import Reasoner
from core.services.embeddings import LocalEmbedder
from core.vocabulary.jargon import spelled_out

PAIRS = Path(__file__).parents[1] / "data" / "opposite_questions.jsonl"
WAYS = (("up", "down"), ("down", "up"))


def evaluate(number: int, by_meaning: bool, misses: bool) -> None:
    pairs = [one for one in map(json.loads, PAIRS.read_text().splitlines()) if one["set"] == number]
    own = [
        Principle(id=f"{pair['id']}-{way}", text=pair[way]["principle"])
        for pair in pairs
        for way, _ in WAYS
    ]
    starter = starter_set()
    reasoner = Reasoner(graph_of(starter.but(principles=(*starter.principles, *own))))
    embedder = LocalEmbedder()
    vectors = embedder.embed(reasoner.matcher.texts) if by_meaning else None
    right = opposite = absent = 0
    for pair in pairs:
        for way, other in WAYS:
            text = spelled_out(question := pair[way]["question"])
            vector = embedder.embed([text])[0] if by_meaning else None
            likeness = reasoner.matcher.likeness(text, vector, vectors)
            found = reasoner.pathway(question, likeness, reasoner.resolve(likeness))
            shown = [step.node.id for step in found.steps]
            has_own = f"{pair['id']}-{way}" in shown
            has_other = f"{pair['id']}-{other}" in shown + [c.node.id for c in found.cancelled]
            right += has_own and not has_other
            opposite += has_other
            absent += not has_own
            if misses and (has_other or not has_own):
                print(
                    f"{question}\n    {pair[other if has_other else way]['principle']}\n    {shown}"
                )
    print(
        f"set {number}: {right} of {2 * len(pairs)} right; {opposite} opposite, {absent} without "
        f"their "
        f"own"
    )


if __name__ == "__main__":
    for number in [int(one) for one in sys.argv[1:] if one.isdecimal()] or range(1, 7):
        evaluate(number, "--words" not in sys.argv, "--misses" in sys.argv)
