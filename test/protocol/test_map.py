"""The memory map, as an editor that draws it itself asks for it."""

from protocol.harness import CLEAN, LEAK, ServerTest


class SceneTest(ServerTest):
    def ask(self, file, at, **more):
        return self.client.request("memlint/memoryMap", file.params(at, **more))

    def test_shows_the_arena_as_it_stands_in_every_mode(self):
        for mode in ("allocate", "global", "arg"):
            with self.subTest(mode):
                self.start(arenaMode=mode)
                file = self.open(CLEAN.replace("(%x", "(%pool: memref<4096xi8>, %x"))
                before = self.ask(file, "%a", format="scene")
                self.client.request("workspace/executeCommand", before["apply"])
                request = self.client.take_method("workspace/applyEdit")
                file.apply(request["params"]["edit"])

                after = self.ask(file, "%a ", format="scene")
                self.assertIsNone(after["apply"])
                self.assertNotIn("eligible", after["refusal"])
                self.assertEqual(
                    [
                        (each["name"], each["offset"], each["overlaps"])
                        for each in after["scene"]["buffers"]
                    ],
                    [("%a", 0, False), ("%b", 0, False)],
                )
                self.assertIn("memref.view", file.slice(after["buffers"][1]["range"]))

    def test_plan_over_budget_says_by_how_much_and_cannot_be_applied(self):
        (self.folder / ".mlir-memlint.json").write_text('{"memoryBudget": "3KiB"}')
        self.start()
        found = self.ask(self.open(CLEAN), "%a", format="scene")
        (chart,) = found["scene"]["charts"]
        self.assertEqual(chart["verdict"], "1 KiB over the budget of 3 KiB")
        self.assertIsNone(found["apply"])

    def test_never_switches_to_another_function(self):
        self.start()
        file = self.open(LEAK + CLEAN + "func.func @none() {\n  return\n}\n")
        self.assertEqual(self.ask(file, "@none", format="scene")["function"], "none")
        file.replace("memref<512xf32>", "memref<51xf32>")
        found = self.ask(file, "%b", format="scene")
        self.assertEqual((found["function"], found["isBroken"]), ("clean", True))
        self.assertIsNone(found["apply"])
        self.assertIsNone(self.ask(file, "%b"))
