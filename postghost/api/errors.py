"""Every refusal has one shape: a sentence, and the field at fault where there is one."""

import json
import logging
from collections.abc import Mapping

from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import Response

from postghost.domain.errors import BadInput, NotFound, PostGhostError, Refused

log = logging.getLogger(__name__)

EXPECTED = (HTTPException, RequestValidationError, ValidationError, PostGhostError, ClientDisconnect, OSError)


class Error(BaseModel):
    error: str
    field: str | None


def refusal(error: Exception) -> Response:
    match error:
        case HTTPException():
            return _response(error.status_code, error.detail, headers=error.headers)
        case RequestValidationError() | ValidationError():
            first = error.errors()[0]
            if first["type"] == "json_invalid":
                return _response(400, f"body: {first['msg']}.", "body")
            path = [step for step in first["loc"] if step not in ("query", "path", "header")]
            field = str(path[0]) if path else "body"
            message = "There is no such field" if first["type"] == "extra_forbidden" else first["msg"]
            return _response(422, f"{field}: {message}.", field)
        case Refused():
            return _response(409, str(error))
        case NotFound(field=None):
            return _response(404, str(error))
        case BadInput():
            return _response(422, f"{error.field}: {error}" if error.field else str(error), error.field)
        case ClientDisconnect():
            return _response(400, "The request broke off.")
        case PostGhostError():
            return _response(503, str(error))
        case OSError():
            return _response(503, f"{error.strerror or error}.")
    log.error("A request to the API failed", exc_info=error)
    return _response(500, f"An error inside PostGhost ({type(error).__name__}). See the log.")


def _response(
    status: int, message: str, field: str | None = None, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(json.dumps({"error": message, "field": field}), status, headers, "application/json")
