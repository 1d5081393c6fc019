"""The checks that keep each layer from using what is above it."""

import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

CMAKE = Path(__file__).resolve().parents[2] / "cmake"


class Project(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.root = Path(scratch.name).resolve()

    def write(self, name, text=""):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def cmake(self, *arguments):
        """What it prints if it fails, on one line, or else nothing."""
        run = subprocess.run(
            ["cmake", *arguments], cwd=self.root, capture_output=True, text=True
        )
        return " ".join((run.stdout + run.stderr).split()) if run.returncode else ""


class IncludeTest(Project):
    def is_accepted(self, header, *options, layer="analyses/engine"):
        source = self.write(f"{layer}/Layer.cpp", f'#include "{header}"\n')
        errors = self.cmake(
            f"-DFILES={source}",
            f"-DROOT={self.root}",
            f"-DALLOWED=analyses/common;{layer}",
            *options,
            "-P",
            CMAKE / "CheckIncludes.cmake",
        )
        if errors:
            self.assertIn("not include", errors)
        return not errors

    def test_only_the_layers_below_may_be_included(self):
        self.assertTrue(self.is_accepted("analyses/common/Code.h"))
        self.assertTrue(self.is_accepted("analyses/common/Rules.def"))
        self.assertFalse(self.is_accepted("analyses/common/Unchecked.inc"))
        self.assertFalse(self.is_accepted("analyses/text/Text.h"))
        self.assertFalse(self.is_accepted("analyses/engine/cache/Settings.h"))

    def test_a_path_is_judged_by_where_it_leads(self):
        self.write("analyses/engine/cache/Settings.h")
        for header in (
            "../text/Text.h",
            "./../text/Text.h",
            "./analyses/text/Text.h",
            "analyses/common/../text/Text.h",
            "cache/Settings.h",
            self.root / "analyses/text/Text.h",
            "llvm/../mlir/Dialect/SCF/IR/SCF.h",
        ):
            self.assertFalse(self.is_accepted(header), header)
        self.assertTrue(self.is_accepted("./../common/Code.h"))

    def test_mlir_and_its_dialects_need_leave(self):
        core, dialect = "mlir/IR/Value.h", "mlir/Dialect/SCF/IR/SCF.h"
        self.assertTrue(self.is_accepted(core))
        self.assertFalse(self.is_accepted(core, "-DNO_MLIR=ON"))
        self.assertFalse(self.is_accepted(dialect))
        self.assertTrue(self.is_accepted(dialect, "-DNAMES_DIALECTS=ON"))

    def test_only_the_server_knows_json(self):
        for header in ("llvm/Support/JSON.h", "nlohmann/json.hpp"):
            self.assertFalse(self.is_accepted(header))
            self.assertTrue(self.is_accepted(header, layer="server/cli"))


TWO_LAYERS = """
cmake_minimum_required(VERSION 3.25)
project(layers CXX)
add_library(LLVM INTERFACE)
add_library(Threads::Threads ALIAS LLVM)
function(memlint_configure target)
endfunction()
include(cmake/Layers.cmake)
add_subdirectory(analyses)
add_executable(tool server/main.cpp)
target_link_libraries(tool PRIVATE memlint-high)
memlint_check_layers(tool)
"""


class BuildTest(Project):
    def build(self):
        return self.cmake("--build", "build", "--target", "tool")

    def test_building_only_the_tool_checks_every_layer(self):
        shutil.copytree(CMAKE, self.root / "cmake")
        self.write("CMakeLists.txt", TWO_LAYERS)
        self.write(
            "analyses/CMakeLists.txt",
            "memlint_add_layer(low NO_MLIR)\n"
            "memlint_add_layer(high NO_MLIR USES low)\n",
        )
        self.write("analyses/low/Low.cpp", "void low() {}\n")
        self.write("analyses/high/High.cpp", "void high() {}\n")
        self.write("server/main.cpp", "int main() {}\n")
        compiler = shutil.which("clang++-22") or "c++"
        options = ["-GNinja", f"-DCMAKE_CXX_COMPILER={compiler}"]
        self.assertEqual(self.cmake("-B", "build", *options), "")
        self.assertEqual(self.build(), "")

        for name, text, message in (
            ("Up.cpp", "void high();\nvoid up() { high(); }\n", "high()"),
            ("Table.def", '#include "analyses/high/High.h"\n', "may not include"),
            ("inner/Inner.h", "", "declares analyses/low/inner"),
        ):
            wrong = self.write(f"analyses/low/{name}", text)
            self.assertIn(message, self.build())
            wrong.unlink()
