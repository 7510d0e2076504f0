"""HTTP's Retry-After header, which holds either seconds or a date (RFC 9110, 10.2.3)."""

import re
import time
from email.utils import parsedate_to_datetime


def seconds_to_wait(header: str | None) -> float | None:
    """None if the header is absent or makes no sense."""
    if header is None:
        return None
    if re.fullmatch(r"\d+(\.\d+)?", header.strip()):
        return float(header)
    try:
        return max(0.0, parsedate_to_datetime(header).timestamp() - time.time())
    except ValueError:
        return None
