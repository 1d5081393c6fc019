"""What `check` prints."""

import json

from cli.workspace import (
    ALLOC,
    CLEAN,
    DOUBLE_FREE,
    FREE,
    LEAK,
    USE,
    Workspace,
    function,
)


class TextTest(Workspace):
    def test_looks_like_clang(self):
        self.write("a.mlir", LEAK)
        result = self.run_tool("check", "a.mlir", status=1)
        self.assertEqual(
            result.out,
            "a.mlir:2:3: warning: %a is never freed [missing-dealloc]\n"
            "    2 |   %a = memref.alloc() : memref<4xf32>\n"
            "      |   ^~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~\n",
        )
        self.assertEqual(result.err, "0 errors and 1 warning in 1 file.\n")

    def test_a_clean_file_prints_nothing(self):
        self.assertEqual(self.run_tool("check", "-", stdin=CLEAN, status=0).out, "")

    def test_colour_is_off_in_a_pipe_unless_asked_for(self):
        self.assertNotIn("\x1b", self.run_tool("check", "-", stdin=LEAK).out)
        out = self.run_tool("check", "--color=always", "-", stdin=LEAK).out
        self.assertIn("\x1b[1;35mwarning:\x1b[0m", out)

    def test_a_long_line_is_clipped_around_the_caret(self):
        padding = " " * 100_000
        text = function(padding + ALLOC.rstrip() + padding + USE)
        _, source, caret = self.run_tool("check", "-", stdin=text).out.splitlines()
        self.assertRegex(source, r"^ +2 \| \.\.\. {40}%a = .{115}\.\.\.$")
        self.assertEqual(caret.index("^"), source.index("%a"))

    def test_the_caret_allows_for_wide_characters_and_tabs(self):
        text = function('\t"x.y"() {s = "字"} : () -> ()' + ALLOC + USE)
        *_, source, caret = self.run_tool("check", "-", stdin=text).out.splitlines()
        self.assertEqual(caret.index("^"), source.index("%a") + 1)

    def test_a_note_points_into_the_file_that_a_loc_names(self):
        text = function(ALLOC.rstrip() + ' loc("net.py":12:5)\n' + USE)
        self.assertIn(
            "\nnet.py:12:5: note: ", self.run_tool("check", "-", stdin=text).out
        )

    def test_a_file_cannot_drive_the_terminal(self):
        self.write("\x1b[2J.mlir", function(ALLOC.rstrip() + " // \x1b[2J\x9b\n" + USE))
        out = self.run_tool("check", ".", status=1).out
        self.assertEqual(out.count("\ufffd[2J"), 2)
        self.assertNotRegex(out, "[\x1b\x9b]")


class JsonTest(Workspace):
    def test_has_places_notes_and_fixes(self):
        [found] = self.check("--stdin-filename", "m.mlir", "-", stdin=DOUBLE_FREE)
        notes = found.pop("notes")
        self.assertEqual([(n["line"], n["column"]) for n in notes], [(2, 3), (4, 3)])
        [fix] = found.pop("fixes")
        self.assertEqual((fix["id"], fix["safe"]), ("remove-dealloc", True))
        self.assertIn("%a", found.pop("message"))
        place = {"line": 5, "column": 3, "endLine": 5, "endColumn": 36}
        self.assertEqual(
            found,
            {"file": "m.mlir", **place, "code": "double-free", "severity": "error"},
        )

    def test_columns_count_code_points(self):
        before = 'func.func @f(%out: memref<4xf32>) attributes {s = "é😀"} {'
        text = "\ufeff" + before + (ALLOC + USE).lstrip() + "return }"
        [found] = self.check("-", stdin=text)
        self.assertEqual(found["column"], len(before) + 1)

    def test_bytes_that_are_not_utf8_still_give_json(self):
        [found] = self.check(
            "-", stdin=b'func.func @f() { call @"\xff"() : () -> () return }'
        )
        self.assertEqual(found["code"], "verify-error")


