"""The closed word classes from which a question's form is read."""

# A word's role. The first two carry content; the last is no word at all.
CONTENT, VAGUE, WH, FUNCTION, OF, POSSESSIVE, PUNCTUATION = range(7)
ROLE_NAMES = {VAGUE: "vague", WH: "wh", FUNCTION: "function", OF: "of", POSSESSIVE: "possessive"}

# Vague nouns hand the head of the phrase on: "what kind of animal".
GRAMMARS: dict[str, dict[str, str]] = {
    "en": {
        "wh": "what which who whom whose when where why how",
        "function": """
            is are was were be been am 're 'm 've 'd 'll do does did can could will would shall
            should may might must have has had n't not the a an this that these those some any its
            his her their your my our one two three four five i you we they he she it me us them
            there in on at for to from by with about as into during after before between than and
            or but if""",
        "vague": """
            kind kinds type types sort sorts name names part breed species brand form variety
            group""",
        "of": "of",
        "possessive": "'s",
    },
    "de": {
        "wh": """
            was wer wen wem wessen wann wo wohin woher warum wieso weshalb wie welche welcher
            welches welchen welchem wofür womit worauf woran worin wozu wodurch inwiefern""",
        "function": """
            ist sind war waren bin bist sein haben hat hast hatte hatten wird werden wurde würde
            würden kann können kannst soll sollen sollte muss müssen nicht der die das den dem des
            ein eine einen einem einer ihr ihre ihren ihrem ihrer dein deine mein meine ich du er
            sie es wir man sich mir uns ihnen in im an am auf für zu zum zur bei mit über aus nach
            als und oder aber wenn""",
        "vague": "art arten sorte typ name namen teil form",
        "of": "von vom",
    },
    "es": {
        "wh": """
            qué quién quiénes cuál cuáles cuándo dónde adónde cómo cuánto cuánta cuántos
            cuántas""",
        "function": """
            es son era fue eres ser está están estás ha has han hay puede puedes podría no el la
            los las un una unos unas este esta ese esa su sus tu tus mi mis yo tú usted él ella se
            te me le lo nos en a al por para con sobre entre sin como que y o pero si""",
        "vague": "tipo tipos clase clases nombre parte forma especie",
        "of": "de del",
    },
    "fr": {
        "wh": """
            que qu' quoi qui quel quelle quels quelles quand où pourquoi comment combien lequel
            laquelle lesquels lesquelles""",
        "function": """
            est sont était êtes es être a as avez ont avoir peut pouvez peux ne n' pas le la les l'
            un une ce c' cet cette ces son sa ses votre vos ton ta tes mon ma mes je j' tu il elle
            on nous vous ils elles se s' me m' -ce -vous -tu -il -elle -on y en à au aux dans sur
            pour par avec entre et ou mais si""",
        "vague": "type types genre sorte nom partie forme espèce",
        "of": "de d' du des",
    },
}


def grammar_of(language: str) -> dict[str, list[str]]:
    """Words by the name of their role; empty for a language without lists."""
    return {role: words.split() for role, words in GRAMMARS.get(language, {}).items()}
