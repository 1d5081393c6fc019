"""Navigation, with the stock mlir-lsp-server as the oracle where it has one."""

import re

from protocol import harness
from protocol.harness import CASES, CLEAN, File, ServerTest

SAMPLE = """\
#shift = affine_map<(d0) -> (d0 + 1)>
!buffer = memref<8xf32>
module @outer {
  memref.global "private" @table : !buffer
  func.func private @pair(%n: index) -> (index, index) {
    %next = affine.apply #shift(%n)
    return %n, %next : index, index
  }
  func.func @main(%flag: i1, %n: index) -> f32 {
    %both:2 = func.call @pair(%n) : (index) -> (index, index)
    %table = memref.get_global @table : !buffer
    cf.cond_br %flag, ^left(%both#0 : index), ^right
  ^left(%at: index):
    %value = memref.load %table[%at] : !buffer
    return %value : f32
  ^right:
    cf.br ^left(%n : index)
  }
}
// -----
func.func @main(%n: index) -> index {
  %twice = arith.addi %n, %n : index
  return %twice : index
}
"""


def list_starts(locations):
    starts = (location["range"]["start"] for location in locations or [])
    return sorted({(start["line"], start["character"]) for start in starts})


def flatten(symbols):
    for symbol in symbols:
        yield symbol["name"], symbol["kind"], symbol["selectionRange"]["start"]["line"]
        yield from flatten(symbol.get("children", []))


class OracleTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.start()
        self.stock = self.launch(program="mlir-lsp-server")
        self.stock.initialize(harness.MODERN_EDITOR)

    def open_in_both(self, text):
        ours = self.open(text)
        return ours, File(self.stock, ours.uri, text)

    def ask_both(self, files, method, offset, **more):
        return [
            file.ask(method, position=file.position(offset), **more) for file in files
        ]

    def test_definitions_and_references_of_values_blocks_and_aliases(self):
        for text in (SAMPLE, (CASES / "pipeline/loop-carried.mlir").read_text()):
            files = self.open_in_both(text)
            answered = 0
            for name in re.finditer(r"[%^!]\w+|(?<!\w)#\w+", text):
                with self.subTest(name=name[0], offset=name.start()):
                    at = name.start() + 1
                    ours, stock = self.ask_both(files, "definition", at)
                    if not stock:
                        continue
                    answered += 1
                    self.assertEqual(list_starts(ours), list_starts(stock))
                    ours, stock = self.ask_both(
                        files, "references", at, context={"includeDeclaration": True}
                    )
                    # The stock server mixes up the results of one op.
                    if name[0] != "%both":
                        self.assertEqual(list_starts(ours), list_starts(stock))
            self.assertGreater(answered, 20)

    def test_symbol_uses_lead_to_the_same_line(self):
        files = self.open_in_both(SAMPLE)
        for use in ("@pair(%n) :", "@table : !buffer\n    cf"):
            ours, stock = self.ask_both(files, "definition", SAMPLE.index(use) + 1)
            self.assertEqual(list_starts(ours)[0][0], list_starts(stock)[0][0])

    def test_hover_says_all_that_the_stock_server_says(self):
        files = self.open_in_both(SAMPLE)
        for at, fact in (
            ("%next =", "affine.apply"),
            ("%at]", "index"),
            ("%value :", "f32"),
            ("^left(%n", "^right"),
            ("memref.load", "memref.load"),
            ("#shift(", "affine_map<(d0) -> (d0 + 1)>"),
            ("!buffer\n    return", "memref<8xf32>"),
            ("%twice :", "arith.addi"),
        ):
            with self.subTest(at):
                for hover in self.ask_both(files, "hover", SAMPLE.index(at) + 1):
                    self.assertIn(fact, hover["contents"]["value"])

    def test_symbols(self):
        files = self.open_in_both(SAMPLE.split("// -----")[0])
        ours, stock = (list(flatten(file.ask("documentSymbol"))) for file in files)
        self.assertEqual(len(stock), 4)
        self.assertEqual(ours, stock)

    def test_completion_offers_all_that_the_stock_server_offers(self):
        head = "#one = 1 : i32\n!t = i32\nfunc.func @f(%x: i32) {\n  %y = arith.addi %x, %x : i32\n"
        for typed in (
            "  ",
            "  %z = arith.",
            "  %z = arith.addi %",
            "  %z = arith.addi %x, %y : ",
            "  %z = arith.addi %x, %y : !",
            "  %z = arith.constant #",
            "  %z = arith.cmpi ",
            "^next:\n  cf.br ^",
        ):
            with self.subTest(typed):
                files = self.open_in_both(head + typed + "\n}\n")
                ours, stock = (
                    {item["label"] for item in result["items"]}
                    for result in self.ask_both(files, "completion", len(head + typed))
                )
                self.assertTrue(stock)
                # Debian's stock server has MLIR's own test dialects built in.
                missing = {label.lstrip("!") for label in stock - ours}
                self.assertLessEqual(missing, {"test", "test_dyn"})


