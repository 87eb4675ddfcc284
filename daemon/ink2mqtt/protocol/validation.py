"""Between pydantic and our errors: our checks as its validators, and its failures in words."""

import difflib
from collections.abc import Callable
from typing import Annotated, Any, get_args

from pydantic import AfterValidator, BaseModel, ValidationError

from ink2mqtt.errors import UserError, printable
from ink2mqtt.protocol.topics import check_label, check_tablet

# More than a screenful of mistakes helps nobody.
MAX_PROBLEMS = 10


def validator(check: Callable[[Any], Any]) -> AfterValidator:
    def run(value: Any) -> Any:
        try:
            return check(value)
        except UserError as error:
            raise ValueError(str(error)) from None

    return AfterValidator(run)


Label = Annotated[str, validator(check_label)]
TabletName = Annotated[str, validator(check_tablet)]


def explain(error: ValidationError, model: type[BaseModel]) -> list[str]:
    """One line for each problem, naming its key. Values are left out, as they may be passwords or ink."""
    lines = []
    for problem in error.errors(include_url=False, include_input=False)[:MAX_PROBLEMS]:
        place = [str(part)[:80] for part in problem["loc"] if part != "[key]"]
        message = problem["msg"].removeprefix("Value error, ").replace("Input should be", "must be")
        if problem["type"] == "extra_forbidden":
            message = "unknown key" + _suggestion(model, place)
        elif problem["type"] == "missing":
            message = "is required"
        elif problem["type"] == "model_type":
            message = "must be a table of keys and values"
        lines.append(printable(f"{'.'.join(place)}: {message}" if place else message))
    return lines


def _suggestion(model: Any, place: list[str]) -> str:
    for part in place[:-1]:
        fields = getattr(model, "model_fields", None)
        model = fields[part].annotation if fields else get_args(model)[-1]
    close = difflib.get_close_matches(place[-1].lower(), getattr(model, "model_fields", ()), 1, cutoff=0.7)
    return f" (did you mean {close[0]}?)" if close else ""
