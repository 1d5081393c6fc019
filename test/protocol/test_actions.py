"""Code actions, commands, and what the editor shows about memory."""

import base64
import subprocess
from pathlib import Path
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree

from protocol import harness
from protocol.harness import CLEAN, LEAK, ServerTest, summarize

RETURNS_BUFFER = """\
func.func @make() -> memref<4xf32> {
  %a = memref.alloc() : memref<4xf32>
  return %a : memref<4xf32>
}
"""


def list_ids(actions):
    return {action["data"]["id"] for action in actions}


class DiagnosticTest(ServerTest):
    def test_fields(self):
        self.start()
        free = "  memref.dealloc %a : memref<1024xf32>\n"
        file = self.open(CLEAN.replace(free, free * 2))
        (fault,) = file.diagnostics()
        self.assertEqual(summarize([fault]), [("double-free", 8)])
        self.assertEqual((fault["severity"], fault["source"]), (1, "mlir-memlint"))
        self.assertRegex(fault["codeDescription"]["href"], r"rules\.md#double-free$")
        locations = [note["location"] for note in fault["relatedInformation"]]
        self.assertEqual({location["uri"] for location in locations}, {file.uri})
        lines = {location["range"]["start"]["line"] for location in locations}
        self.assertLessEqual({1, 7}, lines)

    def test_link_names_a_line_for_vs_code(self):
        self.start(harness.VS_CODE)
        link = urlparse(self.open(LEAK).diagnostics()[0]["codeDescription"]["href"])
        lines = Path(unquote(link.path)).read_text().split("\n")
        self.assertEqual(lines[int(link.fragment[1:]) - 1], "## missing-dealloc")

    def test_note_leads_to_the_source_that_a_location_names(self):
        self.start()
        source = self.folder / "model.py"
        source.touch()
        alloc = "memref.alloc() : memref<1024xf32>"
        file = self.open(LEAK.replace(alloc, f'{alloc} loc("model.py":12:5)'))
        start = {"line": 11, "character": 4}
        self.assertIn(
            {"uri": source.as_uri(), "range": {"start": start, "end": start}},
            [note["location"] for note in file.diagnostics()[0]["relatedInformation"]],
        )


class ActionTest(ServerTest):
    def resolve(self, action):
        return self.client.request("codeAction/resolve", action)["edit"]

    def assert_verifies(self, text, *flags):
        run = subprocess.run(
            ["mlir-opt", *flags], input=text, capture_output=True, text=True
        )
        self.assertEqual(run.returncode, 0, run.stderr)

    def test_repair_is_built_when_resolved(self):
        self.start()
        file = self.open(LEAK)
        diagnostics = file.diagnostics()
        action = file.action("%a", "insert-dealloc")
        self.assertEqual(action["kind"], "quickfix")
        self.assertEqual(action["diagnostics"], diagnostics)
        self.assertTrue(action["isPreferred"])
        self.assertNotIn("edit", action)
        edit = self.resolve(action)
        self.assertIn("documentChanges", edit)
        file.apply(edit)
        free = "  memref.dealloc %a : memref<1024xf32>\n"
        self.assertEqual(file.text, LEAK.replace("  return", free + "  return"))
        self.assertEqual(file.diagnostics(), [])

    def test_refactorings_in_a_modern_and_a_plain_editor(self):
        for capabilities in (harness.MODERN_EDITOR, {}):
            self.start(capabilities)
            for at, fix_id, result in (
                ("func.func", "arena", "memref.view"),
                ("%b =", "arena", "memref.view"),
                ("%b =", "elevate", "memref.get_global"),
            ):
                file = self.open("// é😀\n" + CLEAN)
                action = file.action(at, fix_id)
                self.assertEqual(action["kind"], "refactor.rewrite")
                file.apply(self.resolve(action) if capabilities else action["edit"])
                self.assertIn(result, file.text)
                self.assert_verifies(file.text)
                self.assertEqual(file.diagnostics(), [])

    def test_stale_action_is_refused(self):
        self.start()
        file = self.open(LEAK)
        action = file.action("%a", "insert-dealloc")
        file.replace("%x: f32", "%x:  f32")
        with self.assert_fails(harness.CONTENT_MODIFIED):
            self.resolve(action)

    def test_action_from_before_a_reopen_is_refused(self):
        self.start()
        file = self.open(LEAK)
        action = file.action("%a", "insert-dealloc")
        file.close()
        self.open(LEAK.replace("%y", "%w"))
        with self.assert_fails(harness.CONTENT_MODIFIED):
            self.resolve(action)

    def test_refusal_is_disabled_with_its_reason_or_left_out(self):
        self.start()
        action = self.open(RETURNS_BUFFER).action("%a", "elevate")
        self.assertRegex(action["disabled"]["reason"], "escape|return")
        self.start({})
        self.assertNotIn("elevate", list_ids(self.open(RETURNS_BUFFER).actions("%a")))

    def test_unsafe_setting_allows_elevating_a_result(self):
        self.start(unsafe=True)
        file = self.open(RETURNS_BUFFER)
        file.apply(self.resolve(file.action("%a", "elevate")))
        self.assertIn("memref.get_global", file.text)

    def test_kinds_filter(self):
        self.start()
        file = self.open(LEAK)
        for only, kinds in (
            ("quickfix", {"quickfix"}),
            ("refactor", {"refactor.rewrite"}),
            ("source", {"source.fixAll.memlint"}),
            ("refactor.extract", set()),
            ("quick", set()),
        ):
            actions = file.actions("%a", only=[only])
            self.assertEqual({action["kind"] for action in actions}, kinds)

    def test_fix_all_applies_only_safe_repairs(self):
        self.start()
        file = self.open(LEAK + CLEAN + LEAK.replace("@leak", "@again"))
        (action,) = file.actions("func", only=["source.fixAll"])
        file.apply(self.resolve(action))
        self.assertEqual(file.diagnostics(), [])
        self.assertIn(CLEAN, file.text)
        self.assertEqual(file.actions("func", only=["source.fixAll.memlint"]), [])

    def test_suppression(self):
        self.start()
        file = self.open(LEAK)
        file.apply(self.resolve(file.action("%a", "add-suppression")))
        self.assertIn("// memlint: ignore[missing-dealloc]", file.text)
        self.assertEqual(file.diagnostics(), [])

    def test_expected_error_satisfies_mlir_opt(self):
        self.start()
        for name, text, at in (
            ("verify", LEAK.replace("-> f32", "-> i8"), "return"),
            ("note", LEAK.replace("%y = ", "%a = "), "%a = memref.load"),
            (
                "crlf",
                LEAK.replace("memref.load", "memref.lod").replace("\n", "\r\n"),
                "%y",
            ),
        ):
            with self.subTest(name):
                file = self.open(text, name)
                file.apply(file.action(at, "expect-error")["edit"])
                self.assertIn("\n  // expected-error @below {{", file.text)
                self.assertEqual(
                    file.text.count("\n"), file.text.count(text[-2:].lstrip("}"))
                )
                self.assertEqual(file.diagnostics(), [])
                self.assert_verifies(
                    file.text.replace("\r", ""), "--verify-diagnostics"
                )