class SarifTest(Workspace):
    def get_run(self, *arguments, status=1):
        result = self.run_tool("check", "--format=sarif", *arguments, status=status)
        log = json.loads(result.stdout)
        self.assertEqual(log["version"], "2.1.0")
        [run] = log["runs"]
        return run

    def test_a_fault_has_its_rule_and_its_code_flow(self):
        self.write("my models/a#1.mlir", DOUBLE_FREE)
        run = self.get_run("my models")
        [result] = run["results"]
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        self.assertEqual((rule["id"], result["ruleId"]), ("double-free",) * 2)
        steps = result["codeFlows"][0]["threadFlows"][0]["locations"]
        places = [step["location"]["physicalLocation"] for step in steps]
        self.assertEqual([p["region"]["startLine"] for p in places], [2, 4, 5])
        self.assertEqual(
            {p["artifactLocation"]["uri"] for p in places}, {"my%20models/a%231.mlir"}
        )

    def test_applying_a_fix_repairs_the_file(self):
        for text in [LEAK, DOUBLE_FREE, function(ALLOC + FREE + USE)]:
            self.write("a.mlir", text)
            [result] = self.get_run("a.mlir")["results"]
            [change] = result["fixes"][0]["artifactChanges"]
            lines = text.splitlines(keepends=True)
            for edit in reversed(change["replacements"]):
                region = edit["deletedRegion"]
                begin, end = (
                    len("".join(lines[: region[side + "Line"] - 1]))
                    + region[side + "Column"]
                    - 1
                    for side in ["start", "end"]
                )
                text = text[:begin] + edit["insertedContent"]["text"] + text[end:]
            self.assertEqual(text, CLEAN)

    def test_braces_are_doubled_and_rules_described(self):
        self.write("a.mlir", "func.func @f() { scf.execute_region 1 }")
        run = self.get_run("a.mlir")
        self.assertIn("'{{'", run["results"][0]["message"]["text"])
        for rule in run["tool"]["driver"]["rules"]:
            self.assertIn(len(rule["fullDescription"]["text"]), range(20, 1025))

    def test_fingerprints_differ_and_survive_moves_and_renames(self):
        def get_fingerprints(text):
            self.write("a.mlir", text)
            results = self.get_run("a.mlir")["results"]
            return [
                r["partialFingerprints"]["primaryLocationLineHash"] for r in results
            ]

        text = function(ALLOC + USE + (ALLOC + USE).replace("%a", "%b"))
        before = get_fingerprints(text)
        self.assertEqual(len(set(before)), 2)
        self.assertEqual(get_fingerprints("\n\n" + text.replace("%a", "%0")), before)

    def test_keeps_the_most_severe_results_that_github_takes(self):
        self.write("a.mlir", "// memlint: ignore[none]\n" * 25_001)
        self.write("b.mlir", DOUBLE_FREE)
        run = self.get_run(".")
        self.assertEqual(len(run["results"]), 25_000)
        self.assertEqual(run["results"][0]["ruleId"], "double-free")
        [notice] = run["invocations"][0]["toolExecutionNotifications"]
        self.assertIn("left out the 2 results", notice["message"]["text"])

    def test_an_unreadable_file_makes_the_run_unsuccessful(self):
        run = self.get_run("absent.mlir", status=2)
        self.assertEqual(run["results"], [])
        self.assertFalse(run["invocations"][0]["executionSuccessful"])


class GithubTest(Workspace):
    def test_names_cannot_end_the_command(self):
        self.write("a,b::c\n::error::.mlir", LEAK)
        self.assertEqual(
            self.run_tool("check", "--format=github", ".", status=1).out,
            "::warning file=a%2Cb%3A%3Ac %3A%3Aerror%3A%3A.mlir,line=2,endLine=2,"
            "col=3,endColumn=38,title=missing-dealloc::"
            "a,b::c ::error::.mlir:2:3: %25a is never freed [missing-dealloc]\n",
        )

    def test_errors_come_first(self):
        self.write("a.mlir", LEAK)
        self.write("b.mlir", DOUBLE_FREE)
        out = self.run_tool("check", "--format=github", ".", status=1).out
        kinds = [line.split()[0] for line in out.splitlines()]
        self.assertEqual(kinds, ["::error", "::warning"])

    def test_notes_stay_in_one_command(self):
        out = self.run_tool("check", "--format=github", "-", stdin=DOUBLE_FREE).out
        self.assertEqual((out.count("\n"), out.count("%0A")), (1, 2))
