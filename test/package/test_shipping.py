"""The packages, the installed tree and the two ways to use us from CMake."""

import json
import os
import re
import subprocess
import tarfile
import tempfile
import unittest
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["MEMLINT_BUILD_DIR"])
LEAK = """\
func.func @f() {
  %a = memref.alloc() : memref<4xf32>
  return
}
"""
RULES = "share/doc/mlir-memlint/rules.md"
SYSTEM_LIBRARIES = r"linux-vdso|ld-linux.*|lib(c|m|dl|rt|pthread|z|zstd)"


def cached(name):
    cache = (BUILD / "CMakeCache.txt").read_text()
    return re.search(rf"^{name}:\w+=(.*)$", cache, re.MULTILINE)[1]


class ShippingTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="memlint shipping ")
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name)

    def call(self, *command, status=0, **options):
        result = subprocess.run(
            command, cwd=self.scratch, capture_output=True, text=True, **options
        )
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result.stdout

    def package(self, suffix):
        found = list((BUILD / "dist").glob(f"*{suffix}"))
        self.assertEqual(len(found), 1, f"run scripts/package {BUILD}/dist first")
        return found[0]

    def assert_finds_leak(self, program):
        (self.scratch / "leak.mlir").write_text(LEAK)
        output = self.call(
            program, "check", "--format", "json", "leak.mlir", status=1, env={}
        )
        found = [(d["code"], d["line"]) for d in json.loads(output)["diagnostics"]]
        self.assertIn(("missing-dealloc", 2), found)

    def assert_serves(self, program):
        request = json.dumps(
            {
                "jsonrpc": "2.0",
                "id": 1,
                "method": "initialize",
                "params": {"capabilities": {}},
            }
        )
        with subprocess.Popen(
            [program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env={}
        ) as server:
            message = f"Content-Length: {len(request)}\r\n\r\n{request}"
            output, _ = server.communicate(message.encode(), timeout=60)
        self.assertIn(b'"codeActionProvider"', output)

    def assert_needs_no_llvm(self, program):
        names = re.findall(r"([\w+-]+)\.so\S* [=(]", self.call("ldd", program))
        self.assertIn("libc", names)
        self.assertEqual(
            [n for n in names if not re.fullmatch(SYSTEM_LIBRARIES, n)], []
        )

    def unpack_archive(self):
        self.call("tar", "-xf", self.package(".tar.gz"))
        (folder,) = self.scratch.iterdir()
        return folder.rename(self.scratch / "moved")

    def configure_outside_project(self, *options):
        self.call(
            "cmake",
            f"-S{ROOT}/test/package/outside",
            "-Boutside",
            "-GNinja",
            f"-DCMAKE_C_COMPILER={cached('CMAKE_C_COMPILER')}",
            f"-DCMAKE_CXX_COMPILER={cached('CMAKE_CXX_COMPILER')}",
            f"-DCMAKE_EXE_LINKER_FLAGS={cached('CMAKE_EXE_LINKER_FLAGS')}",
            f"-DMLIR_DIR={cached('MLIR_DIR')}",
            *options,
        )

    def assert_outside_server_works(self):
        self.call("ninja", "-Coutside", "-j2", "outside-memlint")
        self.assert_finds_leak(self.scratch / "outside/outside-memlint")
        self.assert_serves(self.scratch / "outside/outside-memlint")

    def test_archive_works_anywhere_without_llvm(self):
        tools = self.unpack_archive() / "bin"
        self.assert_needs_no_llvm(tools / "mlir-memlint")
        self.assert_finds_leak(tools / "mlir-memlint")
        self.assert_serves(tools / "mlir-memlint-server")
        self.assertTrue((tools.parent / RULES).is_file())

    def test_archive_carries_its_licences(self):
        with tarfile.open(self.package(".tar.gz")) as archive:
            names = {Path(name).name for name in archive.getnames()}
        self.assertLessEqual({"LICENSE", "NOTICE"}, names)

    def test_static_program_refuses_a_plugin(self):
        result = subprocess.run(
            [
                BUILD / "bin/mlir-memlint-standalone",
                "check",
                "--load-dialect-plugin=a.so",
                "-",
            ],
            input=LEAK,
            capture_output=True,
            text=True,
        )
        self.assertEqual(result.returncode, 2)
        self.assertIn("statically", result.stderr)

    def test_extension_holds_the_server_and_every_file_it_names(self):
        with zipfile.ZipFile(self.package(".vsix")) as vsix:
            vsix.extractall(self.scratch)
            server = vsix.getinfo("extension/server/mlir-memlint-server")
        self.assertTrue(server.external_attr >> 16 & 0o100, "not executable")
        (self.scratch / server.filename).chmod(0o755)
        self.assert_needs_no_llvm(self.scratch / server.filename)

        manifest = (self.scratch / "extension/package.json").read_text()
        named = re.findall(r'"\./([^"]+)"', manifest)
        self.assertIn("out/mlir-memlint.schema.json", named)
        for name in [*named, "NOTICE", "out/NOTICE", RULES]:
            self.assertTrue((self.scratch / "extension" / name).is_file(), name)

    def test_installed_tree_can_be_moved_and_built_on(self):
        self.call("cmake", "--install", BUILD, "--prefix", self.scratch / "first")
        prefix = (self.scratch / "first").rename(self.scratch / "prefix")
        self.assert_finds_leak(prefix / "bin/mlir-memlint")
        self.assert_serves(prefix / "bin/mlir-memlint-server")
        self.assertTrue((prefix / RULES).is_file())
        headers = sorted(header.name for header in prefix.rglob("*.h"))
        self.assertEqual(headers, ["MemlintMain.h", "Passes.h"])
        self.assertEqual(len(list(prefix.glob("lib*/mlir-memlint-passes.so"))), 1)

        self.configure_outside_project(f"-DCMAKE_PREFIX_PATH={prefix}")
        self.assert_outside_server_works()

    @unittest.skipUnless((ROOT / ".git").exists(), "not a git checkout")
    def test_fetch_content_from_a_git_url(self):
        commit = self.call("git", "-C", ROOT, "rev-parse", "HEAD").strip()
        self.configure_outside_project(
            f"-DMEMLINT_URL={ROOT.as_uri()}", f"-DMEMLINT_COMMIT={commit}"
        )
        targets = self.call("ninja", "-Coutside", "-t", "targets", "all")
        self.assertIn("libMemlintServer.a", targets)
        self.assertNotIn("memlint-unit-tests", targets)
        if os.environ.get("MEMLINT_BUILD_FETCHED"):
            self.assert_outside_server_works()
