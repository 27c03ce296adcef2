"""The small words that an encoder passes over, though they decide what a question asks."""


def _by_word(lists: dict[str, str]) -> dict[str, str]:
    return {word: name for name, words in lists.items() for word in words.split()}


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# The kind of answer that a wh-word asks for. An underscore joins two words in a row.
ASKS = _by_word(
    {
        "what": "what which",
        "who": "who whom whose",
        "when": "when how_soon",
        "where": "where",
        "why": "why how_come",
        "how": "how",
        "how much": "how_much how_many how_big",
        "how long": "how_long",
        "how often": "how_often how_frequently",
    }
)
# "What" asks for these kinds too, given such a word: "what is the reason" asks why.
STAND_INS = {
    "who": _set("person people"),
    "when": _set("time date"),
    "where": _set("place location"),
    "why": _set("reason cause"),
    "how": _set("way method approach step"),
    "how much": _set("amount number size period price cost"),
    "how long": _set("period length duration"),
}
# These do so after other words too, as in "notice period". "Phone number" asks for no amount.
MEASURES = _set("date size period price cost length duration")
# Patterns, and the plain words that take their place.
CONTRACTIONS = [
    (r"\bca(?:n'?|nno)t\b", "can not"),
    (r"\bwon'?t\b", "will not"),
    (r"\b(do|does|did|is|are|was|were|has|have|had|[cw]ould|should|must)n'?t\b", r"\1 not"),
    (r"\b(what|who|where|how)'?s\b", r"\1 is"),
    (r"(?<=\w)'(?:s|re|m|ve|d|ll)\b|(?<=\d)(?:st|nd|rd|th)\b", ""),
]
_REQUEST = (
    r"(?:(?:can|could|would|will|how would) you |please )*"
    r"(?:(?:tell|give) (?:me|us)|give(?= an? )|describe|explain|define|talk(?= about)"
    r"|do you know(?= wh| how)|(?:walk|talk|take) (?:me|us) through)\b"
    r"(?: to (?:me|us)\b)?(?: about\b)?"
)
PHRASES = [
    (r"\b(would (?:\w+ )?)like\b", r"\1want"),
    (r"\byour (?:greatest|biggest|main) ", "your "),
    (r"\bwhat (?:makes you(?= want)|made you\b)", "why you"),
    (r"(?<=\d) (?:times|x) (?=\d)", " * "),
    (rf"(^|[.?!:,] ){_REQUEST}", r"\1what "),
    (r"\bwhat +(?=(?:what|which|who|when|where|why|how)\b)", ""),  # was "explain why"
]
AUXILIARIES = _set(
    "is are am was were do does did have has had can could will would shall should may might must"
)
PAST = _set("was were did had")
SPEAKERS = _by_word(
    {
        "I": "i me my myself we us our ourselves",
        "you": "you your yourself",
        "another": "he she him his her they them",
    }
)
# These change how a question is put, and not what it asks.
FILLERS = _set("please give say just so well exactly actually really bit little able")
# One of these on one side alone turns a question round. The other languages' "not" is here too.
TURNS = _by_word(
    {
        "not": """not never no without nobody nothing none neither unable nicht nie ohne kein keine
            keinen nunca pas jamais non niet não""",
        "hate": "hate dislike",
        "lost": "lost denied refused",
        "least": "least",
    }
)
# These do so only if the rest stays as it is.
SLIGHT_TURNS = _set("before after against why how where")
_NUMBERS = """zero 1 two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty
    ninety hundred thousand million"""  # "one" is mostly a pronoun
_VALUES = (*range(20), *range(20, 101, 10), 1000, 10**6)
SPELLINGS = dict(zip(_NUMBERS.split(), map(str, _VALUES), strict=True)) | _by_word(
    {
        "company": "here firm organisation organization",
        "job": "role position",
        "need": "require",
        "biggest": "greatest",
        "and": "& vs versus",
        "to": "into",
        "you": "u",
        "2": "second",
        "3": "third",
        "%": "percent",
        "+": "plus",
        "-": "minus",
        "*": "multiplied",
        "/": "divided",
    }
)
# An encoder puts opposites as close together as synonyms. Most are known by a prefix.
PREFIXES = _set("un dis non de in im ir en ex a over under up down")
OPPOSITES = """strength/weakness success,succeed/fail,failure best/worst pros/cons
    more,greater,larger/less,fewer,smaller first/last
    maximum,max,largest,highest/minimum,min,smallest,lowest high/low easy/hard,difficult
    early/late long/short open/close buy/sell borrow/lend win/lose give,gave,send/receive hire/fire
    add/remove,delete start/stop join/leave,quit public/private weekend/weekday inner/outer
    before/after accept,approve/reject,decline men,man,husband/women,woman,wife"""
OPPOSITE_SMALL_WORDS = "to/from and/or on/off in/out up/down over/under for/with"
# "Have you worked here" is not "can you work here".
OPPOSITE_VERBS = "have,has/am,are,can,do,give,will,would can,may/must,should"
