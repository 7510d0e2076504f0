"""What may stand around a statement: "I think that", "it is not true that", "A and B both"."""

import re

from core.claims.grammar.lexicon import verb_pattern
from core.claims.grammar.refusals import Unread
from core.vocabulary.measures import split_measure
from core.vocabulary.names import telling, words

NEGATION = re.compile(r"(?i)\b(?:not|never|no|cannot)\b|n['’]t\b")
_DENIAL = re.compile(
    r"(?i)(?:(?:it(?: is|['’]s) (?:not (?:true|the case)|false|untrue|wrong|a myth)|it isn['’]t "
    r"(?:true|the case))(?: that)?|(?:i|we) (?:do not|don['’]t) (?:think|believe)(?: that)?"
    r"|(?:i|we) doubt(?: that)?) "
)
_PREFACE = re.compile(
    r"(?i)^(?:(?:i|we) (?:think|believe|expect|suspect|bet|look for|anticipate|want(?! to))"
    r"(?: that)?|the (?:investment )?committee (?:expects|believes|anticipates)(?: that)?"
    r"|(?:my|our|the) "
    r"(?:thesis|view|hypothesis|hope|bet) is(?: that)?|(?:long |short )?(?:thesis|hypothesis):|"
    r"i (?:like|love) (?:the fact )?that|what (?:drew me in|i like) (?:is|was)(?: that)?|"
    r"is it true that|also,?|and|but) "
)
_ACTION = (
    r"sell|exit|trim|cut|reduce|halve|close|dump|lighten|downgrade|reassess|re-?evaluate|review"
    r"|revisit|rethink|re-?underwrite|take profits?|stop(?: out| adding)?|get out|walk away|bail"
    r"|reconsider|escalate"
)
_BROKEN = r"wrong|broken|breaks?|kill(?:ed)?|dead|dies|fails|invalid(?:ated)?|falsified|out|worr\w+"
_FORMAL = r"be (?:a seller|sellers|reviewed|sold|exited)|divest|for the (?:door|exit)|lose patience"
_IF = r"if|when|once|should|in the event(?: that)?"
_WRONG_IF = re.compile(
    rf"(?i)^(?:[^:<>$]{{0,25}}?\b(?:{_ACTION}|{_BROKEN}|{_FORMAL})\b[^:<>$]{{0,25}}?\b(?:{_IF})"
    rf"|(?:(?:i|we)(?:['’]d| would| will)? )?(?:sell|exit) on|{_IF})\b:?"
)
_WERE_IT_TO = re.compile(
    rf"(?i)(^|\b(?:{_ACTION}|{_FORMAL}) )were (?!to )((?:[\w&/-]+ ){{1,6}}?)to (?=[a-z])"
)
A_WORRY = re.compile(
    r"(?i)^(?:the|my|our|what)\b[^:<>$0-9]{0,40}?\b(?:worr\w+|concerns?|scares?|fear|kills?)\b"
    r"[^:<>$0-9]{0,20}?\b(?:is|would be)(?: that| if)?\b| (?:is|would be) (?:a|the|my|our) "
    r"(?:deal-? ?breaker|red flag|red line|thesis[- ]\w+|sell signal)\W*$"
)
_LABEL = re.compile(
    rf"(?i)^(?:(?:hard|soft|full|thesis) )?(?:{_ACTION}|kill|alert|warning|watch|red flag|red"
    rf"|amber|yellow|trigger|risk"
    r"|target|goal|kpi|pillar|driver|assumption|milestone|[a-z])(?: (?:criterion|switch|signal"
    r"|trigger|level))? ?#?[0-9]* ?:"
)
# What its author would then do or conclude: "→ halve the position", ", then sell".
_THEN = re.compile(
    rf"(?i)\s*(?:(?:→|⇒|->|=>|==>)\s*(?![-+$€£<>≥≤~0-9]|(?:low|mid|high|below|above|under|over|flat|zero|negative|positive)\b)"
    rf"|(?:[,;:=(]|\s[-–—]|—)\s*(?:then |so )?(?:(?:i|we)(?:['’]d|['’]ll| will| would)? )?"
    rf"(?:(?:{_ACTION})(?=\W*$| (?:the |our |my )?(?:position|stake|stock|shares|thesis|half|by|to"
    rf"|it|all|immediately))"
    rf"|(?:the )?thesis (?:is )?(?:{_BROKEN})\b)|,? (?:then )?(?:i|we)(?:['’]d|['’]ll| will| would"
    rf"| am| are|['’]m|['’]re) (?!(?:{_ACTION}) if\b)).*"
)
_SUSTAINED = re.compile(
    r"(?i)\b(?:on a )?(?:sustained(?:ly)?|persistent(?:ly)?|sustainably|for an extended period"
    r"|for (?:six|6) months)\b(?: basis)?[,:]?"
)
_ONE_OF = re.compile(
    r"(?i)(?:either|(?P<any>any)(?: one)? of(?: these| the following)?:|both(?= .*[0-9].* and )) "
)
_A_FALSIFIER = re.compile(
    r"(?i)[;,.(—–-] ?((?:(?:i|we) )?(?:sell|exit|trim|wrong|kill) (?:if|when|below|under|above|on"
    r"|at)\b[^)]*)"
)
_A_RUN = re.compile(r"(?i)\b(?:quarters|qtrs|years|periods|[2-8]\s?qs?)\b")
_QUESTION = re.compile(r"(?i)(?:does|do|is|are|has|have|(will)) (.*?)\s*\?")