class AddedFeatureTest(ServerTest):
    def test_rename(self):
        self.start()
        file = self.open(CLEAN)
        self.assertEqual(file.slice(file.ask("prepareRename", "%a[")), "a")
        with self.assert_fails(harness.REQUEST_FAILED):
            file.ask("rename", "%a[", newName="b")
        file.apply(file.ask("rename", "%a[", newName="first"))
        self.assertEqual(file.text, CLEAN.replace("%a", "%first"))

    def test_client_gets_only_what_it_declares(self):
        for capabilities, kind, rename in (
            (harness.MODERN_EDITOR, "markdown", {"prepareProvider": True}),
            ({}, "plaintext", True),
        ):
            answer = self.start(capabilities)
            self.assertEqual(answer["capabilities"]["renameProvider"], rename)
            contents = self.open(CLEAN).ask("hover", "%a")["contents"]
            self.assertEqual(contents["kind"], kind)
            self.assertEqual("**Size:**" in contents["value"], kind == "markdown")

    def test_completion_replaces_the_word_and_documents_ops(self):
        self.start()
        file = self.open(CLEAN)
        items = file.ask("completion", "load %a")["items"]
        item = next(item for item in items if item["label"] == "load")
        self.assertEqual(file.slice(item["textEdit"]["range"]), "l")
        self.assertIn("operation ::= `memref.load`", item["documentation"]["value"])

    def test_definition_offers_the_source_that_a_location_names(self):
        self.start()
        source = self.folder / "model.py"
        alloc = "memref.alloc() : memref<1024xf32>"
        file = self.open(CLEAN.replace(alloc, f'{alloc} loc("model.py":3:1)'))

        def find(at):
            found = file.ask("definition", at)
            return [(each["uri"], each["range"]["start"]["line"]) for each in found]

        self.assertEqual(find("memref.alloc"), [(source.as_uri(), 2)])
        self.assertEqual(find("%a["), [(file.uri, 1)])
        source.touch()
        self.assertEqual(find("%a["), [(file.uri, 1), (source.as_uri(), 2)])

    def test_highlight(self):
        self.start()
        found = self.open(CLEAN).ask("documentHighlight", "%a[")
        self.assertEqual(
            [(item["range"]["start"]["line"], item["kind"]) for item in found],
            [(1, 3), (2, 2), (3, 2), (7, 2)],
        )

    def test_references_without_the_definition(self):
        self.start()
        context = {"includeDeclaration": False}
        found = self.open(CLEAN).ask("references", "%z =", context=context)
        self.assertEqual(list_starts(found), [(9, 9)])

    def test_folding(self):
        self.start()
        self.assertEqual(
            self.open("// a\n// b\n" + CLEAN).ask("foldingRange"),
            [
                {"startLine": 0, "endLine": 1, "kind": "comment"},
                {"startLine": 2, "endLine": 11},
            ],
        )

    def test_flat_symbols_for_a_plain_editor(self):
        self.start({})
        symbols = self.open(SAMPLE.split("// -----")[0]).ask("documentSymbol")
        self.assertEqual(
            [(symbol["name"], symbol["containerName"]) for symbol in symbols],
            [("outer", ""), ("table", "outer"), ("pair", "outer"), ("main", "outer")],
        )

    def test_position_past_the_end(self):
        self.start()
        file = self.open(CLEAN)
        self.assertIsNone(file.ask("hover", position={"line": 999, "character": 999}))
