"""Edits, encodings, bursts and cancellation."""

import os
import random
import signal

from protocol import harness
from protocol.harness import CASES, CLEAN, LEAK, ServerTest, summarize

WIDE = LEAK.replace("  %a =", '  "x.y"() {s = "é→😀"} : () -> ()  %a =')


class EncodingTest(ServerTest):
    def check_columns(self, encoding):
        file = self.open(WIDE, encoding=encoding)
        (leak,) = (item for item in file.diagnostics() if item["severity"] <= 2)
        self.assertIn("memref.alloc", file.slice(leak["range"]))
        (definition,) = file.ask("definition", "%a[")
        self.assertEqual(file.slice(definition["range"]), "%a")

        file.replace("memref.alloc", "memref.alloca")
        self.assertEqual([i for i in file.diagnostics() if i["severity"] <= 2], [])

    def test_utf16_by_default(self):
        self.assertEqual(self.start()["capabilities"]["positionEncoding"], "utf-16")
        self.check_columns("utf-16")

    def test_utf8_when_offered(self):
        result = self.start({"general": {"positionEncodings": ["utf-16", "utf-8"]}})
        self.assertEqual(result["capabilities"]["positionEncoding"], "utf-8")
        self.check_columns("utf-8")

    def test_files_as_they_are_saved(self):
        self.start()
        for name, text in {
            "crlf": LEAK.replace("\n", "\r\n"),
            "bom": "\ufeff" + LEAK,
            "tabs": LEAK.replace("  ", "\t").rstrip(),
        }.items():
            with self.subTest(name):
                file = self.open(text, name)
                (leak,) = file.diagnostics()
                self.assertEqual(leak["code"], "missing-dealloc")
                self.assertIn("memref.alloc", file.slice(leak["range"]))


class EditTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.start()
        self.file = self.open(LEAK)
        self.file.diagnostics()

    def test_whole_text(self):
        for text, expected in (
            (CLEAN + LEAK, [("missing-dealloc", 12)]),
            (CLEAN + LEAK, [("missing-dealloc", 12)]),
            ("// é\n" + LEAK, [("missing-dealloc", 2)]),
            ("// è\n" + LEAK, [("missing-dealloc", 2)]),
            ("", []),
        ):
            self.file.set_text(text)
            self.assertEqual(summarize(self.file.diagnostics()), expected)

    def test_range_that_ends_past_the_text(self):
        end = {"line": 2**31 - 1, "character": 2**31 - 1}
        whole = {"start": {"line": 0, "character": 0}, "end": end}
        self.file.send_changes([{"range": whole, "text": CLEAN}])
        self.assertEqual(self.file.diagnostics(), [])

    def test_edit_past_the_last_line_goes_at_the_end(self):
        far = {"line": 99, "character": 0}
        self.file.send_changes([{"range": {"start": far, "end": far}, "text": "x"}])
        self.assertIn(("parse-error", 6), summarize(self.file.diagnostics()))
        self.assertEqual(self.client.inbox, [])

    def test_bad_edit_is_reported_and_stops_fixes_until_the_text_is_resent(self):
        self.file.send_changes([{"range": self.file.range(9, 2), "text": "x"}])
        self.assertIn("ends before it starts", self.take_shown_error())
        self.assertEqual(len(self.file.diagnostics()), 1)
        self.assertTrue(self.file.ask("hover", "%a"))
        with self.assert_fails(harness.CONTENT_MODIFIED, "reopen"):
            self.file.actions("%a")
        self.file.set_text(LEAK)
        self.assertTrue(self.file.actions("%a"))

    def test_edit_after_close_shows_no_error(self):
        self.file.close()
        self.file.diagnostics()
        self.file.set_text(CLEAN)
        self.wait_for_front()
        self.assertEqual(self.client.inbox, [])

    def test_close_clears_and_reopen_starts_afresh(self):
        self.file.close()
        self.assertEqual(self.file.diagnostics(), [])
        self.assertEqual(
            summarize(self.open("\n" + LEAK).diagnostics()), [("missing-dealloc", 2)]
        )

    def test_burst_is_analysed_once(self):
        worker = self.freeze_worker()
        for _ in range(30):
            self.file.replace("func.func", "\nfunc.func")
        self.wait_for_front()
        os.kill(worker, signal.SIGCONT)
        self.assertEqual(summarize(self.file.diagnostics()), [("missing-dealloc", 31)])
        self.file.ask("hover", "%a")
        self.assertEqual(self.client.inbox, [])

    def test_queued_requests_outlive_an_edit(self):
        worker = self.freeze_worker()
        start = self.client.start_request
        hover = start("textDocument/hover", self.file.params("%a"))
        lenses = start("textDocument/codeLens", self.file.params())
        folds = start("textDocument/foldingRange", self.file.params())
        rename = start("textDocument/rename", self.file.params("%a", newName="b"))
        self.file.replace("func.func", "\nfunc.func")
        self.wait_for_front()
        os.kill(worker, signal.SIGCONT)
        take = self.client.take_result
        self.assertEqual(take(hover)["range"]["start"]["line"], 1)
        self.assertEqual(take(folds)[0]["startLine"], 0)
        self.assertEqual(
            take(rename)["documentChanges"][0]["textDocument"]["version"], 1
        )
        self.assertEqual(take(lenses)[0]["range"]["start"]["line"], 1)
        self.assertEqual(summarize(self.file.diagnostics()), [("missing-dealloc", 2)])

    def test_edits_without_a_version_are_never_for_an_older_text(self):
        self.start({})
        file = self.open(LEAK)
        file.diagnostics()
        self.freeze_worker()
        params = file.params("%a", newName="b")
        rename = self.client.start_request("textDocument/rename", params)
        file.set_text(CLEAN)
        with self.assert_fails(harness.CONTENT_MODIFIED):
            self.client.take_result(rename)

    def test_lenses_give_way_and_are_still_answered(self):
        worker = self.freeze_worker()
        start = self.client.start_request
        lenses = start("textDocument/codeLens", self.file.params())
        hover = start("textDocument/hover", self.file.params("%a"))
        # The server schedules after it has answered, so the first is not enough.
        self.wait_for_front()
        self.wait_for_front()
        os.kill(worker, signal.SIGCONT)
        self.assertTrue(self.client.take_result(lenses))
        self.assertEqual([message["id"] for message in self.client.inbox], [hover])

    def test_cancel_answers_at_once_and_only_once(self):
        worker = self.freeze_worker()
        params = self.file.params("%a")
        running, waiting, kept = (
            self.client.start_request("textDocument/hover", params) for _ in range(3)
        )
        for request in (waiting, running):
            self.client.notify("$/cancelRequest", {"id": request})
            with self.assert_fails(harness.CANCELLED):
                self.client.take_result(request)
        os.kill(worker, signal.SIGCONT)
        self.assertTrue(self.client.take_result(kept))
        self.assertEqual(self.client.inbox, [])


