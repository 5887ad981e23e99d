"""The kinds of answer that the stateless routes give."""

import gzip

from starlette.requests import Request
from starlette.responses import JSONResponse, Response


def cacheable(request: Request, compressed: bytes, media_type: str) -> Response:
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(gzip.decompress(compressed), headers=headers, media_type=media_type)
    headers["Content-Encoding"] = "gzip"
    return Response(compressed, headers=headers, media_type=media_type)


def message(status: int, text: str) -> Response:
    """A refusal, or with status 202 a request to ask again."""
    return JSONResponse({"message": text}, status, {"Cache-Control": "no-store"})
