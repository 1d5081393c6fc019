"""The life cycle, the stock flags, and messages that break the protocol."""

import json
import subprocess

from protocol import harness
from protocol.client import encode, frame
from protocol.harness import LEAK, File, ServerTest, summarize


class LifeCycleTest(ServerTest):
    def test_request_before_initialize(self):
        client = self.launch("--stdio")
        with self.assert_fails(harness.NOT_INITIALIZED):
            client.request("textDocument/hover", {})
        self.assertEqual(client.initialize()["serverInfo"]["name"], "mlir-memlint")

    def test_second_initialize(self):
        self.start()
        with self.assert_fails(harness.INVALID_REQUEST):
            self.client.initialize()

    def test_shutdown_answers_earlier_requests_and_refuses_later_ones(self):
        self.start()
        file = self.open(LEAK)
        hover = self.client.start_request("textDocument/hover", file.params("%a"))
        self.assertIsNone(self.client.request("shutdown"))
        self.assertIn(hover, [message.get("id") for message in self.client.inbox])
        with self.assert_fails(harness.INVALID_REQUEST):
            file.ask("hover", "%a")
        self.client.notify("exit")
        self.assertEqual(self.client.process.wait(), 0)

    def test_exit_without_shutdown(self):
        self.start()
        self.client.notify("exit")
        self.assertEqual(self.client.process.wait(), 1)

    def test_end_of_input(self):
        self.start()
        file = self.open(LEAK)
        self.client.input.close()
        self.assertEqual(summarize(file.diagnostics()), [("missing-dealloc", 1)])
        self.assertEqual(self.client.process.wait(), 1)

    def test_lit_mode_answers_every_message_in_order(self):
        document = {"uri": "test:///a.mlir", "version": 1}
        messages = [
            {"id": 0, "method": "initialize", "params": {"capabilities": {}}},
            {
                "method": "textDocument/didOpen",
                "params": {"textDocument": {**document, "text": LEAK}},
            },
            {
                "method": "textDocument/didChange",
                "params": {
                    "textDocument": {**document, "version": 2},
                    "contentChanges": [{"text": ""}],
                },
            },
            {"id": 1, "method": "shutdown"},
            {"method": "exit"},
        ]
        script = "// RUN: a comment\n" + "\n// -----\n".join(
            json.dumps({"jsonrpc": "2.0", **message}, indent=2) for message in messages
        )
        for flags in (
            ["--lit-test"],
            ["-input-style=delimited", "-pretty", "-log=verbose"],
        ):
            run = subprocess.run(
                ["mlir-memlint-server", *flags],
                input=script,
                capture_output=True,
                text=True,
                check=True,
            )
            self.assertRegex(
                run.stdout,
                r'(?s)\n  "id": 0.*"missing-dealloc".*"version": 1'
                r'.*"diagnostics": \[\].*"version": 2.*"id": 1',
            )
            self.assertIn("textDocument/didOpen", run.stderr)


class BadMessageTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.start()
        self.file = self.open(LEAK)

    def assert_refused(self, data, code, request_id=None, pattern=""):
        with self.subTest(data=data[:60]):
            self.client.write(data)
            with self.assert_fails(code, pattern):
                self.client.take_result(request_id)
            self.assertTrue(self.file.ask("hover", "%a"))

    def test_not_json(self):
        for body in (b"{", b"", b"\xff\xfe", b'{"jsonrpc": "2.0"} trailing'):
            self.assert_refused(frame(body), harness.PARSE_ERROR)

    def test_bad_header(self):
        for header in (b"Content-Length: many", b"Content-Length: -1", b"Other: 2"):
            self.assert_refused(header + b"\r\n\r\n{}", harness.PARSE_ERROR)

    def test_not_a_request(self):
        for body, request_id in (
            (b"[]", None),
            (b"7", None),
            (b'{"id": 90, "method": "shutdown"}', 90),
            (b'{"jsonrpc": "1.0", "id": "x", "method": "shutdown"}', "x"),
            (b'{"jsonrpc": "2.0", "id": 91}', 91),
            (b'{"jsonrpc": "2.0", "id": 92, "method": 5}', 92),
            (b'{"jsonrpc": "2.0", "id": {}, "method": "shutdown"}', None),
        ):
            self.assert_refused(frame(body), harness.INVALID_REQUEST, request_id)

    def test_deep_nesting(self):
        data = frame(b"[" * 1_000_000)
        self.assert_refused(data, harness.INVALID_REQUEST, pattern="200 levels")

    def test_brackets_in_a_string_are_not_nesting(self):
        file = self.open('// \\"' + "[" * 1000 + "\\", "brackets.mlir")
        self.assertEqual(file.diagnostics(), [])

    def test_message_over_the_limit_is_refused_before_it_arrives(self):
        self.client.write(b"Content-Length: 9999999999999\r\n\r\n")
        with self.assert_fails(harness.INVALID_REQUEST, "limit is 2 GiB"):
            self.client.take_result(None)

    def test_bad_parameters(self):
        closed = {"uri": "file:///closed.mlir"}
        for params in (
            None,
            [],
            self.file.params(),
            self.file.params(position={"line": -1, "character": 0}),
            self.file.params(position={"line": "0", "character": 0}),
            {"textDocument": closed, "position": {"line": 0, "character": 0}},
        ):
            data = encode("textDocument/hover", params, id="bad")
            self.assert_refused(data, harness.INVALID_PARAMS, "bad")

    def test_every_method_survives_missing_parameters(self):
        for method in (
            *(
                f"textDocument/{name}"
                for name in (
                    "codeAction",
                    "completion",
                    "definition",
                    "documentHighlight",
                    "inlayHint",
                    "prepareRename",
                    "references",
                    "rename",
                )
            ),
            "codeAction/resolve",
            "workspace/executeCommand",
            "mlir/convertToBytecode",
            "mlir/convertFromBytecode",
        ):
            data = encode(method, self.file.params(), id="bad")
            self.assert_refused(data, harness.INVALID_PARAMS, "bad")

    def test_unknown_notifications_and_responses_are_ignored(self):
        self.file.diagnostics()
        self.client.notify("$/unheardOf", {})
        self.client.respond({"id": 12345})
        self.wait_for_front()
        self.assertEqual(self.client.inbox, [])

    def test_message_in_pieces_with_more_headers(self):
        data = encode("textDocument/hover", self.file.params("%a"), id="slow")
        data = data.replace(b"Content-Length", b"Content-Type: x\r\ncontent-length")
        for byte in data:
            self.client.write(bytes([byte]))
        self.assertTrue(self.client.take_result("slow"))

    def test_bytes_that_are_not_utf8(self):
        item = {"uri": "file:///latin.mlir", "version": 1, "text": "// caf@\n" + LEAK}
        data = encode("textDocument/didOpen", {"textDocument": item})
        self.client.write(data.replace(b"caf@", b"caf\xe9"))
        diagnostics = self.client.take_diagnostics(item["uri"], 1)
        self.assertEqual(summarize(diagnostics), [("missing-dealloc", 2)])

    def test_any_uri_scheme(self):
        for uri in ("untitled:Untitled-1", "git:/a%20b.mlir?%7B%7D", "zip://h/a!/b"):
            file = File(self.client, uri, LEAK)
            self.assertEqual(summarize(file.diagnostics()), [("missing-dealloc", 1)])
            self.assertEqual(file.ask("definition", "%a[")[0]["uri"], uri)
