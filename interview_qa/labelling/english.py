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
    "why": _set("reason cause make made"),
    "how": _set("way method approach step"),
    "how much": _set("amount number size period price cost"),
    "how long": _set("period length duration"),
}
# An opening that makes a request of a question.
REQUEST = r"""(?:(?:can|could|would|will|how\ would)\ you\ |please\ )*
    (?:(?:tell|give)\ (?:me|us)|give(?=\ an?\ )|describe|explain|define|do\ you\ know(?=\ wh|\ how)
    |(?:walk|talk|take)\ (?:me|us)\ through|talk(?=\ about))\b(?:\ to\ (?:me|us))?(?:\ about\b)?"""
AUXILIARIES = _set(
    "is are am was were do does did have has had can could will would shall should may might must"
)
PAST = _set("was were did had")
SPEAKERS = _by_word(
    {
        "I": "i me my myself we our ourselves",
        "you": "you your yourself",
        "another": "he she him his her they",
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
TURNING_PREPOSITIONS = _set("before after against")
_NUMBERS = """two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty
    fifty hundred thousand million"""
_VALUES = (*range(2, 13), 15, 20, 30, 40, 50, 100, 1000, 10**6)
SPELLINGS = dict(zip(_NUMBERS.split(), map(str, _VALUES), strict=True)) | _by_word(
    {
        "company": "here firm organisation organization",
        "job": "role position",
        "need": "require",
        "biggest": "greatest",
        "and": "& vs versus",
        "to": "into",
        "%": "percent",
    }
)
# An encoder puts opposites as close together as synonyms. Most are known by a prefix.
PREFIXES = _set("un dis non de in im ir en ex a over under up down")
OPPOSITES = """strength/weakness success,succeed/fail,failure best/worst more/less,fewer pros/cons
    first/last maximum,max,largest,highest/minimum,min,smallest,lowest high/low easy/hard,difficult
    early/late long/short open/close buy/sell borrow/lend win/lose give,gave,send/receive hire/fire
    add/remove,delete start/stop join/leave,quit public/private weekend/weekday inner/outer
    before/after accept,approve/reject,decline men,man,husband/women,woman,wife"""
OPPOSITE_SMALL_WORDS = "to/from and/or on/off in/out up/down over/under for/with"
# "Have you worked here" is not "can you work here".
OPPOSITE_VERBS = "have,has/am,are,can,do,give,will,would can,may/must,should"
