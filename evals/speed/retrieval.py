"""Eight claims on a 10-K that a warm process has never seen.

python -m evals.speed.retrieval [DATA]
"""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from statistics import median

from core.evidence.finder import Finder
from core.filings.read import read_filing
from core.services.embeddings import open_embedder
from core.settings import load_settings
from core.theses.thesis import Claim
from evals.cases import data_folder, load_cases

FILING = "aapl-10-k-2024-11-01.html"
OTHER_FILING = "nflx-10-q-2025-07-18.html"
CLAIMS = 8
ROUNDS = 5


def main() -> None:
    data = data_folder()
    claims = [case.claim for case in load_cases(data) if case.filing.name == FILING][:CLAIMS]
    other, document = (
        read_filing((data / "filings" / name).read_bytes(), name) for name in (OTHER_FILING, FILING)
    )
    embedder = open_embedder(load_settings())
    Finder(embedder, None).gather(other, "Revenue keeps growing.", [])

    def one_round(number: int) -> tuple[float, float]:
        # A new digest and a new Finder, so that no index or vector is left from the last round.
        finder, unseen = Finder(embedder, None), replace(document, digest=f"round {number}")

        def gather(claim: Claim) -> None:
            finder.gather(unseen, claim.text, [falsifier.text for falsifier in claim.falsifiers])

        wall, cpu = time.perf_counter(), time.process_time()
        with ThreadPoolExecutor(2) as threads:
            list(threads.map(gather, claims))
        return time.perf_counter() - wall, time.process_time() - cpu

    walls, cpus = zip(*map(one_round, range(ROUNDS)), strict=True)
    print(f"{len(claims)} claims on {FILING}, indexing and embedding included")
    print(f"  first round   {walls[0]:.2f} s, {cpus[0]:.2f} s of CPU")
    print(f"  median of {ROUNDS}   {median(walls):.2f} s, {median(cpus):.2f} s of CPU")


if __name__ == "__main__":
    main()
