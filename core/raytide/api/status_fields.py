"""Reads a stored status field by field."""

from typing import TypeVar

from pydantic import ValidationError

from raytide.meta.base import ApiModel, Json

_Status = TypeVar("_Status", bound=ApiModel)


def read_valid_fields(model: type[_Status], body: Json) -> _Status:
    """Parses an object's status. An invalid field reads as unset, and the others are kept."""
    status = body.get("status") or {}
    try:
        return model.model_validate(status)
    except ValidationError as error:
        invalid = {detail["loc"][0] for detail in error.errors()}
        return model.model_validate({k: v for k, v in status.items() if k not in invalid})
