"""A long request has a worker of its own, so that it holds up nothing else."""

import json
import os
import signal
import subprocess

from protocol.client import encode
from protocol.harness import (
    CANCELLED,
    CLEAN,
    CONTENT_MODIFIED,
    LEAK,
    MODERN_EDITOR,
    ServerTest,
    summarize,
)

# Size alone makes a request long, and a comment costs no time.
LARGE_LEAK = LEAK.replace("  return", f"  // {'x' * 300_000}\n  return")
LEAK_FOUND = [("missing-dealloc", 1)]
FIX_ALL = {"diagnostics": [], "only": ["source.fixAll"]}


class LongRequestTest(ServerTest):
    def start_fix_all(self, file):
        params = file.params(range=file.range(0, 0), context=FIX_ALL)
        return self.client.start_request("textDocument/codeAction", params)

    def open_with_frozen_slow_worker(self):
        self.start()
        file = self.open(LARGE_LEAK)
        self.client.take_result(self.start_fix_all(file))
        self.slow_worker = self.freeze_worker(1)
        return file

    def thaw(self):
        os.kill(self.slow_worker, signal.SIGCONT)

    def assert_cures(self, file, request):
        (action,) = self.client.take_result(request)
        file.apply(action["edit"])
        self.assertEqual(file.diagnostics(), [])

    def test_quick_requests_and_other_files_overtake_it(self):
        file = self.open_with_frozen_slow_worker()
        request = self.start_fix_all(file)
        self.assertTrue(file.ask("hover", "%a"))
        other = self.open(LEAK, "other.mlir")
        self.assertEqual(summarize(other.diagnostics()), LEAK_FOUND)
        self.thaw()
        self.assert_cures(file, request)

    def test_each_kind_of_long_request_is_overtaken(self):
        file = self.open_with_frozen_slow_worker()
        start = self.client.start_request
        fix = {"uri": file.uri, "version": 1, "id": "insert-dealloc"}
        fix["position"] = file.position(file.text.index("%a"))
        command = {"command": "mlir-memlint.applyFix", "arguments": [fix]}
        resolve = start("codeAction/resolve", file.action("%a", "insert-dealloc"))
        memory_map = start("memlint/memoryMap", file.params())
        bytecode = start("mlir/convertToBytecode", {"uri": file.uri})
        start("workspace/executeCommand", command)
        self.assertTrue(file.ask("hover", "%a"))
        self.assertEqual([each for each in self.client.inbox if "id" in each], [])

        self.thaw()
        take = self.client.take_result
        self.assertEqual(take(memory_map)["function"], "leak")
        self.assertTrue(take(bytecode)["output"])
        applied = self.client.take_method("workspace/applyEdit")["params"]["edit"]
        self.assertEqual(take(resolve)["edit"], applied)

    def test_an_edit_ends_it(self):
        file = self.open_with_frozen_slow_worker()
        request = self.start_fix_all(file)
        file.ask("hover", "%a")
        file.replace("func.func", "\nfunc.func")
        self.assertEqual(summarize(file.diagnostics()), [("missing-dealloc", 2)])
        with self.assert_fails(CONTENT_MODIFIED):
            self.client.take_result(request)
        self.thaw()
        self.assert_cures(file, self.start_fix_all(file))

    def test_cancelling_ends_it(self):
        file = self.open_with_frozen_slow_worker()
        request = self.start_fix_all(file)
        file.ask("hover", "%a")
        self.client.notify("$/cancelRequest", {"id": request})
        with self.assert_fails(CANCELLED):
            self.client.take_result(request)
        self.thaw()
        self.assert_cures(file, self.start_fix_all(file))
        self.assertNotIn(request, [each.get("id") for each in self.client.inbox])

    def test_it_outlives_its_worker(self):
        file = self.open_with_frozen_slow_worker()
        request = self.start_fix_all(file)
        file.ask("hover", "%a")
        os.kill(self.slow_worker, signal.SIGKILL)
        self.assert_cures(file, request)

    def test_the_end_of_input_ends_it(self):
        request = self.start_fix_all(self.open_with_frozen_slow_worker())
        self.client.input.close()
        with self.assert_fails(CANCELLED, "shutting down"):
            self.client.take_result(request)
        self.assertEqual(self.client.process.wait(), 1)

    def test_shutdown_ends_it(self):
        request = self.start_fix_all(self.open_with_frozen_slow_worker())
        self.client.request("shutdown")
        with self.assert_fails(CANCELLED, "shutting down"):
            self.client.take_result(request)

    def test_the_end_of_input_does_not_wait_for_a_stuck_worker(self):
        self.start(timeout=1000)
        file = self.open(LEAK)
        self.freeze_worker()
        request = self.client.start_request("textDocument/hover", file.params("%a"))
        self.client.input.close()
        with self.assert_fails(CANCELLED, "shutting down"):
            self.client.take_result(request)
        self.assertEqual(self.client.process.wait(), 1)

    def test_a_session_from_a_file_gets_its_answer(self):
        document = {"uri": "test:///a.mlir", "version": 1, "text": LARGE_LEAK}
        start = {"line": 0, "character": 0}
        params = {"textDocument": document, "range": {"start": start, "end": start}}
        path = self.folder / "session"
        path.write_bytes(
            encode("initialize", {"capabilities": MODERN_EDITOR}, id=1)
            + encode("textDocument/didOpen", {"textDocument": document})
            + encode("textDocument/codeAction", {**params, "context": FIX_ALL}, id=2)
            + encode("shutdown", id=3)
        )
        with path.open() as session:
            output = subprocess.check_output(["mlir-memlint-server"], stdin=session)
        self.assertIn(b"memref.dealloc %a", output)

    def test_saving_a_large_correct_file_starts_no_worker(self):
        self.start()
        file = self.open(CLEAN.replace("  return", f"  // {'x' * 300_000}\n  return"))
        self.assertEqual(self.client.take_result(self.start_fix_all(file)), [])
        self.assertEqual(len(self.client.list_workers()), 1)


class SelectionTest(ServerTest):
    def test_many_actions_are_those_of_each_line_alone(self):
        self.start(capabilities={})
        body = "".join(
            f"  %b{n}x = memref.alloc() : memref<4xf32>\n"
            f"  memref.copy %p, %b{n}x : memref<4xf32> to memref<4xf32>\n"
            f"  memref.copy %b{n}x, %p : memref<4xf32> to memref<4xf32>\n"
            + f"  memref.dealloc %b{n}x : memref<4xf32>\n"
            * (n % 3)
            for n in range(18)
        )
        file = self.open(f"func.func @f(%p: memref<4xf32>) {{\n{body}  return\n}}\n")

        def list_edits(start, end):
            context = {"diagnostics": [], "only": ["quickfix"]}
            actions = file.ask(
                "codeAction", range=file.range(start, end), context=context
            )
            return {(each["title"], json.dumps(each["edit"])) for each in actions}

        ends = [offset for offset, char in enumerate(file.text) if char == "\n"]
        alone = set().union(*(list_edits(end, end) for end in ends))
        self.assertEqual(len(alone), 24)
        self.assertEqual(list_edits(0, len(file.text)), alone)
