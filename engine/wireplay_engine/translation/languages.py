"""What is known of languages. The facts are Unicode's CLDR, by way of Babel, which loads late."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel import Locale

PLURAL_FORMS = ("zero", "one", "two", "few", "many", "other")

_CODE = re.compile(r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}))?", re.IGNORECASE)
_IN_BRACKETS = re.compile(r"[(\[]([\w-]+)[)\]]$")


def code_of(name: str) -> str:
    """The code of `pt_br`, `German` or `Deutsch (de)`, or "" if that is no language."""
    bracketed = _IN_BRACKETS.search(name)
    for written in (name, *(bracketed.groups() if bracketed else ())):
        if (parts := _CODE.fullmatch(written)) and _facts(parts[1].lower()):
            language, script, region = parts.groups("")
            return "-".join(filter(None, (language.lower(), script.title(), region.upper())))
    code = _by_english_name().get(name.casefold(), "")
    return code.replace("_", "-") if code and _facts(code) else ""


def own_name(code: str) -> str:
    """As its speakers write it: `Deutsch`."""
    facts = _nearest_facts(code)
    name = facts.display_name or code
    return name[:1].upper() + name[1:]


def plural_form(code: str, count: float) -> str:
    """As it is written: English has "1 coin", but "1.0 coins"."""
    from decimal import Decimal

    written = Decimal(repr(count))
    return _nearest_facts(code).plural_form(written) if written.is_finite() else "other"


def everyday_forms(code: str) -> list[str]:
    """Those that whole numbers need, short of the millions."""
    forms = {plural_form(code, count) for count in range(200)}
    return [form for form in PLURAL_FORMS if form in forms]


def best_match(wanted: Iterable[str], offered: Sequence[str]) -> str:
    """For the first wanted language that is offered at all, the nearest of its kinds; or ""."""
    for each in wanted:
        code = code_of(each.partition(".")[0].partition("@")[0])
        if code in offered:
            return code
        if kin := [it for it in offered if it.split("-")[0] == code.split("-")[0]]:
            return max(kin, key=lambda it: (_script(it) == _script(code), "-" not in it))
    return ""


def system_languages() -> list[str]:
    """The player's, with the favourite first."""
    names = os.environ.get("LANGUAGE", "").split(":")
    if sys.platform == "win32":
        import ctypes
        import locale

        names.append(locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage()))
    elif sys.platform == "darwin":
        import plistlib

        settings = os.path.expanduser("~/Library/Preferences/.GlobalPreferences.plist")
        with suppress(OSError, ValueError), open(settings, "rb") as stream:
            names += plistlib.load(stream).get("AppleLanguages", [])
    variables = (os.environ.get(name, "") for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    return [name for name in (*names, next(filter(None, variables), "")) if name]


@lru_cache(256)
def _facts(code: str) -> Locale | None:
    from babel import Locale, UnknownLocaleError

    with suppress(UnknownLocaleError, ValueError):
        return Locale.parse(code.replace("-", "_"))
    return None


def _nearest_facts(code: str) -> Locale:
    facts = _facts(code) or _facts(code.split("-")[0]) or _facts("en")
    assert facts is not None
    return facts


def _script(code: str) -> str | None:
    from babel.core import get_global, parse_locale

    language, region, script, *_ = parse_locale(code, "-")
    likely = get_global("likely_subtags")
    return script or parse_locale(likely.get(f"{language}_{region}", likely.get(language, "en")))[2]


@lru_cache(1)
def _by_english_name() -> dict[str, str]:
    return {name.casefold(): code for code, name in _nearest_facts("en").languages.items()}
