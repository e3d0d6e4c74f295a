"""Kubernetes quantities, such as 500m and 4Gi."""

from decimal import Decimal

from kubernetes.utils.quantity import parse_quantity

_LARGEST = 2**63 - 1
_BINARY_SUFFIXES = (("Pi", 2**50), ("Ti", 2**40), ("Gi", 2**30), ("Mi", 2**20), ("Ki", 2**10))


def parse(value: object) -> Decimal:
    """Raises ValueError for anything but a quantity that is finite and not negative."""
    try:
        amount: Decimal = parse_quantity(str(value))  # type: ignore[no-untyped-call]
    except ValueError:
        raise ValueError(f"{value!r} is not a quantity such as 2, 500m or 4Gi") from None
    if not amount.is_finite() or not 0 <= amount <= _LARGEST:
        raise ValueError(f"{value!r} is out of range: it must be from 0 to 8Ei")
    return amount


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