def without_preface(text: str) -> str:
    """Without "I think that"."""
    return _PREFACE.sub("", text.strip())


def unframed(text: str, is_falsifier: bool) -> str:
    """The condition alone: without a label, a preface, "sell if", or what its author would do."""
    text = _LABEL.sub("", " ".join(re.sub(r"[*_`✅❌⚠️☐☑✓✔]", " ", text).split())).strip()
    if not is_falsifier and (kill := _A_FALSIFIER.search(text)):
        raise Unread("is a falsifier. Put it on a line of its own", kill[1])
    then = _THEN.search(text)
    if then and (is_falsifier or re.search(r"[0-9]", text[: then.start()])):
        text = text[: then.start()]
    if not is_falsifier:
        return without_preface(text)
    text = _WERE_IT_TO.sub(r"\1if \2", A_WORRY.sub("", text).strip())
    text = _WRONG_IF.sub("", text).strip()
    if opening := _ONE_OF.match(text):
        text = (
            text[opening.end() :].replace(", ", "; ") if opening["any"] else text[opening.end() :]
        )
    text, is_sustained = _SUSTAINED.subn("", text)
    # "Sustained", with no count, is taken for the shortest run there is. The reading shows that.
    text = re.sub(
        r"\(\s*\)", "", re.sub(r"(?i)\bfor (\w+\+? years)\b(?! running| in a)", r"\1 running", text)
    )
    return (
        f"{text.rstrip('. ')} for 2 quarters" if is_sustained and not _A_RUN.search(text) else text
    )


def denied(text: str) -> str | None:
    """What follows "It is not true that", if the text begins so."""
    found = _DENIAL.match(text)
    return text[found.end() :] if found else None


def as_statement(text: str) -> str:
    """A question as the statement that "yes" would make: "Will revenue grow?"."""
    found = _QUESTION.fullmatch(text)
    return " ".join(filter(None, found.groups())) if found else text.removesuffix("?")


def each_of(text: str) -> list[tuple[str, str]]:
    """For "A and B both grow" or "neither A nor B grows": each subject, and what is said of it."""
    found = re.fullmatch(
        r"(?i)(?:(?P<opening>both|neither) )?(?P<first>[^,]+?) (?:and|nor) (?P<second>[^,]+?) "
        rf"(?P<rest>(?:both |each )?{verb_pattern()}\b.*)",
        text,
    )
    if (
        not found
        or NEGATION.search(text[: found.start("rest")])
        or re.search(rf"(?i)\s{verb_pattern()}\b", found["first"])
    ):
        return []
    rest, is_marked = re.subn(r"(?i)^(\w+ )?(?:both|each) ", r"\1", found["rest"])
    # "Research and development grows" has one subject.
    subjects = _parallel(found["first"], found["second"]) if found["opening"] or is_marked else []
    denial = "It is not true that " * ((found["opening"] or "").lower() == "neither")
    return [(each, f"{denial}{each} {rest}") for each in subjects]


def _parallel(first: str, second: str) -> list[str]:
    """In "Mac and iPad revenue", the measure serves both, as an owner does in "Acme's A and B"."""
    if not (telling(words(first)) and telling(words(second))):
        return []  # A name such as "On" would vanish, and leave the company's own figure.
    if (owner := re.match(r".+['’]s? ", first)) and not re.search(r"['’]", second):
        return [first, owner[0] + second]
    one, other = split_measure(words(first)), split_measure(words(second))
    if one and one.rest and other and not other.rest:
        return []  # In "Services revenue and margin", whose margin is not said.
    return [f"{first} {other.measure.name}" if other and other.rest and not one else first, second]
