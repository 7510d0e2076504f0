"""Which company a ticker means today, for work that has no thesis to say."""

from contextlib import suppress

from core.errors import BadInput, NotFound, OutsideFailure
from core.services.edgar.client import Company, Edgar
from core.services.edgar.succession import Registrant
from core.store.store import Store
from core.store.watches import WatchStore
from core.theses.ids import ticker_key


async def holder_of(store: Store, edgar: Edgar, ticker: str) -> Company:
    """By the SEC's list, with the earlier CIKs that a watch has followed it from."""
    watches = await WatchStore(store.db).all()
    followed = [one.company for one in watches if ticker_key(one.ticker) == ticker_key(ticker)]
    try:
        holder = await edgar.company(ticker)
    except NotFound:
        if followed:
            return followed[0]
        raise
    return next((one for one in followed if one.cik == holder.cik and one.former), holder)


async def known_holder(store: Store, edgar: Edgar | None, ticker: str) -> Registrant | None:
    """The same, or None if EDGAR is off or cannot say."""
    if edgar:
        with suppress(BadInput, OutsideFailure):
            return Registrant(**(await holder_of(store, edgar, ticker)).model_dump())
    return None
