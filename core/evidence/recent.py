"""What was worked out for the last few documents."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from core.filings.document import Document

T = TypeVar("T")


def per_document(keep: int) -> Callable[[Callable[[Document], T]], Callable[[Document], T]]:
    """Like `lru_cache`, but threads that ask at once share one result, and no Document is kept."""

    def decorate(build: Callable[[Document], T]) -> Callable[[Document], T]:
        slots: OrderedDict[tuple[str, int], tuple[threading.Lock, list[T]]] = OrderedDict()
        guard = threading.Lock()

        @wraps(build)
        def cached(document: Document) -> T:
            key = (document.digest, hash(document.text))
            with guard:
                building, built = slots.setdefault(key, (threading.Lock(), []))
                slots.move_to_end(key)
                if len(slots) > keep:
                    slots.popitem(last=False)
            with building:
                if not built:
                    built.append(build(document))
            return built[0]

        return cached

    return decorate
