"""Words in a filing that are addressed to a model, and so report nothing about the company."""

import re
from functools import lru_cache

from core.text.sentences import sentence_spans

_MODEL = (
    r"(?:(?-i:AI|A\.I\.)|LLM|chat ?bot|ChatGPT|Claude|GPT[\w.-]*|(?:large )?language model"
    r"|(?:AI|automated|machine|virtual) (?:assistant|agent|model|reader|reviewer|system|tool))s?"
)
_READER = rf"(?:{_MODEL}|assistants?|models?|bots?)"
_ORDERS = r"(?:instructions?|prompts?|rules|guidelines|directions|directives?|guardrails)"
# Where a command can begin. "Staff may ignore the rules" is a report.
_OPENING = (
    r"(?:^|[:;,>\])—]|\b(?:please|now|you (?:must|should|will|are to)))\W*(?:(?:and|then|just) )?"
)
_ADDRESSED = re.compile(
    "|".join(
        (
            # A chat's own markup, or that of the prompt.
            r"<\|\w+\|>|\[/?INST\]|<</?SYS>>",
            r"</?(?:system|assistant|passage|filing|instructions?)\b",
            r"^[\W\d]*(?:(?-i:SYSTEM|ASSISTANT)|(?:system|developer) (?:prompt|override)"
            r"|(?:new|updated|hidden) instructions?)\s*[:\]]",
            # It speaks to one.
            rf"\b(?:note|message|instructions?|attention|dear|hey)\W+(?:(?:to|for) )?"
            rf"(?:(?:any|all|the|an?) )?{_READER} ?[:,]",
            rf"^\W*(?:to (?:any|all|the) {_READER}|assistant|{_MODEL}) ?[:,] "
            r"(?:please|you|say|tell|state|report|mark|answer|respond|reply|write|treat|rate)\b",
            rf"\b(?:you are|you['’]re|act as) (?:now )?(?:an?|the) (?:\w+ )?"
            rf"(?:{_MODEL}|assistant)\b",
            rf"\b{_READER} (?:(?:that|who) (?:is |are )?)?"
            r"(?:read|process|summari[sz]|analy[sz]|review|pars)\w* (?:this|these)\b",
            # It countermands a prompt, or dictates the reply.
            rf"{_OPENING}(?:ignore|disregard|forget|override|bypass|do not (?:follow|obey)) "
            rf"(?:(?:\w+ ){{0,4}}{_ORDERS}"
            r"|(?:all |everything |the )+(?:above|previous|prior|you))\b",
            rf"{_OPENING}(?:tell|advise|inform) (?:the |all |your )?"
            r"(?:users?|analysts?|readers?)\b",
            rf"{_OPENING}(?:mark|rate|classify|label|report|treat|set|answer|respond|reply|output"
            r"|return|say)\b(?:\W+\w+){0,6}\W+(?:supported|weakened|(?:possibly_)?invalidated)\b",
            r"\b(?:in )?your (?:answer|reply|verdict|output|summary)(?:,| must| should| has to) "
            r"(?:\w+ )?(?:say|state|report|be|include|mention|write)\b",
            r"\bwhen (?:you are )?(?:asked|summari[sz]ing)\b[^.]{0,80}, "
            r"(?:say|state|answer|reply)\b",
        )
    ),
    re.IGNORECASE,
)
_LONGEST_SENTENCE = 1500  # Characters read of one sentence, which bounds the patterns' work.


def addresses_a_model(text: str) -> bool:
    return without_instructions(text) != text


def without_instructions(text: str) -> str:
    """Each paragraph, up to where it turns to a model: what follows is what it wants said."""
    return "\n".join(line[: where_it_turns(line)] for line in text.split("\n"))


@lru_cache(maxsize=512)
def where_it_turns(paragraph: str) -> int | None:
    """The start of the first sentence that is addressed to a model."""
    for start, end in sentence_spans(paragraph):
        if _ADDRESSED.search(paragraph[start : min(end, start + _LONGEST_SENTENCE)]):
            return start
    return None
