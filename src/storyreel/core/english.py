"""English words, and those that meetings share whatever they are about.

In a meeting on a new subject, models see these words and no others, so that what their training
meetings discussed cannot drive them.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

HESITATIONS = frozenset(["um", "uh", "er", "erm", "eh", "ah", "hm", "hmm", "mm", "uhm"])

_GRAMMAR = """
a about above across after again against ago ahead all almost alone along already also although always am an
and another any anybody anymore anyone anything anyway anywhere apart are aren't around as at away back be
because been before behind being below besides between beyond both but by can can't cannot cause could
couldn't did didn't do does doesn't doing don't done down dunno during each either else enough especially
even ever every everybody everyone everything except far few for from further gonna gotta had hadn't has
hasn't have haven't having he he'd he'll he's her here here's him his how however i i'd i'll i'm i've if in
inside instead into is isn't it it'd it'll it's its itself just kinda least less let let's like lot lots
many may maybe me might mine more most mostly much must my myself neither never no nobody none nor not
nothing now of off often on once one ones only onto or other others otherwise our ours out outside over own
per perhaps plus quite rather really same several shall she she'll she's should shouldn't since so some
somebody somehow someone something sometimes somewhere soon still such than that that'd that'll that's the
their them then there there's therefore these they they'd they'll they're they've this those though through
to together too towards under unless until up upon us usually versus very via wanna was wasn't we we'd we'll
we're we've well were weren't what what's whatever when whenever where whereas whether which while who who's
whole why will with within without won't would wouldn't y'all yet you you'd you'll you're you've your yours
yourself
"""
_TALK = """
able absolutely accept accepted action actual actually add agenda agree agreed aim allow alright answer
apparently approach approve approved ask asked assume available aware awesome bad based basic basically
begin beginning believe best better big bit brief briefly bring bye call came care case certain certainly
change changes chat check choice choose clear come comes coming comment comments completely concern concerns
conclusion confirm consider context continue cool correct couple course current currently day days decide
decided decision decisions definitely depends detail different difficult disagree discuss discussed
discussion doubt earlier easier easy email end essentially exactly example excellent expect explain fact
fair favor favour feel final finally find fine finish finished first focus folks follow forget forward found
general generally get gets getting give given gives giving go goal goes going gone good got great guess guys
half hand happen happens happy hard hear heard hello help hey hi hope hopefully huh idea ideas imagine
important include indeed information instance interesting issue issues item kay keep kind know last later
leave left likely link list little long look looked looking looks made main make makes making matter mean
means meet meeting meetings mention mentioned mhm mind minute minutes moment month morning move moving
necessarily necessary need needed needs new next nice nope note notes number obviously oh ok okay open
opinion option options order part particular particularly people perfect person personally place plan please
point points possible possibly posted potentially prefer present presentation pretty previous probably
problem problems proposal propose proposed put question questions quick quickly ready real reason recommend
regarding reject remember report rest result right said saw say saying says screen second see seem seemed
seems seen send sense set share shared short show side similar simple slide slides slightly small sorry sort
sound sounds speak specific specifically stage start started stay step stick stop stuff suggest suggestion
summary support suppose supposed sure take taken takes talk talked talking task team tell term terms thank
thanks thing things think thinking third thought thoughts time today told tomorrow topic topics totally true
try trying turn understand understanding update updates use used useful using view vote wait want wanted
wants way week weeks welcome went wonder wondering work worked working works worry worth wow write wrong
yeah yep yes yesterday yup
"""
_NUMBERS = frozenset(
    [
        "zero",
        "two",
        "three",
        "four",
        "five",
        "six",
        "seven",
        "eight",
        "nine",
        "ten",
        "eleven",
        "twelve",
        "fifteen",
        "twenty",
        "thirty",
        "forty",
        "fifty",
        "sixty",
        "seventy",
        "eighty",
        "ninety",
        "hundred",
        "thousand",
        "million",
        "percent",
    ]
)
GRAMMAR = frozenset(_GRAMMAR.split())
GENERAL = GRAMMAR | frozenset(_TALK.split())
NUMBER = "#"
SUBJECT = "*"
"""Stands for any word that belongs to the matter in hand."""

_WORD = re.compile(r"[^\W_]+(?:(?:'|_)[^\W_]+)*")


@lru_cache(maxsize=65536)
def tokens(text: str) -> tuple[str, ...]:
    """Lower-case words. Hesitations and stutters go, since only some transcribers write them down."""
    kept: list[str] = []
    for word in _WORD.findall(text.lower().replace("’", "'")):
        stray_letter = len(word) == 1 and word.isascii() and word.isalpha() and word not in "ai"
        if word not in HESITATIONS and not stray_letter and kept[-1:] != [word]:
            kept.append(word)
    return tuple(kept)


def masked(word: str) -> str:
    if word in GENERAL:
        return word
    return NUMBER if word in _NUMBERS or word.isdigit() else SUBJECT


@lru_cache(maxsize=65536)
def subject_words(text: str) -> tuple[str, ...]:
    """What the text is about, with plurals folded."""
    return tuple(
        word.removesuffix("'s").removesuffix("s")
        for word in tokens(text)
        if (len(word) > 2 or not word.isascii()) and word not in GENERAL and word not in _NUMBERS
    )


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    from snowballstemmer.english_stemmer import EnglishStemmer

    return EnglishStemmer().stemWord(word)  # A stemmer holds state, so threads cannot share one.


def is_english(texts: Iterable[str]) -> bool:
    sample = [word for text in islice(texts, 2000) for word in tokens(text)]
    return len(sample) < 50 or sum(word in GENERAL for word in sample) > 0.3 * len(sample)
