"""A small LSP client over stdio, for the protocol tests and the benchmark."""

from __future__ import annotations

import json
import os
import select
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Any

Json = Any

# Only a broken server takes this long.
PATIENCE_SECONDS = 300


class ResponseError(Exception):
    def __init__(self, error: Json) -> None:
        super().__init__(error["message"])
        self.code: int = error["code"]


def frame(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def encode(method: str, params: Json = None, **members: Json) -> bytes:
    message = {"jsonrpc": "2.0", "method": method, "params": params, **members}
    return frame(json.dumps(message, ensure_ascii=False).encode())


class Client:
    """Starts a server. Whatever it sends waits in `inbox` until it is taken."""

    def __init__(self, command: Sequence[str], stderr: IO[bytes] | None = None) -> None:
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr
        )
        assert self.process.stdin
        assert self.process.stdout
        self.input = self.process.stdin
        self.output = self.process.stdout
        os.set_blocking(self.input.fileno(), False)
        self.inbox: list[Json] = []
        # When the latest bytes came, before any time went into decoding them.
        self.received_at = 0.0
        self._unread = bytearray()
        self._last_id = 0

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        self.input.close()
        self.output.close()

    def write(self, data: bytes) -> None:
        """Keeps reading meanwhile, so that neither side waits for the other."""
        rest = memoryview(data)
        while rest:
            readable, writable, _ = select.select(
                [self.output], [self.input], [], PATIENCE_SECONDS
            )
            if writable:
                rest = rest[os.write(self.input.fileno(), rest) :]
            elif readable:
                self._read()
            else:
                raise TimeoutError("the server does not read its input")

    def _read(self) -> None:
        if not select.select([self.output], [], [], PATIENCE_SECONDS)[0]:
            raise TimeoutError(f"the server is silent after {self.inbox}")
        data = os.read(self.output.fileno(), 1 << 16)
        self.received_at = time.perf_counter()
        if not data:
            raise EOFError(f"the server ended with status {self.process.wait()}")
        self._unread += data
        while (blank_line := self._unread.find(b"\r\n\r\n")) >= 0:
            start = blank_line + 4
            end = start + int(self._unread[:blank_line].split(b":")[1])
            if len(self._unread) < end:
                break
            self.inbox.append(json.loads(self._unread[start:end]))
            del self._unread[:end]

    def take(self, matches: Callable[[Json], bool]) -> Json:
        """Waits for the first message that matches."""
        while True:
            for index, message in enumerate(self.inbox):
                if matches(message):
                    return self.inbox.pop(index)
            self._read()

    def take_method(self, method: str) -> Json:
        return self.take(lambda message: message.get("method") == method)

    def take_diagnostics(self, uri: str, version: int) -> Json:
        def matches(message: Json) -> bool:
            return (
                message.get("method") == "textDocument/publishDiagnostics"
                and message["params"]["uri"] == uri
                and message["params"].get("version") == version
            )

        return self.take(matches)["params"]["diagnostics"]

    def take_result(self, request_id: int | str | None) -> Json:
        response = self.take(
            lambda message: "method" not in message and message["id"] == request_id
        )
        if "error" in response:
            raise ResponseError(response["error"])
        return response["result"]

    def notify(self, method: str, params: Json = None) -> None:
        self.write(encode(method, params))

    def start_request(self, method: str, params: Json = None) -> int:
        self._last_id += 1
        self.write(encode(method, params, id=self._last_id))
        return self._last_id

    def request(self, method: str, params: Json = None) -> Json:
        return self.take_result(self.start_request(method, params))

    def respond(self, request: Json, result: Json = None) -> None:
        response = {"jsonrpc": "2.0", "id": request["id"], "result": result}
        self.write(frame(json.dumps(response).encode()))

    def initialize(self, capabilities: Json = None, **params: Json) -> Json:
        result = self.request(
            "initialize", {"capabilities": capabilities or {}, **params}
        )
        self.notify("initialized", {})
        return result

    def list_workers(self) -> list[int]:
        """The ids of the server's child processes, oldest first."""
        pid = self.process.pid
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text()
        return [int(child) for child in children.split()]
