"""Turning what somebody wrote into changes to the stored beliefs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from core.beliefs.graph import Beliefs, Link, Principle, claims_of
from core.errors import BadInput, NotFound
from core.text.wording import count
from core.theses.holding import Holding
from core.theses.ids import slug, unused


@dataclass(frozen=True, slots=True)
class Change:
    principles: Sequence[Principle] = ()
    """New ones, and new wordings of old ones."""
    links: Sequence[Link] = ()
    removed: Sequence[str] = ()
    unlinked: Sequence[Link] = ()
    named: Sequence[Principle] = field(default=(), compare=False)
    """Every principle that was given, as it now stands, changed or not."""

    def __bool__(self) -> bool:
        return bool(self.principles or self.links or self.removed or self.unlinked)

    @property
    def summary(self) -> str:
        kept = {link[:2] for link in self.links}
        counts = (
            (len(self.principles), "principle", "saved"),
            (len(self.links), "link", "saved"),
            (len(self.removed), "principle", "removed"),
            (sum(link[:2] not in kept for link in self.unlinked), "link", "removed"),
        )
        said = (f"{count(n, noun)} {verb}" for n, noun, verb in counts if n)
        return ", ".join(said) or "nothing changed"


class Names:
    """What a writer may call the nodes that they can see, in any letter case."""

    def __init__(
        self, principles: Sequence[Principle], holdings: Sequence[Holding], here: str | None
    ) -> None:
        self._ids: dict[str, str] = {}
        # The later entry wins: a ticker, an id, then whatever this channel calls its own.
        for own, prefix in ((False, "ticker"), (False, "id"), (True, "ticker"), (True, "name")):
            for holding in holdings:
                if not own or (here and holding.channel == here):
                    for node in claims_of(holding):
                        name = f"{getattr(holding, prefix)}/{node.id.partition('/')[2]}"
                        self._ids[name.lower()] = node.id
        self._ids |= {one.name.lower(): one.id for one in principles if one.name}
        self._ids |= {one.id.lower(): one.id for one in principles}
        self._ids |= {p.name.lower(): p.id for p in principles if p.name and p.audience == here}

    def get(self, name: str) -> str | None:
        return self._ids.get(name.lower())

    def add(self, name: str, node_id: str) -> None:
        self._ids[name.lower()] = node_id

    def find(self, name: str) -> str:
        if found := self.get(name):
            return found
        near = get_close_matches(name.lower(), self._ids, 1, 0.75)
        step = "Use a principle's id, or THESIS/CLAIM of a thesis that is already added."
        raise NotFound(
            f"There is no principle or claim “{name[:70]}”. "
            + (f"Did you mean {self._ids[near[0]]}?" if near else step)
        )


def merge(
    given: Beliefs, seen: Beliefs, names: Names, taken: set[str], audience: str | None
) -> Change:
    """Add `given` to what its writer sees. `taken` is every id in use, seen or not, lower-cased."""
    by_id = {one.id: one for one in seen.principles}
    by_text = {one.text.lower(): one for one in seen.principles}
    taken = set(taken)
    named: dict[str, Principle] = {}
    for one in sorted(given.principles, key=lambda one: not one.id):
        old = by_id.get(names.get(one.id) or "") if one.id else by_text.get(one.text.lower())
        if old and not one.id:
            # Saying it again is no reason to lose its domains.
            stated = one.model_dump(exclude={"id", "text"}, exclude_defaults=True)
            saved = named.get(old.id, old).but(**stated)
        elif old:
            saved = one.but(id=old.id, name=old.name, audience=old.audience)
        else:
            wanted = one.id or slug(one.text)
            free = wanted if wanted.lower() not in taken else unused(wanted.lower(), taken)
            name = one.id if one.id and free != wanted else None
            saved = one.but(id=free, name=name, audience=audience)
            taken.add(free.lower())
        if audience and old and old.audience is None and saved != old:
            raise BadInput(
                f"{old.id} is the whole workspace's, so a change made here would show elsewhere. "
                "Change it in a public channel, or give yours another id."
            )
        names.add(one.id or saved.id, saved.id)
        named[saved.id] = by_text[saved.text.lower()] = saved

    links: dict[tuple[str, ...], Link] = {}
    for link in given.links:
        link = link._replace(source=names.find(link.source), target=names.find(link.target))
        if link.source == link.target:
            raise BadInput(f"{link.source} is linked to itself. Link it to another belief.")
        links[link[:3]] = link
    pairs, held, wanted_links = {key[:2] for key in links}, set(seen.links), set(links.values())
    return Change(
        principles=[one for one in named.values() if by_id.get(one.id) != one],
        links=[link for link in links.values() if link not in held],
        unlinked=[link for link in seen.links if link[:2] in pairs and link not in wanted_links],
        named=list(named.values()),
    )
