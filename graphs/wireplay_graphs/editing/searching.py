"""Finding the palette's entry that some typed words mean."""

from __future__ import annotations

import difflib
import re
from collections.abc import Sequence
from functools import lru_cache

from wireplay_graphs.editing.entry import Entry

_WORD = re.compile(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])|[^\W_]+|[^\w\s().,:;`]+")
_AT_HAND_BONUS = 14
_LACKING_SHARE = 0.55
# A search is also tried without these, and with our words for those.
_FILLERS = {"a", "an", "the", "get", "self", "this", "my", "from", "to", "of", "on", "when", "is"}
_OUR_WORDS = {"array": "list", "dictionary": "map", "dict": "map", "actor": "object"}


def search(among: Sequence[Entry], query: str) -> list[Entry]:
    """The entries that match every word, best first. Slips and left-out letters are forgiven.

    If nothing matches, one word is left out, the last first: "nearest enemy" finds "nearest".
    """
    words = _words(query[:80])
    if not words:
        return list(among)
    plain = tuple(_OUR_WORDS.get(word, word) for word in words if word not in _FILLERS)
    fewer = [words[:at] + words[at + 1 :] for at in range(len(words)) if 1 < len(words) <= 4]

    def score_of(entry: Entry, tried: tuple[str, ...], forgiving: bool) -> float:
        score = _score(entry, tried, forgiving)
        if tried == words and plain and plain != words:
            return max(score, 0.75 * _score(entry, plain, forgiving))
        return score

    for tried, forgiving in [(words, False), (words, True), *((it, False) for it in fewer[::-1])]:
        scored = [(score, each) for each in among if (score := score_of(each, tried, forgiving))]
        if scored:
            break
    return [each for _, each in sorted(scored, key=lambda pair: -pair[0])]


@lru_cache(maxsize=8192)
def _words(text: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(text))


def _score(entry: Entry, query: tuple[str, ...], forgiving: bool) -> float:
    score = max(_by_words(entry, query, forgiving), _by_alias(entry, "".join(query)))
    is_exact = query == _words(entry.title)  # a game's own `On hit` comes before any alias
    score *= _LACKING_SHARE if entry.is_lacking and not is_exact else 1
    is_own = entry.category == "variables"
    return score and score + _AT_HAND_BONUS * (entry.is_at_hand + 1.5 * is_own + 2 * is_exact)


def _by_alias(entry: Entry, typed: str) -> float:
    """A whole alias counts nearly as much as a whole title, and earlier ones for more."""
    best = 0.0
    for rank, alias in enumerate(entry.aliases):
        spelled = "".join(_words(alias))
        if spelled == typed:
            return 203 - min(rank, 4)
        if len(typed) > 2 and spelled.startswith(typed):
            best = max(best, 60 + 45 * len(typed) / len(spelled))
    return best


def _by_words(entry: Entry, query: tuple[str, ...], forgiving: bool) -> float:
    title = _words(entry.title)
    total = 0.0
    for word in query:
        score = max(
            100 * _match(word, title),
            70 * _match(word, _words(entry.keywords)),
            60 * _match(word, _words(" ".join(entry.aliases))),
            40 * _match(word, _words(entry.category)),
            20 * _match(word, _words(entry.doc)),
            _scattered(word, title),
        )
        if not score and forgiving and len(word) > 3:
            near = difflib.get_close_matches(
                word, (*title, "".join(title), *entry.aliases), 1, 0.75
            )
            score = 50 * difflib.SequenceMatcher(None, word, near[0]).ratio() if near else 0
        if not score:
            return 0
        total += score
    name = _words(entry.title.rpartition(".")[2].removeprefix("Get ").partition(" (")[0])
    verb = "set" if title[:1] == ("set",) else ""
    is_whole = "".join(query) in ("".join(name), verb + "".join(name), "".join(title))
    bonus = is_whole * (90 if "." in entry.title else 100)
    brevity = 10 / max(len(title), 1)  # a name such as `__` has no words
    return total / len(query) + bonus + brevity + 3 * ("self" in title or "object" in title)


def _match(word: str, words: tuple[str, ...]) -> float:
    if word in words:
        return 1.0
    starting = [len(each) for each in words if each.startswith(word)]
    return 0.6 + 0.3 * len(word) / min(starting) if starting else 0.0


def _scattered(word: str, title: tuple[str, ...]) -> float:
    """For `setpos`, `clmp` or `mt`: letters in order, from the start of one of the words."""
    joined = "".join(title)
    if word in joined:
        return 100 if word == joined else 45
    for start in (index for index, each in enumerate(title) if each[0] == word[0]):
        letters = iter("".join(title[start:]))
        if all(letter in letters for letter in word):
            return 10 + 30 * len(word) / len(joined)
    return 0