class SeededEditTest(ServerTest):
    TYPED = ["}", "{", "\n", '"', "%", "@", "é😀", "// ", "\n// -----\n", "4", "x"]

    def change_at_random(self, rng, file, original):
        start = rng.randrange(len(file.text) + 1)
        line_start = file.text.rfind("\n", 0, start) + 1
        line_end = file.text.find("\n", start) + 1 or len(file.text)
        return rng.choice(
            [
                lambda: file.make_change(start, start, rng.choice(self.TYPED)),
                lambda: file.make_change(start, min(start + 3, len(file.text)), ""),
                lambda: file.make_change(line_start, line_end, ""),
                lambda: file.make_change(
                    line_start, line_start, file.text[line_start:line_end]
                ),
                lambda: file.make_change(0, len(file.text), original),
            ]
        )()

    def test_edits_give_what_a_fresh_open_gives(self):
        fresh = self.launch()
        fresh.initialize()
        self.start()
        sources = [
            CASES / "pipeline/loop-carried.mlir",
            CASES / "faults/callee-frees-borrowed.bad.mlir",
            CASES / "faults/call-result-dropped.bad.mlir",
            CASES / "inputs/foreign-locations.mlir",
        ]
        codes = set()
        for seed, source in enumerate(sources):
            rng = random.Random(seed)
            original = source.read_text() + CLEAN
            file = self.open(original, source.name)
            for step in range(30):
                for _ in range(rng.randint(1, 2)):
                    count = rng.randint(1, 2)
                    file.send_changes(
                        [
                            self.change_at_random(rng, file, original)
                            for _ in range(count)
                        ]
                    )
                reopened = harness.File(fresh, file.uri, file.text)
                diagnostics = file.diagnostics()
                self.assertEqual(
                    diagnostics, reopened.diagnostics(), f"{seed}/{step}:\n{file.text}"
                )
                codes.update(item["code"] for item in diagnostics)
        self.assertLessEqual({"parse-error", "missing-dealloc", "double-free"}, codes)
