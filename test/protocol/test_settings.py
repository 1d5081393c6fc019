"""The editor's settings, and the configuration file as it changes."""

import json

from protocol.harness import CLEAN, LEAK, File, ServerTest, summarize

IRDL = """\
irdl.dialect @toy {
  irdl.operation @tick {
    %i32 = irdl.is i32
    irdl.operands(count: %i32)
  }
}
"""
MISUSED_OP = 'func.func @f(%x: f32) {\n  "toy.tick"(%x) : (f32) -> ()\n  return\n}\n'


def list_severities(file):
    return [item["severity"] for item in file.diagnostics()]


class EditorSettingsTest(ServerTest):
    def test_profile_changes_with_no_restart(self):
        self.start(profile="strict")
        file = self.open(LEAK)
        self.assertEqual(list_severities(file), [1])
        self.configure(profile=None)
        self.assertEqual(list_severities(file), [2])

    def test_same_settings_cause_no_work(self):
        self.start(profile="strict")
        file = self.open(LEAK)
        file.diagnostics()
        self.configure(profile="strict", somebodyElses=1)
        self.client.notify("workspace/didChangeConfiguration", {"settings": None})
        self.client.notify("textDocument/didSave", file.params())
        file.ask("hover", "%a")
        self.assertEqual(self.client.inbox, [])

    def test_bad_value_is_named_and_the_rest_holds(self):
        self.start(algorithm="bestfit", unsafe="yes", profile="strict")
        self.assertRegex(self.take_shown_error(), "'algorithm'.*best-fit")
        self.assertRegex(self.take_shown_error(), "'unsafe'.*true or false")
        self.assertEqual(list_severities(self.open(LEAK)), [1])

    def test_hiding_parse_errors_keeps_the_findings(self):
        self.start(showParseErrors=False)
        file = self.open(LEAK + "func.func @f() {\n  arith.nonsense\n}\n")
        self.assertEqual(summarize(file.diagnostics()), [("missing-dealloc", 1)])

    def test_planner(self):
        for algorithm, size in (("trivial", 6144), ("exact", 4096)):
            self.start(algorithm=algorithm)
            file = self.open(CLEAN)
            action = file.action("%a", "arena")
            file.apply(self.client.request("codeAction/resolve", action)["edit"])
            self.assertIn(f"memref<{size}xi8>", file.text)

    def test_irdl_from_a_setting_or_a_flag_and_its_reload(self):
        path = self.folder / "toy.irdl.mlir"
        path.write_text(IRDL)
        self.start(flags=[f"--irdl-file={path}"])
        self.assertEqual(
            summarize(self.open(MISUSED_OP).diagnostics()), [("verify-error", 1)]
        )

        self.start(irdlFiles=[path.name])
        file = self.open(MISUSED_OP)
        self.assertEqual(summarize(file.diagnostics()), [("verify-error", 1)])
        path.write_text(IRDL.replace("is i32", "is f32"))
        self.client.notify(
            "textDocument/didSave", {"textDocument": {"uri": path.as_uri()}}
        )
        self.assertNotIn(1, list_severities(file))

    def test_missing_plugin_is_reported_and_linting_goes_on(self):
        self.start(dialectPlugins=["absent.so"])
        self.assertEqual(list_severities(self.open(LEAK)), [2])
        self.assertIn("absent.so", self.take_shown_error())


class ConfigFileTest(ServerTest):
    def write_config(self, config):
        self.path = self.folder / ".mlir-memlint.json"
        self.path.write_text(json.dumps(config))

    def announce_config(self):
        changes = [{"uri": self.path.as_uri(), "type": 2}]
        self.client.notify("workspace/didChangeWatchedFiles", {"changes": changes})

    def test_reloads_when_the_watcher_fires(self):
        workspace = {
            "didChangeWatchedFiles": {"dynamicRegistration": True},
            "codeLens": {"refreshSupport": True},
        }
        self.start({"workspace": workspace})
        request = self.client.take_method("client/registerCapability")
        (watcher,) = request["params"]["registrations"][0]["registerOptions"][
            "watchers"
        ]
        self.assertEqual(watcher["globPattern"], "**/.mlir-memlint.json")

        file = self.open(LEAK, "nested/input.mlir")
        self.assertEqual(list_severities(file), [2])
        self.write_config({"profile": "strict"})
        self.announce_config()
        self.assertEqual(list_severities(file), [1])
        self.client.take_method("workspace/codeLens/refresh")
        self.path.unlink()
        self.announce_config()
        self.assertEqual(list_severities(file), [2])

    def test_reloads_on_the_next_edit_without_a_watcher(self):
        self.start({})
        file = self.open(LEAK)
        file.diagnostics()
        self.write_config({"profile": "strict"})
        file.replace("@leak", "@renamed")
        self.assertEqual(list_severities(file), [1])

    def test_error_is_shown_once_and_the_last_settings_stay(self):
        self.write_config({"profile": "strict"})
        self.start()
        file = self.open(LEAK)
        file.diagnostics()
        self.write_config({"profil": "default"})
        self.announce_config()
        self.assertRegex(self.take_shown_error(), r"\.mlir-memlint\.json.*profil")
        self.assertEqual(list_severities(file), [1])
        file.replace("@leak", "@renamed")
        file.diagnostics()
        self.assertEqual(self.client.inbox, [])

    def test_last_good_settings_outlive_a_new_editor_setting(self):
        self.write_config({"profile": "strict"})
        self.start()
        file = self.open(LEAK)
        file.diagnostics()
        self.path.write_text("{")
        self.configure(algorithm="trivial")
        self.assertEqual(list_severities(file), [1])

    def test_watches_the_folders_above_the_workspace(self):
        watching = {"dynamicRegistration": True, "relativePatternSupport": True}
        self.start({"workspace": {"didChangeWatchedFiles": watching}})
        self.client.take_method("client/registerCapability")
        self.open(LEAK, "nested/input.mlir")
        request = self.client.take_method("client/registerCapability")
        watchers = request["params"]["registrations"][0]["registerOptions"]["watchers"]
        self.assertEqual(
            [watcher["globPattern"]["baseUri"] for watcher in watchers],
            [folder.as_uri() for folder in self.folder.parents],
        )

    def test_localhost_is_this_machine(self):
        self.write_config({"profile": "strict"})
        self.start()
        uri = (self.folder / "a.mlir").as_uri().replace("//", "//localhost", 1)
        self.assertEqual(list_severities(File(self.client, uri, LEAK)), [1])

    def test_editor_setting_wins(self):
        self.write_config({"profile": "strict"})
        self.start(profile="default")
        self.assertEqual(list_severities(self.open(LEAK)), [2])

    def test_excluded_file_keeps_navigation_only(self):
        self.write_config({"exclude": ["generated"]})
        self.start()
        file = self.open(LEAK, "generated/input.mlir")
        self.assertEqual(file.diagnostics(), [])
        self.assertEqual(file.actions("%a", only=["source.fixAll"]), [])
        self.assertTrue(file.ask("definition", "%a["))
