"""Everything that a memo was made from, as one zip file."""

import hashlib
import io
import json
import re
import zipfile
from collections.abc import Callable, Sequence

from core.filings.filing import Filing
from core.memos.memo import Memo, Outcome


def archive(
    run_id: str, memo: Memo, filings: Sequence[Filing], read: Callable[[str], bytes]
) -> bytes:
    """Blocking. `read` gives a file by its hash, and the manifest lists each file's."""
    digests = dict(memo.records)
    digests |= {f"drafts/draft-{n}.pdf": digest for n, digest in enumerate(memo.drafts, 1)}
    digests |= {f"filings/{one.digest[:8]}-{_safe(one.name)}": one.digest for one in filings}
    if prices := memo.request.prices:
        digests[f"prices/{_safe(prices.name)}"] = prices.digest
    if memo.pdf and memo.outcome is Outcome.APPROVED:
        digests["memo.pdf"] = memo.pdf
    files = {name: read(digest) for name, digest in digests.items()}
    request = memo.request.model_dump(mode="json", exclude={"out"})
    review = memo.model_dump(
        mode="json", include={"changes", "outcome", "decided_by", "decided_at"}
    )
    hashes = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    manifest = {
        "run": run_id,
        "request": request,
        "status": memo.status,
        **review,
        "sha256": hashes,
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr("manifest.json", json.dumps(manifest, indent=2, ensure_ascii=False))
        for name, data in files.items():
            zipped.writestr(name, data)
    return packed.getvalue()


def _safe(name: str) -> str:
    return re.sub(r"[^\w.-]+", "_", name).lstrip(".")[-80:] or "file"
