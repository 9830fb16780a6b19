"""The field `file` of a multipart form, as it arrives.

Starlette's own parser takes a part without a file name for text: it decodes it, and holds it in memory.
"""

from collections.abc import AsyncIterator

from fastapi import HTTPException, Request
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header

from edgematch import InputError

# A file as it is, and in a form, as the OpenAPI document describes a body.
_FILE = {"type": "string", "format": "binary"}
FILE_CONTENT = {"application/octet-stream": {"schema": _FILE}}
FORM_CONTENT = {
    "multipart/form-data": {"schema": {"type": "object", "required": ["file"], "properties": {"file": _FILE}}}
}
_ONE_FIELD = "a multipart form must have just the field `file`; options go in the query"


async def form_file(request: Request) -> AsyncIterator[bytes]:
    boundary = parse_options_header(request.headers["content-type"])[1].get(b"boundary")
    if not boundary:
        raise HTTPException(400, "the Content-Type of a multipart form must name its boundary")
    try:
        form = _Form(boundary)
        async for chunk in request.stream():
            yield form.feed(chunk)
    except FormParserError as error:
        raise HTTPException(400, "the body is not a well-formed multipart form") from error
    form.finish()


class _Form:
    def __init__(self, boundary: bytes) -> None:
        self._header_name = bytearray()
        self._header_value = bytearray()
        self._content = bytearray()
        self._name: bytes | None = None
        self._is_whole = False
        self._parser = MultipartParser(
            boundary,
            {
                "on_header_field": lambda data, start, end: self._header_name.extend(data[start:end]),
                "on_header_value": lambda data, start, end: self._header_value.extend(data[start:end]),
                "on_header_end": self._end_header,
                "on_headers_finished": self._begin_content,
                "on_part_data": lambda data, start, end: self._content.extend(data[start:end]),
                "on_part_end": self._end_content,
                "on_end": self._end_form,
            },
        )

    def feed(self, chunk: bytes) -> bytes:
        """Takes the next bytes of the body, and gives the next bytes of the file."""
        self._content.clear()
        self._parser.write(chunk)
        return bytes(self._content)

    def finish(self) -> None:
        if not self._is_whole:
            raise HTTPException(400, "the multipart form ends before its closing boundary")

    def _end_header(self) -> None:
        if self._header_name.lower() == b"content-disposition":
            self._name = parse_options_header(bytes(self._header_value))[1].get(b"name")
        self._header_name.clear()
        self._header_value.clear()

    def _begin_content(self) -> None:
        if self._is_whole or self._name != b"file":
            raise InputError(_ONE_FIELD)

    def _end_content(self) -> None:
        self._is_whole = True

    def _end_form(self) -> None:
        if not self._is_whole:
            raise InputError(_ONE_FIELD)
