"""A long `exact` search shows progress, can be cancelled, and blocks nothing."""

import re

from hard_packing import BUFFER_COUNT, write_hard_function

from protocol import harness
from protocol.harness import LEAK, ServerTest, summarize


class SearchTest(ServerTest):
    def start_search(self, capabilities=harness.MODERN_EDITOR, **params):
        self.start(capabilities, algorithm="exact")
        self.file = self.open(write_hard_function())
        self.assertEqual(self.file.diagnostics(), [])
        return self.client.start_request(
            "memlint/memoryMap", self.file.params(**params)
        )

    def take_progress(self, kind):
        def matches(message):
            is_progress = message.get("method") == "$/progress"
            return is_progress and message["params"]["value"]["kind"] == kind

        return self.client.take(matches)["params"]

    def accept_progress(self):
        self.client.respond(self.client.take_method("window/workDoneProgress/create"))
        return self.take_progress("begin")

    def test_cancelled_search_keeps_its_plan_and_blocks_no_diagnostics(self):
        search = self.start_search()
        begin = self.accept_progress()
        self.assertTrue(begin["value"]["cancellable"])

        other = self.open(LEAK, "other.mlir")
        self.assertEqual(summarize(other.diagnostics()), [("missing-dealloc", 1)])
        self.assertTrue(self.file.ask("hover", "%b0 "))
        self.assertNotIn(search, [m["id"] for m in self.client.inbox if "result" in m])

        self.client.notify("window/workDoneProgress/cancel", {"token": begin["token"]})
        found = self.client.take_result(search)
        self.take_progress("end")
        slots = re.findall(r'data-offset="(\d+)" data-bytes="(\d+)"', found["svg"])
        self.assertEqual(len(slots), BUFFER_COUNT)
        height = max(int(offset) + int(size) for offset, size in slots)

        self.client.request("workspace/executeCommand", found["apply"])
        edit = self.client.take_method("workspace/applyEdit")["params"]["edit"]
        self.assertIn(f"memref<{height}xi8>", str(edit))
        methods = [message.get("method") for message in self.client.inbox]
        self.assertNotIn("window/workDoneProgress/create", methods)

    def test_cancelled_request_gets_the_best_plan_so_far(self):
        search = self.start_search({}, workDoneToken="mine")
        self.assertEqual(self.take_progress("begin")["token"], "mine")
        self.client.notify("$/cancelRequest", {"id": search})
        self.assertEqual(len(self.client.take_result(search)["buffers"]), BUFFER_COUNT)

    def test_edit_ends_the_search(self):
        search = self.start_search()
        self.accept_progress()
        self.file.set_text(LEAK)
        with self.assert_fails(harness.CONTENT_MODIFIED):
            self.client.take_result(search)
        self.take_progress("end")
        self.assertEqual(summarize(self.file.diagnostics()), [("missing-dealloc", 1)])
        self.assertEqual(len(self.client.list_workers()), 1)

    def test_shutdown_ends_the_search(self):
        search = self.start_search()
        self.accept_progress()
        self.client.request("shutdown")
        with self.assert_fails(harness.CANCELLED):
            self.client.take_result(search)

    def test_plain_editor_gets_a_command_in_place_of_a_search(self):
        self.start({}, algorithm="exact")
        action = self.open(write_hard_function()).action("func.func", "arena")
        self.assertEqual(action["command"]["command"], "mlir-memlint.applyFix")
        self.assertNotIn("edit", action)
