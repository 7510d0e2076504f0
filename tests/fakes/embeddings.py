"""A server that speaks OpenAI's embeddings protocol, on loopback, in a thread.

    with FakeEmbeddings() as fake:
        embedder = open_embedder(fake.settings())   # or put fake.env in a process's environment

Texts that share words get similar vectors. `texts` is everything that it was asked to embed.
"""

import json
import re
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from core.settings import Settings

KEY = "embedding-key-for-tests"


class FakeEmbeddings:
    def __init__(self, dimensions=64):
        self.dimensions = dimensions
        self.status = 200
        self.body = None
        """Sent as it stands, in place of the vectors."""
        self.texts = []
        self.requests = []
        """The headers of each."""

    def __enter__(self):
        fake = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                fake.requests.append(self.headers)
                status, reply = fake._answer(self.path, asked)
                body = fake.body or json.dumps(reply).encode()
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(body)))
                self.send_header("Retry-After-Ms", "1")
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def env(self):
        return {
            "THESIS_EMBEDDING_MODEL": "fake-embedder",
            "EMBEDDING_BASE_URL": f"http://127.0.0.1:{self._server.server_port}/v1",
            "EMBEDDING_API_KEY": KEY,
        }

    def settings(self, **more):
        return Settings(**{name.lower(): value for name, value in self.env.items()} | more)

    def _answer(self, path, asked):
        texts = asked["input"]
        if path != "/v1/embeddings":
            return 404, {"error": {"message": "No such route."}}
        if self.status != 200:
            return self.status, {"error": {"message": f"Refused for the key {KEY}."}}
        if len(texts) > 32:  # As Text Embeddings Inference does by default.
            return 413, {"message": "The batch is too large.", "code": 413}
        if not texts or not all(texts):
            return 400, {"error": {"message": "'$.input' is invalid."}}
        self.texts += texts
        data = [
            {"object": "embedding", "index": index, "embedding": self._vector(text)}
            for index, text in enumerate(texts)
        ]
        # The protocol promises each vector's index, not their order.
        return 200, {"object": "list", "model": asked["model"], "data": data[::-1]}

    def _vector(self, text):
        vector = [0.01] * self.dimensions
        for word in re.findall(r"[a-z]{4,}", text.lower()):
            vector[zlib.crc32(word[:6].encode()) % self.dimensions] += 1
        return vector
