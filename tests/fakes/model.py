"""A scripted server that speaks OpenAI's Chat Completions, on loopback, in a thread.

    with FakeModel(Reading=reading("supported", [1])) as fake:
        model = open_model(fake.settings())       # or put fake.env in a process's environment

Replies are scripted by the name of the schema asked for. A reply is a dict (sent as the JSON
answer), a str (sent as it stands), a `Trouble`, or a function from the `Request` to one of those.
A list is used in order, and its last reply repeats. A schema with no script gets a 400, but
an `Audit` finds nothing amiss.

`fake.formats` are the types of `response_format` that it takes, and `fake.efforts` the levels of
reasoning effort. Like OpenAI and DeepSeek, it refuses `json_object` unless the prompt says "JSON".
"""

import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from core.settings import Settings


@dataclass(frozen=True)
class Trouble:
    status: int = 200
    headers: dict = field(default_factory=dict)
    code: str | None = None
    message: str | None = None
    refusal: str | None = None
    finish_reason: str = "stop"
    content: str | None = None
    body: bytes | None = None
    hang: bool = False
    drop: bool = False


REFUSAL = Trouble(refusal="I can't help with that.")
CUT_OFF = Trouble(finish_reason="length", content='{"passages": [1], "explanation": "The')
RATE_LIMIT = Trouble(429, {"Retry-After": "0"}, "rate_limit_exceeded")
NO_QUOTA = Trouble(429, code="insufficient_quota")
OUTAGE = Trouble(500, {"Retry-After": "0"})
BAD_KEY = Trouble(401, code="invalid_api_key")
NO_CREDIT = Trouble(402, message="Insufficient Balance")
HANG = Trouble(hang=True)
DROP = Trouble(drop=True)


def gemini_error(status, message, *details):
    """An array, with no Retry-After header."""
    error = {"code": status, "message": message, "details": details}
    return Trouble(status, body=json.dumps([{"error": error}], indent=2).encode())


def reading(status, passages=(), explanation="The filing says so.", **more):
    """A reply in the `Reading` schema. Passages and falsifiers count from 1."""
    return {
        "passages": list(passages),
        "explanation": explanation,
        "status": status,
        "falsifier": None,
        "reason": "not_disclosed" if status == "unknown" else None,
        "untested": [],
    } | more


def second_look(finding="met", passages=(1,)):
    """A reply in the `SecondLook` schema."""
    return {"passages": list(passages), "finding": finding}


@dataclass(frozen=True)
class Request:
    body: dict
    authorization: str | None

    @property
    def model(self):
        return self.body["model"]

    @property
    def schema(self):
        return json.loads(self.system.rpartition("\n")[2])["title"]

    @property
    def format(self):
        return self.body.get("response_format", {}).get("type")

    @property
    def system(self):
        return self.body["messages"][0]["content"]

    @property
    def user(self):
        return self.body["messages"][-1]["content"]

    @property
    def passages(self):
        """What the prompt shows under each key."""
        found = re.findall(r"<p(\d+)>(.*?)(?=\n<)", self.user, re.DOTALL)
        return {int(key): text for key, text in found}

    def key_of(self, words):
        """The key of the first passage that holds these words."""
        return next(key for key, text in self.passages.items() if words in text)


class FakeModel:
    def __init__(self, **script):
        self.requests = []
        self.formats = {"json_schema", "json_object"}
        self.efforts = {"low", "medium", "high"}
        self.most_at_once = 0
        self._at_once = 0
        self._script = {}
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self.script(Ping={"ok": True}, Audit={"objections": []})
        self.script(**script)

    def script(self, **script):
        for schema, replies in script.items():
            self._script[schema] = list(replies) if isinstance(replies, list) else [replies]

    def asked(self, schema):
        return [request for request in self.requests if request.schema == schema]

    @property
    def env(self):
        return {"THESIS_MODEL": "scripted", "OPENAI_BASE_URL": self.url}

    def settings(self, **more):
        return Settings(**{"thesis_model": "scripted", "openai_base_url": self.url} | more)

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def _reply_to(self, request):
        with self._lock:
            self.requests.append(request)
            if rejection := self._rejection(request):
                return rejection
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
            replies = self._script.get(request.schema, [Trouble(400)])
            reply = replies.pop(0) if len(replies) > 1 else replies[0]
        try:
            reply = reply(request) if callable(reply) else reply
            if not isinstance(reply, Trouble):
                return Trouble(content=reply if isinstance(reply, str) else json.dumps(reply))
            if reply.hang:
                self._closing.wait()
            return reply
        finally:
            with self._lock:
                self._at_once -= 1

    def _rejection(self, request):
        body = request.body
        if request.format not in (None, *self.formats):
            return Trouble(400, message="This response_format type is unavailable now")
        if request.format == "json_object" and "json" not in str(body["messages"]).lower():
            return Trouble(400, message="Prompt must contain the word 'json'")
        if not _is_strict(body.get("response_format")):
            # A 400 would be answered with `json_object`, and the faulty schema would go unseen.
            return Trouble(404, code="invalid_json_schema")
        if "reasoning_effort" in body and body["reasoning_effort"] not in self.efforts:
            return Trouble(400, message="Unrecognized request argument supplied: reasoning_effort")
        return None


def _is_strict(node):
    """OpenAI's rule: every object lists all its properties as required, and admits no others."""
    if isinstance(node, list):
        return all(map(_is_strict, node))
    if not isinstance(node, dict):
        return True
    if node.get("type") == "object" and (
        node.get("additionalProperties") is not False
        or set(node.get("required", ())) != set(node.get("properties", ()))
    ):
        return False
    return all(map(_is_strict, node.values()))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path != "/v1/chat/completions":
            self.send_error(404)
            return
        request = Request(body, self.headers["Authorization"])
        reply = self.server.fake._reply_to(request)
        if reply.hang or reply.drop:
            return
        data = reply.body or json.dumps(_payload(request, reply)).encode()
        headers = {"Content-Type": "application/json", "Content-Length": len(data)} | reply.headers
        self.send_response(reply.status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def _payload(request, reply):
    if reply.status != 200:
        # Real providers repeat the key in their errors.
        message = reply.message or f"The request made with {request.authorization} failed."
        return {"error": {"message": message, "type": "error", "code": reply.code}}
    message = {"role": "assistant", "content": reply.content, "refusal": reply.refusal}
    prompt, completion = len(request.system + request.user) // 4, len(reply.content or "") // 4
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 0,
        "model": request.model,
        "choices": [{"index": 0, "message": message, "finish_reason": reply.finish_reason}],
        "usage": {
            "prompt_tokens": prompt,
            "completion_tokens": completion,
            "total_tokens": prompt + completion,
        },
    }