class MemoryTest(ServerTest):
    def run_command(self, command):
        params = {"command": command["command"], "arguments": command["arguments"]}
        return self.client.request("workspace/executeCommand", params)

    def test_inlay_hints(self):
        self.start()
        file = self.open(CLEAN)
        hints = file.ask("inlayHint", range=file.range(0, len(CLEAN)))
        found = [(hint["position"]["line"], hint["label"]) for hint in hints]
        self.assertEqual([line for line, _ in found], [1, 3, 4, 6])
        self.assertEqual(found[0][1], "4 KiB")

    def test_lens_applies_the_plan_once(self):
        self.start()
        file = self.open(CLEAN)
        show, apply = (lens["command"] for lens in file.ask("codeLens"))
        self.assertEqual(show["command"], "mlir-memlint.showMemoryMap")
        self.assertIn("2 buffers", show["title"])
        self.run_command(apply)
        file.apply(self.client.take_method("workspace/applyEdit")["params"]["edit"])
        self.assertIn("memref<4096xi8>", file.text)
        with self.assert_fails(harness.CONTENT_MODIFIED):
            self.run_command(apply)

    def test_two_servers_in_vs_code_register_different_commands(self):
        names = []
        for _ in range(2):
            answer = self.start(harness.VS_CODE)["capabilities"]
            names += answer["executeCommandProvider"]["commands"]
        self.assertEqual(len(set(names)), len(names))
        apply = self.open(CLEAN).ask("codeLens")[1]["command"]
        self.assertIn(apply["command"], names)
        self.run_command(apply)
        self.client.take_method("workspace/applyEdit")

    def test_lens_is_a_command_only_if_it_would_succeed(self):
        for padding in ("", "//" + "x" * 40_000):
            for mode, title in (("allocate", "Apply arena"), ("arg", "argument 0")):
                self.start(arenaMode=mode)
                lens = self.open(CLEAN + padding).ask("codeLens")[1]
                if padding:
                    lens = self.client.request("codeLens/resolve", lens)
                self.assertIn(title, lens["command"]["title"])
                self.assertEqual(bool(lens["command"]["command"]), mode == "allocate")

    def test_one_version_takes_one_fix(self):
        self.start()
        file = self.open(CLEAN)
        action = file.action("%a =", "arena")
        _, apply = (lens["command"] for lens in file.ask("codeLens"))
        first, second = (
            self.client.start_request("workspace/executeCommand", apply) for _ in "12"
        )
        self.client.take_result(first)
        with self.assert_fails(harness.CONTENT_MODIFIED):
            self.client.take_result(second)

        # The editor may answer before it sends the new text.
        request = self.client.take_method("workspace/applyEdit")
        self.client.respond(request, {"applied": True})
        with self.assert_fails(harness.CONTENT_MODIFIED):
            self.run_command(apply)
        with self.assert_fails(harness.CONTENT_MODIFIED):
            self.client.request("codeAction/resolve", action)
        methods = [message.get("method") for message in self.client.inbox]
        self.assertNotIn("workspace/applyEdit", methods)

        file.apply(request["params"]["edit"])
        file.set_text(CLEAN)
        self.run_command(file.ask("codeLens")[1]["command"])
        self.client.take_method("workspace/applyEdit")

    def test_a_fix_that_the_editor_declined_can_be_tried_again(self):
        self.start()
        apply = self.open(CLEAN).ask("codeLens")[1]["command"]
        self.run_command(apply)
        declined = self.client.take_method("workspace/applyEdit")
        self.client.respond(declined, {"applied": False})
        self.run_command(apply)
        again = self.client.take_method("workspace/applyEdit")
        self.assertEqual(again["params"], declined["params"])

    def test_a_command_with_nothing_to_change_leaves_room_for_a_fix(self):
        self.start()
        apply = self.open(CLEAN).ask("codeLens")[1]["command"]
        self.run_command(
            {**apply, "arguments": [{**apply["arguments"][0], "id": "fix-all"}]}
        )
        self.run_command(apply)
        self.assertIn(
            "memref.view", str(self.client.take_method("workspace/applyEdit"))
        )

    def test_lens_names_no_command_that_the_editor_lacks(self):
        self.start({})
        lenses = self.open(CLEAN).ask("codeLens")
        commands = [lens["command"]["command"] for lens in lenses]
        self.assertEqual(commands, ["", "mlir-memlint.applyFix"])

    def test_map_is_of_the_nearest_function_that_allocates(self):
        self.start()
        plain = "func.func private @plain()\n"
        file = self.open(LEAK + CLEAN + plain + "\n" * 99 + RETURNS_BUFFER)

        def ask(at):
            return self.client.request("memlint/memoryMap", file.params(at))

        self.assertEqual(ask(None)["function"], "leak")
        found = ask("@plain")
        self.assertEqual((found["function"], found["version"]), ("clean", 1))
        self.assertEqual(file.slice(found["range"]), CLEAN.strip())
        drawn = ElementTree.fromstring(found["svg"]).findall(".//*[@data-offset]")
        self.assertEqual([item.get("data-name") for item in drawn], ["%a", "%b"])
        for buffer, name in zip(found["buffers"], ["%a", "%b"]):
            self.assertEqual(buffer["name"], name)
            self.assertIn("memref.alloc", file.slice(buffer["range"]))
        self.assertIsNone(found["refusal"])

        refused = ask("@make")
        self.assertIsNone(refused["apply"])
        self.assertTrue(refused["refusal"])

        self.run_command(found["apply"])
        file.apply(self.client.take_method("workspace/applyEdit")["params"]["edit"])
        self.assertEqual(file.text.count("memref.view"), 2)
        file.set_text(plain)
        self.assertIsNone(ask(None))

    def test_map_is_laid_out_for_the_clients_width(self):
        self.start()
        file = self.open(CLEAN)
        for asked, drawn in (None, 960), (800, 800), (-1, 740), (1e300, 4000):
            params = file.params(width=asked)
            svg = self.client.request("memlint/memoryMap", params)["svg"]
            picture = ElementTree.fromstring(svg)
            self.assertEqual(float(picture.get("width")), drawn)
            slots = [e[1] for e in picture.findall(".//*[@data-offset]")]
            right = max(float(s.get("x")) + float(s.get("width")) for s in slots)
            self.assertAlmostEqual(right, drawn - 24, delta=0.1)


class BytecodeTest(ServerTest):
    def test_round_trip(self):
        self.start()
        file = self.open(LEAK)
        encoded = self.client.request("mlir/convertToBytecode", {"uri": file.uri})
        path = self.folder / "leak.mlirbc"
        path.write_bytes(base64.b64decode(encoded["output"]))
        for scheme in ("file", "mlir.bytecode-mlir"):
            uri = path.as_uri().replace("file", scheme, 1)
            text = self.client.request("mlir/convertFromBytecode", {"uri": uri})[
                "output"
            ]
            self.assertIn("memref.alloc() : memref<1024xf32>", text)

    def test_errors(self):
        self.start()
        file = self.open("func.func @f(")
        with self.assert_fails(harness.REQUEST_FAILED):
            self.client.request("mlir/convertToBytecode", {"uri": file.uri})
        (self.folder / "cut.mlirbc").write_bytes(b"ML\xefR\x0d")
        for name in ("cut.mlirbc", "missing.mlirbc"):
            uri = (self.folder / name).as_uri()
            with self.assert_fails(harness.REQUEST_FAILED, name):
                self.client.request("mlir/convertFromBytecode", {"uri": uri})
