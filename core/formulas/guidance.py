"""The functions of a formula that are about management's guides."""

from typing import NamedTuple

ANY = "any"
"""The name that stands for whatever the company guides, as in `cut("any")`."""
LOW, HIGH, MIDPOINT, FIRST = "low", "high", "midpoint", "first"


class Function(NamedTuple):
    example: str
    wording: str
    """In plain words. `{guide}` is the guide for its figure, or one end of that."""
    options: tuple[str, ...] = (LOW, HIGH, MIDPOINT)
    is_condition: bool = True


_WITH_FIRST = (LOW, HIGH, MIDPOINT, FIRST)
GUIDANCE = {
    "guide": Function('guide(year(eps)) or guide(revenue, "low")', "{guide}", _WITH_FIRST, False),
    "prior_guide": Function("prior_guide(eps)", "{guide} as it stood before", is_condition=False),
    "revision": Function("revision(eps)", "the change in {guide}", _WITH_FIRST, False),
    "surprise": Function("surprise(revenue)", "the result against {guide}", is_condition=False),
    "raised": Function('raised(eps) or raised(eps, "low")', "{guide} is raised", _WITH_FIRST),
    "cut": Function('cut(revenue) or cut("any")', "{guide} is cut", _WITH_FIRST),
    "kept": Function("kept(capex)", "{guide} is unchanged", _WITH_FIRST),
    "maintained": Function("maintained(eps)", "{guide} is kept or raised", _WITH_FIRST),
    "narrowed": Function("narrowed(eps)", "{guide} is narrowed", ()),
    "withdrawn": Function('withdrawn("any")', "{guide} is withdrawn", ()),
    "beats": Function('beats(revenue) or beats(revenue, "high")', "the result is above {guide}"),
    "misses": Function('misses(revenue, "low")', "the result is below {guide}"),
    "in_range": Function("in_range(gross_margin)", "the result is within {guide}", ()),
}
_ENDS = {LOW: "the low end of ", HIGH: "the top of ", MIDPOINT: "the midpoint of "}


def in_words(function: str, figure: str, option: str | None) -> str:
    """`figure` is already in words."""
    name = figure.removeprefix(ANY)
    guide = f"guidance{name}" if figure.split()[0] == ANY else f"the guide for {figure}"
    guide = _ENDS.get(option or "", "") + guide
    if option == FIRST and function == "guide":
        return guide.replace("the guide", "the first guide")
    since = ", against its first" if option == FIRST else ""
    return GUIDANCE[function].wording.format(guide=guide) + since
