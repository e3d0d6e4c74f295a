"""Reads an unquoted YAML value as kubectl does.

PyYAML differs: it makes dates of `2025-01-31`, 750 of `12:30`, and text of `y` and `1e3`.
"""

import math
import re

_WORDS: dict[str, bool | None] = {
    spelling: meaning
    for words, meaning in (("y yes on true", True), ("n no off false", False), ("~ null", None))
    for word in words.split()
    for spelling in (word, word.title(), word.upper())
} | {"": None}
_INTEGER = re.compile(r"[-+]?(0[xX][0-9a-fA-F]++|0[oO][0-7]++|0[bB][01]++|0|[1-9][0-9]{0,19})")
_BARE_OCTAL = re.compile(r"[-+]?0[0-7]++")
_FLOAT = re.compile(r"[-+]?(\.[0-9]++|[0-9]++(\.[0-9]*+)?)([eE][-+]?[0-9]++)?")
_NUMBER_STARTS = "+-.0123456789"
_LARGEST_INTEGER = 2**64


def parse_unquoted(text: str) -> bool | int | float | str | None:
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in _NUMBER_STARTS:
        return text
    digits = text.replace("_", "")
    if _INTEGER.fullmatch(digits) or _BARE_OCTAL.fullmatch(digits):
        whole = int(digits, 8 if _BARE_OCTAL.fullmatch(digits) else 0)
        if abs(whole) < _LARGEST_INTEGER:
            return whole
    if _FLOAT.fullmatch(digits) and math.isfinite(number := float(digits)):
        # On its way through JSON, 2.0 becomes 2.
        return int(number) if number.is_integer() and abs(number) < _LARGEST_INTEGER else number
    return text
