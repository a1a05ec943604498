"""Turning caption cues, which break wherever a line was full, into whole sentences."""

import re
from collections.abc import Iterable, Iterator

from storyreel.core.english import HESITATIONS, is_english
from storyreel.core.speech import Speech

LONGEST_SENTENCE, LONGEST_PHRASE = 26.0, 5.0
PAUSE = 1.0
"""A longer silence ends a sentence, even without a full stop."""
PAUSE_MID_SENTENCE = 3.0
"""Unless the words after it plainly carry on."""

_TITLES = r"(?<!\bMr\.)(?<!\bMs\.)(?<!\bDr\.)(?<!\bMrs\.)(?<!\bvs\.)(?<!\be\.g\.)(?<!\bi\.e\.)"
_STOP = re.compile(rf"(?:(?<!\.)\.|[?!。？！]){_TITLES}[\"'”’)]?$")
_CLAUSE = re.compile(r"(?<=[.?!,;…])\s|(?<=[。？！])(?=.)")
_CONJUNCTIONS = frozenset({"and", "but", "so"})
_OPENERS = (
    _CONJUNCTIONS
    | HESITATIONS
    | frozenset(
        [
            "because",
            "cause",
            "then",
            "or",
            "which",
            "if",
            "like",
            "i",
            "we",
            "you",
            "it",
            "it's",
            "that's",
            "i'm",
            "we're",
            "they",
            "there's",
            "yeah",
            "okay",
            "well",
        ]
    )
)
_WORDS_IN_A_CLAUSE = 30
_MOST_PARTS = 120


def sentences(cues: Iterable[Speech]) -> list[Speech]:
    """Return the sentences in order. Cues are split at full stops, and joined where a speaker carries on."""
    ordered = [cue for cue in sorted(dict.fromkeys(cues), key=lambda cue: cue.start) if cue.text.strip()]
    if _cut_at_clauses(ordered):
        runs = [list(_clauses(cue)) for cue in ordered]
    else:
        runs = _runs(clause for cue in ordered for clause in _clauses(cue))
    joined = (_joined(part) for run in runs for part in _short_enough(run))
    return sorted(joined, key=lambda sentence: sentence.start)


def language_notes(said: Iterable[Speech], name: str) -> list[str]:
    """Return a note if the sentences are not English."""
    return [
        f"{name} does not read as English: sentences are chosen by length, timing and "
        "recurring words, and decisions are not recognised"
    ] * (not is_english(sentence.text for sentence in said))


def phrases(cues: Iterable[Speech]) -> list[Speech]:
    """Return the cues in order, with single words that follow closely joined into short phrases."""
    runs: list[list[Speech]] = []
    for cue in sorted((cue for cue in cues if cue.text), key=lambda cue: (cue.period, cue.start)):
        if runs and _same_phrase(runs[-1], cue):
            runs[-1].append(cue)
        else:
            runs.append([cue])
    return [_joined(run)._replace(period=run[0].period) for run in runs]


def _same_phrase(run: list[Speech], cue: Speech) -> bool:
    last = run[-1]
    return (
        " " not in last.text + cue.text
        and (last.period, last.speaker) == (cue.period, cue.speaker)
        and cue.start - last.end <= PAUSE / 2
        and cue.end - run[0].start <= LONGEST_PHRASE
        and not _STOP.search(last.text[-8:])
    )


def _cut_at_clauses(cues: list[Speech]) -> bool:
    """Return whether each cue is already one utterance, in which case its edges are kept."""
    breaks = [after for run in _runs(cues) for after in run[1:]]
    longer = [cue for cue in cues if len(cue.text.split()) > 5]
    if len(breaks) < 10 or not longer:
        return False
    at_clauses = sum(_first_word(cue) in _OPENERS for cue in breaks) / len(breaks)
    several_sentences = sum(". " in cue.text or "? " in cue.text for cue in longer) / len(longer)
    return at_clauses - several_sentences > 1 / 3


def _runs(parts: Iterable[Speech]) -> list[list[Speech]]:
    runs: list[list[Speech]] = []
    latest: dict[str | None, list[Speech]] = {}
    for part in parts:
        run = latest.get(part.speaker)
        if run and _carries_on(run[-1], part):
            run.append(part)
        else:
            runs.append([part])
            latest[part.speaker] = runs[-1]
    return runs


def _first_word(speech: Speech) -> str:
    return speech.text.split()[0].strip(",.'").lower()


def _clauses(cue: Speech) -> Iterator[Speech]:
    """Split a cue into clauses, which share its time in proportion to their letters."""
    texts = [
        " ".join(words[first : first + _WORDS_IN_A_CLAUSE])
        for words in map(str.split, _CLAUSE.split(cue.text))
        for first in range(0, len(words), _WORDS_IN_A_CLAUSE)
    ]
    pace = (cue.end - cue.start) / max(1, sum(map(len, texts)))
    start = cue.start
    for text in texts:
        end = start + pace * len(text)
        yield Speech(round(start, 3), round(end, 3), cue.speaker, text)
        start = end


def _carries_on(before: Speech, after: Speech) -> bool:
    pause = after.start - before.end
    stopped = _STOP.search(before.text[-8:]) is not None
    if (
        after.text.split()[0].islower() or (after.text[0].isdigit() and not stopped)
    ) and not before.text.endswith("?"):
        return pause <= (PAUSE if stopped else PAUSE_MID_SENTENCE)
    return pause <= PAUSE and not stopped


def _short_enough(run: list[Speech]) -> Iterator[list[Speech]]:
    """Split a long sentence at the best pause before it exceeds the limit."""
    first = 0
    for last in range(1, len(run)):
        if run[last].end - run[first].start > LONGEST_SENTENCE or last - first > _MOST_PARTS:
            middle = (run[first].start + run[last].end) / 2
            cut = max(
                range(first + 1, last + 1), key=lambda at: (_break_worth(run[at - 1], run[at], middle), at)
            )
            yield run[first:cut]
            first = cut
    yield run[first:]


def _break_worth(before: Speech, after: Speech, middle: float) -> float:
    return (
        min(after.start - before.end, 1.0)
        + 2 * before.text.endswith(".")
        + before.text.endswith((",", ";"))
        + 2 * (_first_word(after) in _CONJUNCTIONS)
        - 4 * abs(after.start - middle) / LONGEST_SENTENCE
    )


def _joined(run: list[Speech]) -> Speech:
    text = " ".join(clause.text for clause in run)
    return Speech(run[0].start, max(clause.end for clause in run), run[0].speaker, text)
