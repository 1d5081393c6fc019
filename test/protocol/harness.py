"""An editor that the protocol tests drive, and what they expect of any server."""

import os
import signal
import tempfile
import unittest
from contextlib import contextmanager
from pathlib import Path

from protocol.client import Client, ResponseError

CASES = Path(__file__).resolve().parent.parent / "cases"

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
NOT_INITIALIZED = -32002
CANCELLED = -32800
CONTENT_MODIFIED = -32801
REQUEST_FAILED = -32803

MODERN_EDITOR = {
    "workspace": {"workspaceEdit": {"documentChanges": True}},
    "textDocument": {
        "codeAction": {
            "disabledSupport": True,
            "resolveSupport": {"properties": ["edit"]},
        },
        "completion": {"completionItem": {"documentationFormat": ["markdown"]}},
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "rename": {"prepareSupport": True},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
    },
    "window": {"workDoneProgress": True},
    "experimental": {"memlintMemoryMap": True},
}

VS_CODE = {"general": {"markdown": {"parser": "marked"}}}

LEAK = """\
func.func @leak(%x: f32, %i: index) -> f32 {
  %a = memref.alloc() : memref<1024xf32>
  memref.store %x, %a[%i] : memref<1024xf32>
  %y = memref.load %a[%i] : memref<1024xf32>
  return %y : f32
}
"""

CLEAN = """\
func.func @clean(%x: f32, %i: index) -> f32 {
  %a = memref.alloc() : memref<1024xf32>
  memref.store %x, %a[%i] : memref<1024xf32>
  %y = memref.load %a[%i] : memref<1024xf32>
  %b = memref.alloc() : memref<512xf32>
  memref.store %y, %b[%i] : memref<512xf32>
  %z = memref.load %b[%i] : memref<512xf32>
  memref.dealloc %a : memref<1024xf32>
  memref.dealloc %b : memref<512xf32>
  return %z : f32
}
"""


def summarize(diagnostics):
    """Each diagnostic's code and line."""
    return [(item["code"], item["range"]["start"]["line"]) for item in diagnostics]


class File:
    """An open file. Offsets count Python's characters, and lines end in LF."""

    def __init__(self, client, uri, text, encoding="utf-16"):
        self.client = client
        self.uri = uri
        self.text = text
        self.encoding = encoding
        self.version = 1
        item = {"uri": uri, "languageId": "mlir", "version": 1, "text": text}
        client.notify("textDocument/didOpen", {"textDocument": item})

    def count_columns(self, text):
        if self.encoding == "utf-8":
            return len(text.encode())
        return len(text.encode("utf-16-le")) // 2

    def position(self, offset):
        lines = self.text[:offset].split("\n")
        return {"line": len(lines) - 1, "character": self.count_columns(lines[-1])}

    def offset(self, position):
        lines = self.text.split("\n")
        line = lines[position["line"]]
        column = 0
        while self.count_columns(line[:column]) < position["character"]:
            column += 1
            assert column <= len(line), f"{position} is past the end of its line"
        return sum(len(text) + 1 for text in lines[: position["line"]]) + column

    def range(self, start, end):
        return {"start": self.position(start), "end": self.position(end)}

    def slice(self, text_range):
        start, end = (self.offset(text_range[key]) for key in ("start", "end"))
        return self.text[start:end]

    def send_changes(self, changes):
        self.version += 1
        document = {"uri": self.uri, "version": self.version}
        params = {"textDocument": document, "contentChanges": changes}
        self.client.notify("textDocument/didChange", params)

    def make_change(self, start, end, text):
        change = {"range": self.range(start, end), "text": text}
        self.text = self.text[:start] + text + self.text[end:]
        return change

    def replace(self, old, new):
        start = self.text.index(old)
        self.send_changes([self.make_change(start, start + len(old), new)])

    def set_text(self, text):
        self.text = text
        self.send_changes([{"text": text}])

    def apply(self, workspace_edit):
        if "documentChanges" in workspace_edit:
            (change,) = workspace_edit["documentChanges"]
            assert change["textDocument"] == {"uri": self.uri, "version": self.version}
            edits = change["edits"]
        else:
            edits = workspace_edit["changes"][self.uri]
        spans = [
            (self.offset(edit["range"]["start"]), self.offset(edit["range"]["end"]))
            for edit in edits
        ]
        self.send_changes(
            [
                self.make_change(*span, edit["newText"])
                for span, edit in reversed(list(zip(spans, edits)))
            ]
        )

    def close(self):
        self.client.notify("textDocument/didClose", self.params())

    def diagnostics(self):
        return self.client.take_diagnostics(self.uri, self.version)

    def params(self, at=None, **more):
        """`at` is a piece of the text, and the cursor stands in its first word."""
        if at is not None:
            more["position"] = self.position(self.text.index(at) + 1)
        return {"textDocument": {"uri": self.uri}, **more}

    def ask(self, method, at=None, **more):
        return self.client.request(f"textDocument/{method}", self.params(at, **more))

    def actions(self, at, **context):
        offset = self.text.index(at)
        context = {"diagnostics": [], **context}
        return self.ask("codeAction", range=self.range(offset, offset), context=context)

    def action(self, at, fix_id):
        return next(item for item in self.actions(at) if item["data"]["id"] == fix_id)


class ServerTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="memlint protocol ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def launch(self, *flags, program="mlir-memlint-server"):
        with open(self.folder / f"{program}.log", "ab") as log:
            client = Client([program, *flags], stderr=log)
        self.addCleanup(client.close)
        return client

    def start(self, capabilities=MODERN_EDITOR, flags=(), **settings):
        self.client = self.launch(*flags)
        return self.client.initialize(
            capabilities, rootUri=self.folder.as_uri(), initializationOptions=settings
        )

    def open(self, text, name="input.mlir", encoding="utf-16"):
        return File(self.client, (self.folder / name).as_uri(), text, encoding)

    def configure(self, **settings):
        params = {"settings": {"mlir-memlint": settings}}
        self.client.notify("workspace/didChangeConfiguration", params)

    def take_shown_error(self):
        return self.client.take_method("window/showMessage")["params"]["message"]

    @contextmanager
    def assert_fails(self, code, pattern=""):
        with self.assertRaisesRegex(ResponseError, pattern) as caught:
            yield
        self.assertEqual(caught.exception.code, code)

    def wait_for_front(self):
        """The front process answers this itself, after all that came before."""
        with self.assert_fails(METHOD_NOT_FOUND):
            self.client.request("no/suchMethod")

    def freeze_worker(self, index=0):
        """Keeps the worker's next job waiting for as long as the test likes."""
        worker = self.client.list_workers()[index]
        os.kill(worker, signal.SIGSTOP)
        # The signal reaches each thread in its own time.
        threads = Path(f"/proc/{worker}/task")
        while any(") T " not in path.read_text() for path in threads.glob("*/stat")):
            os.sched_yield()
        return worker
