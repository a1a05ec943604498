"""Kinds of English words, so that what a model learns of one word holds for the rest of its kind."""

_KINDS = {
    "decided": """decided agreed settled resolved concluded chosen chose picked voted approved accepted
        adopted rejected refused declined carried carries passes defeated cancelled canceled postponed
        deferred finalised finalized ratified""",
    "decision": "decision decisions agreement consensus conclusion outcome outcomes resolution verdict",
    "choose": """accept add adopt aim allow approve ban buy cancel cap change choose commit cut decline defer
        delay disable drop enable exclude extend freeze hire include increase keep launch leave limit lower
        pause pick postpone proceed push raise reduce reject remove rename renew replace require revert scrap
        select sell ship skip split stay stick stop support switch target use withdraw""",
    "choosing": """accepting adding adopting aiming cancelling canceling changing dropping including keeping
        launching leaning leaving postponing proceeding pushing rejecting removing shipping staying sticking
        switching targeting using""",
    "work": """arrange ask book call chase check circulate collect confirm contact create debug deliver
        deploy document draft email file finalise finalize find finish fix follow gather implement
        investigate invite merge message notify order organise organize ping post prepare publish reach
        release report research review ring run schedule send submit test update upload work write""",
    "talk": """begin continue cover describe discuss explain hand hear introduce mention paste present repeat
        say see show speak start summarise summarize talk tell thank walk wrap""",
    "agenda": """agenda break breakout chat floor item items presentation presentations question questions
        screen slide slides topic topics""",
    "date": """monday tuesday wednesday thursday friday saturday sunday january february march april june july
        august september october november december tomorrow tonight week weeks weekend month months""",
    "condition": "assume assuming if imagine once suppose unless until when whether",
    "doubt": "can't could didn't don't hasn't haven't hopefully maybe might nothing perhaps would",
}
KINDS = {word: kind for kind, words in _KINDS.items() for word in words.split()}

CONTRACTIONS = {
    "i'll": "i will",
    "we'll": "we will",
    "you'll": "you will",
    "they'll": "they will",
    "he'll": "he will",
    "she'll": "she will",
    "won't": "will not",
    "let's": "let us",
    "we've": "we have",
    "we're": "we are",
    "i'm": "i am",
    "that's": "that is",
    "it's": "it is",
    "gonna": "going to",
}
FILLERS = frozenset(
    "actually all also basically definitely just like now probably really then yeah".split()  # noqa: SIM905
)
"""Words that may come between any two others, and change little."""
