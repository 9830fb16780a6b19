"""A server on loopback that takes callbacks."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from time import monotonic
from typing import NamedTuple

HANG = "hang"


class Post(NamedTuple):
    path: str
    headers: dict
    body: bytes
    at: float


class Receiver(ThreadingHTTPServer):
    """Answers each path with the statuses in `script`, and then with the last for good. By default, 204."""

    request_queue_size = 200

    def __init__(self, script=None, headers=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.headers, self.posts, self.closing = (
            script or {},
            headers or {},
            [],
            threading.Event(),
        )
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        statuses = self.server.script.get(self.path.partition("?")[0], [204])
        status = statuses.pop(0) if len(statuses) > 1 else statuses[0]
        self.server.posts.append(Post(self.path, dict(self.headers), body, monotonic()))
        if status == HANG:
            self.server.closing.wait()
            return
        with suppress(OSError):
            self.send_response(status)
            for name, value in self.server.headers.items():
                self.send_header(name, value)
            self.end_headers()

    def do_GET(self):
        self.do_POST()

    def log_message(self, *_):
        pass
