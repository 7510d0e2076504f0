"""What was worked out for the last few documents."""

import threading
from collections.abc import Callable
from typing import TypeVar

from cachetools import LRUCache, cached

from core.filings.document import Document

T = TypeVar("T")


def per_document(keep: int) -> Callable[[Callable[[Document], T]], Callable[[Document], T]]:
    """Like `lru_cache`, but threads that ask at once share one result, and no Document is kept."""
    return cached(
        LRUCache(keep),
        key=lambda document: (document.digest, hash(document.text)),
        condition=threading.Condition(),
    )
