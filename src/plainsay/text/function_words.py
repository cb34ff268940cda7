"""The closed classes of English that the stages need to recognise."""


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


ARTICLES = _words("a an the")
POSSESSIVES = _words("my your his her its our their")
DETERMINERS = ARTICLES | _words("my your his its our their this these those any every")
BE = _words("be am is are was were been being 's 're 'm")
HAVE = _words("have has had having 've 'd")
NEGATIONS = _words("not n't no never nor neither none nothing nobody without hardly cannot")
PREPOSITIONS = _words(
    "about above across after against along among around as at away back before behind between "
    "by down for from in into like of off on onto out over through to towards under up upon with"
)
PARTICLES = _words("up down out off away aside back apart over together in on around through")
FUNCTION_WORDS = (
    ARTICLES
    | BE
    | HAVE
    | NEGATIONS
    | PREPOSITIONS
    | _words(
        "and or but if so than that this these those it its i me my we us our you your he him his "
        "she her they them their who whom whose which what when where why how there here all any "
        "each some such both do does did will would can could shall should may might must 'll "
        "ca wo very one"
    )
)
