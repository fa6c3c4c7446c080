"""Classes of STTS tags."""


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


FINITE = names("VVFIN VAFIN VMFIN VVIMP VAIMP")
NON_FINITE = names("VVINF VAINF VMINF VVIZU VVPP VAPP VMPP")
VERBS = FINITE | NON_FINITE
ADPOSITIONS = names("APPR APPRART APPO APZR")
NOUNS = names("NN NE NNE TRUNC FM XY")
PRONOUNS = names("PPER PRF PDS PIS PWS PRELS PPOSS")
DETERMINERS = names("ART PDAT PIAT PPOSAT PWAT PRELAT")
ADJECTIVES = names("ADJA ADJD CARD")
PUNCTUATION = names("$, $. $(")
