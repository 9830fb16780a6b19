"""What the OpenAPI document says beyond what FastAPI can see in the routes.

Client generators take fewer kinds of body than the server does, so it names those that they can work with.
"""

from typing import Any

from fastapi import FastAPI

from edgematch_service.api.forms import FILE_CONTENT, FORM_CONTENT
from edgematch_service.api.request_schemas import EXAMPLES, SCHEMAS, ref
from edgematch_service.api.schemas import ErrorOut

BODY_DESCRIPTION: dict[str, Any] = {
    "requestBody": {
        "required": True,
        "description": (
            "Judge text, a list of pieces or JSON. The content decides, not the `Content-Type`. JSON may "
            "also be a bare list of problems, problems one after another, or a bare list of `SidesIn`."
        ),
        "content": {
            # With an array among these, openapi-python-client writes code that can send no file.
            "application/json": {
                "schema": {"oneOf": [ref("ProblemIn"), ref("ProblemsIn")]},
                "examples": {name: {"value": value} for name, value in EXAMPLES.items()},
            },
            **FILE_CONTENT,
            **FORM_CONTENT,
        },
    }
}


def complete_document(app: FastAPI) -> None:
    document = app.openapi()
    # Given as a route's model, this schema would be described as plain application/json.
    error = ErrorOut.model_json_schema(ref_template="#/components/schemas/{model}")
    document["components"]["schemas"].update(SCHEMAS | error.pop("$defs"), ErrorOut=error)
    for path in document["paths"].values():
        for operation in path.values():
            content = operation["responses"].get("200", {}).get("content", {})
            # A generator would drop a reply that is only ever a picture, unless it may take it as a file.
            if list(content) == ["image/svg+xml"]:
                content.update(FILE_CONTENT)
