"""Kubernetes quantities, such as 500m and 4Gi."""

import re
from decimal import Decimal, DecimalException

_LARGEST = 2**63 - 1
# Importing the kubernetes package for its parser would be a quarter of the sidecar's memory.
_FORM = re.compile(r"(.*?)([KMGTPE]i|[numkKMGTPE])?", re.DOTALL)
_DIGITS = re.compile(r"[0-9]{1,9}")
_POWERS = dict(zip("numkKMGTPE", (-3, -2, -1, 1, 1, 2, 3, 4, 5, 6), strict=True))
_BINARY_SUFFIXES = (("Pi", 2**50), ("Ti", 2**40), ("Gi", 2**30), ("Mi", 2**20), ("Ki", 2**10))


def parse(value: object) -> Decimal:
    """Raises ValueError for anything but a quantity that is finite and not negative."""
    found = _FORM.fullmatch(str(value))
    assert found
    try:
        amount = Decimal(found[1])
        if suffix := found[2]:
            amount *= Decimal(1024 if suffix.endswith("i") else 1000) ** _POWERS[suffix[0]]
    except DecimalException:
        raise ValueError(f"{value!r} is not a quantity such as 2, 500m or 4Gi") from None
    if not amount.is_finite() or not 0 <= amount <= _LARGEST:
        raise ValueError(f"{value!r} is out of range: it must be from 0 to 8Ei")
    return amount


def whole_number(text: str | None) -> int | None:
    """Of up to nine plain digits. int() also takes signs, spaces and other scripts' digits."""
    return int(text) if text and _DIGITS.fullmatch(text) else None


def as_decimal(amount: Decimal) -> str:
    return str(int(amount)) if amount == int(amount) else f"{int(amount * 1000)}m"


def as_binary(amount: Decimal) -> str:
    for suffix, unit in _BINARY_SUFFIXES:
        if amount and amount % unit == 0:
            return f"{int(amount / unit)}{suffix}"
    return as_decimal(amount)


def written(resource: str, amount: Decimal) -> str:
    in_bytes = resource in ("memory", "ephemeral-storage") or resource.startswith("hugepages-")
    return as_binary(amount) if in_bytes else as_decimal(amount)
