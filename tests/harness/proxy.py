"""A bad network in front of a real service."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer


@contextmanager
def unsteady_proxy(service):
    """Passes requests on, but of each, loses a reply, answers 503 and breaks one off.

    Gives its URL, and a list of each path that was asked for with the service's reply.
    """
    served = []

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            reply = service.client.request(self.command, self.path, content=body, headers=dict(self.headers))
            served.append((self.path, reply))
            attempt = sum(path == self.path for path, _ in served)
            if attempt == 1:
                return
            self.send_response(503 if attempt == 2 else reply.status_code)
            self.send_header("Content-Length", str(len(reply.content)))
            self.end_headers()
            self.wfile.write(reply.content[:-9] if attempt == 3 else reply.content)

        do_POST = do_GET  # noqa: N815

    with HTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_port}", served
        finally:
            proxy.shutdown()
