#include "server/config/Config.h"

#include <gmock/gmock.h>

namespace memlint {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

Config parse(llvm::StringRef text, const Settings &defaults = {}) {
  return llvm::cantFail(parseConfig(text, "/src/c.json", defaults));
}

TEST(Config, ReadsEveryKey) {
  Settings expected{.profile = Profile::Strict,
                    .severities = {{Code::DeadAlloc, std::nullopt},
                                   {Code::AllocInLoop, Severity::Error}},
                    .algorithm = packing::Algorithm::BestFit,
                    .arenaMode = ArenaMode::Arg,
                    .memoryBudget = 1536};
  expected.declarations = {
      .ops = {{"my.grow", {.allocates = {0}, .frees = {1}}},
              {"my.view", {.views = {{1, 2}}}}},
      .dialects = {{"my", {}}},
      .functions = {{"keep", {.captures = {0}}}}};
  Config config = parse(R"({
    "$schema": "x", "profile": "strict", "exclude": ["a"],
    "rules": {"dead-alloc": "off", "alloc-in-loop": "error"},
    "algorithm": "best-fit", "arenaMode": "arg", "memoryBudget": "1.5 KiB",
    "ops": {"my.grow": {"allocates": [0], "frees": [1]},
            "my.view": {"views": [{"result": 1, "operand": 2}]}},
    "dialects": {"my": "borrows"}, "functions": {"@keep": "captures"}})");
  EXPECT_TRUE(config.settings == expected);
  EXPECT_THAT(config.exclude, ElementsAre("a"));
}

TEST(Config, TakesTextAsEditorsSaveIt) {
  Settings strict{.profile = Profile::Strict};
  for (const char *text : {"", "\uFEFF", "\uFEFF{}\r\n", "// why\n{ /* */ }"})
    EXPECT_TRUE(parse(text, strict).settings == strict) << text;
}

TEST(Config, AnErrorNamesTheFileAndTheKey) {
  const std::pair<const char *, std::string> cases[] = {
      {R"({"profil": 1})", "profil: unknown key 'profil'; did you mean"},
      {R"({"a\nb": 1})", R"(a\nb: unknown key)"},
      {R"({"profile": 1})", "profile: expected a string, found 1"},
      {R"({"rules": {"leak": "off"}})", "rules.leak: unknown rule"},
      {R"({"exclude": "a"})", "exclude: expected an array"},
      {R"({"exclude": ["a", "[b"]})", "exclude[1]: "},
      {R"({"exclude": ["../a"]})", "exclude[0]: "},
      {R"({"memoryBudget": -1})", "memoryBudget: expected a number of bytes"},
      {R"({"ops": {"alloc": {}}})", "ops.alloc: an op's name starts with"},
      {R"({"ops": {"a.b": {"frees": [-1]}}})", "ops.\"a.b\".frees[0]: "},
      {R"({"ops": {"a.b": {"allocates": [0], "views": [{}]}}})",
       "ops.\"a.b\": result 0 cannot be both"},
      {R"({"rules": {}, "rules": {}})", "rules: the key appears twice"},
      {"[]", "expected an object, found an array"},
      {"{\n\"rules\": {},\n}", "parse error at line 3, column 1"},
  };
  for (const auto &[text, message] : cases)
    EXPECT_THAT(llvm::toString(parseConfig(text, "c.json").takeError()),
                StartsWith("c.json: " + message));
}

TEST(Config, ExcludesAsGitignoreDoes) {
  auto excludes = [](const std::string &pattern, llvm::StringRef file) {
    return parse(R"({"exclude": [")" + pattern + "\"]}").isExcluded(file);
  };
  EXPECT_TRUE(excludes("build", "/src/a/build/x.mlir"));
  EXPECT_TRUE(excludes("build/", "/src/a/build/x.mlir"));
  EXPECT_FALSE(excludes("/build", "/src/a/build/x.mlir"));
  EXPECT_TRUE(excludes("./a/*.mlir", "/src/a/x.mlir"));
  EXPECT_FALSE(excludes("a/*.mlir", "/src/a/b/x.mlir"));
  EXPECT_TRUE(excludes("a/**/x.{in,out}", "/src/a/x.in"));
  EXPECT_TRUE(excludes("a/**/x.{in,out}", "/src/a/b/c/x.out"));
  EXPECT_FALSE(excludes("src", "/src/x.mlir"));
  EXPECT_FALSE(excludes("*.mlir", "/src2/x.mlir"));
}

TEST(Config, ReadsSizes) {
  auto read = [](llvm::StringRef text) {
    return llvm::expectedToOptional(parseByteCount(text));
  };
  EXPECT_EQ(read("0"), 0U);
  EXPECT_EQ(read("64KiB"), 65536U);
  EXPECT_EQ(read("1.25 MB"), 1'250'000U);
  for (const char *text : {"", "-1", "1.5", "1.2.3MB", "4K", "1,024", "0x10",
                           "18446744073709551616", "99999999999GiB"})
    EXPECT_EQ(read(text), std::nullopt) << text;
}

} // namespace
} // namespace memlint
