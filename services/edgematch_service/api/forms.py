"""The field `file` of a multipart form, as it arrives, and the small fields beside it.

Starlette's own parser takes a part without a file name for text: it decodes it, and holds it in memory.
"""

from collections.abc import AsyncIterator

from fastapi import HTTPException, Request
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header

from edgematch import InputError

# A file as it is, and in a form, as the OpenAPI document describes a body.
FILE = {"type": "string", "format": "binary"}
FILE_CONTENT = {"application/octet-stream": {"schema": FILE}}
FORM_CONTENT = {
    "multipart/form-data": {"schema": {"type": "object", "required": ["file"], "properties": {"file": FILE}}}
}
_LARGEST_FIELD = 2**20


async def form_file(request: Request, fields: dict[str, bytearray]) -> AsyncIterator[bytes]:
    """The form may also have the keys of `fields`, whose values are filled in."""
    boundary = parse_options_header(request.headers["content-type"])[1].get(b"boundary")
    if not boundary:
        raise HTTPException(400, "the Content-Type of a multipart form must name its boundary")
    try:
        form = _Form(boundary, fields)
        async for chunk in request.stream():
            yield form.feed(chunk)
    except FormParserError as error:
        raise HTTPException(400, "the body is not a well-formed multipart form") from error
    form.finish()


class _Form:
    def __init__(self, boundary: bytes, fields: dict[str, bytearray]) -> None:
        self._fields = fields
        self._header_name = bytearray()
        self._header_value = bytearray()
        self._content = bytearray()
        self._name = ""
        self._ended: set[str] = set()
        self._is_whole = False
        self._parser = MultipartParser(
            boundary,
            {
                "on_header_field": lambda data, start, end: self._header_name.extend(data[start:end]),
                "on_header_value": lambda data, start, end: self._header_value.extend(data[start:end]),
                "on_header_end": self._end_header,
                "on_headers_finished": self._begin_content,
                "on_part_data": self._add_content,
                "on_part_end": lambda: self._ended.add(self._name),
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
            self._name = (
                parse_options_header(bytes(self._header_value))[1].get(b"name", b"").decode("latin-1")
            )
        self._header_name.clear()
        self._header_value.clear()

    def _begin_content(self) -> None:
        if self._name in self._ended or self._name not in ("file", *self._fields):
            raise self._wrong_fields()

    def _add_content(self, data: bytes, start: int, end: int) -> None:
        self._fields.get(self._name, self._content).extend(data[start:end])
        if len(self._fields.get(self._name, b"")) > _LARGEST_FIELD:
            raise HTTPException(413, f"the field `{self._name}` is larger than {_LARGEST_FIELD:,} bytes")

    def _end_form(self) -> None:
        if "file" not in self._ended:
            raise self._wrong_fields()
        self._is_whole = True

    def _wrong_fields(self) -> InputError:
        others = "".join(f", and may have `{name}`" for name in self._fields)
        return InputError(
            f"a multipart form must have just the field `file`{others}; options go in the query"
        )
