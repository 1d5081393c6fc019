"""Nothing takes the server down, and its worker does not outlive it."""

import os
import select
import signal

from protocol.harness import CASES, CLEAN, LEAK, ServerTest, summarize

CRASH = (CASES / "inputs/half-typed-attribute.mlir").read_text()


class InputTest(ServerTest):
    def test_every_sample_input_in_one_server(self):
        self.start()
        found = {}
        for path in sorted((CASES / "inputs").glob("*.mlir")):
            file = self.open(path.read_text(), path.name)
            found[path.stem] = [i for i in file.diagnostics() if i["severity"] <= 2]
            self.assertTrue(file.ask("documentSymbol"), path.name)

        # Both leak before deallocation, and only the first has a dump after it.
        self.assertEqual(found.pop("dump-after-all"), [])
        codes = {item["code"] for item in found.pop("dump-function-scope")}
        self.assertEqual(codes, {"missing-dealloc", "leak-on-path"})
        self.assertEqual(
            {name: summarize(items) for name, items in found.items()},
            {
                "foreign-locations": [("verify-error", 4)],
                "half-typed-attribute": [("parse-error", 1)],
                "ruler-comment": [],
            },
        )

    def test_crash_costs_one_function_and_only_once(self):
        self.start()
        other = self.open(CLEAN, "other.mlir")
        file = self.open(CRASH + LEAK)
        expected = [("parse-error", 1), ("missing-dealloc", 5)]
        self.assertEqual(summarize(file.diagnostics()), expected)
        self.assertTrue(other.ask("hover", "%a"))
        workers = self.client.list_workers()

        file.replace("@leak", "@renamed")
        self.assertEqual(summarize(file.diagnostics()), expected)
        file.ask("hover", "linalg.transpose")
        self.assertEqual(self.client.list_workers(), workers)

        file.replace("[1, ]", "[0, 1]")
        self.assertEqual(summarize(file.diagnostics()), expected[1:])

    def test_each_crashing_function_gets_its_error(self):
        self.start()
        file = self.open("".join(CRASH.replace("@f", f"@f{n}") for n in range(5)))
        self.assertEqual(
            summarize(file.diagnostics()),
            [("parse-error", 4 * n + 1) for n in range(5)],
        )

    def test_completion_that_crashes_is_answered(self):
        self.start()
        file = self.open(CRASH + LEAK)
        self.assertIn("items", file.ask("completion", "return"))
        self.assertTrue(file.ask("hover", "%a ="))

    def test_nesting(self):
        def nest(depth):
            body = "scf.if %c {\n" * depth + "}\n" * depth
            return f"func.func @f(%c: i1) {{\n{body}return\n}}\n"

        self.start()
        self.assertEqual(self.open(nest(1000)).diagnostics(), [])
        refusal, leak = self.open(nest(100_000) + LEAK, "deep.mlir").diagnostics()
        self.assertIn("nest", refusal["message"])
        self.assertEqual(leak["code"], "missing-dealloc")


class SignalTest(ServerTest):
    def test_killing_the_worker_mid_request_loses_nothing(self):
        self.start()
        file = self.open(CLEAN)
        other = self.open(LEAK, "other.mlir")
        for number in (signal.SIGKILL, signal.SIGSEGV, signal.SIGABRT, signal.SIGTERM):
            file.ask("hover", "%a")
            worker = self.freeze_worker()
            expected = file.position(file.text.index("%b ="))
            start = self.client.start_request
            before = start("textDocument/definition", file.params("%b["))
            file.replace("func.func", "\nfunc.func")
            after = start("textDocument/definition", file.params("%b["))
            elsewhere = start("textDocument/hover", other.params("%a"))
            self.wait_for_front()
            os.kill(worker, number)
            if number != signal.SIGKILL:
                os.kill(worker, signal.SIGCONT)

            take = self.client.take_result
            self.assertEqual(take(before)[0]["range"]["start"], expected)
            self.assertEqual(
                take(after)[0]["range"]["start"]["line"], expected["line"] + 1
            )
            self.assertTrue(take(elsewhere))
            self.assertEqual(file.diagnostics(), [])
            self.assertNotIn(worker, self.client.list_workers())

    def test_killing_an_idle_worker(self):
        self.start()
        file = self.open(LEAK)
        file.diagnostics()
        os.kill(self.client.list_workers()[0], signal.SIGKILL)
        file.replace("func.func", "\nfunc.func")
        self.assertEqual(summarize(file.diagnostics()), [("missing-dealloc", 2)])

    def test_hung_worker_is_replaced(self):
        self.start(timeout=2)
        worker = self.freeze_worker()
        # More than the pipe holds, so the front process must not wait to write.
        file = self.open(LEAK + "// padding\n" * 30_000)
        self.wait_for_front()
        self.assertEqual(summarize(file.diagnostics()), [("missing-dealloc", 1)])
        self.assertNotIn(worker, self.client.list_workers())

    def test_worker_dies_with_the_server(self):
        for is_stuck in (False, True):
            self.start()
            self.open(LEAK).diagnostics()
            worker = self.freeze_worker() if is_stuck else self.client.list_workers()[0]
            ending = os.pidfd_open(worker)
            self.addCleanup(os.close, ending)
            self.client.process.kill()
            self.assertTrue(select.select([ending], [], [], 60)[0])
