#include "server/cli/Diff.h"

#include <gmock/gmock.h>

namespace memlint::cli {
namespace {

std::string getHunks(llvm::StringRef text, llvm::ArrayRef<TextEdit> edits) {
  std::string diff = formatDiff("f", text, edits);
  return llvm::StringRef(diff).split("+++ b/f\n").second.str();
}

TEST(Diff, ShowsOnlyTheLinesThatChange) {
  EXPECT_EQ(getHunks("a\nb\n", {{{1, 1}, "\nx"}}),
            "@@ -1,2 +1,3 @@\n a\n+x\n b\n");
  EXPECT_EQ(getHunks("a\nb\n", {{{0, 2}, ""}}), "@@ -1,2 +1,1 @@\n-a\n b\n");
  EXPECT_EQ(getHunks("a\nb\n", {{{1, 2}, ""}}),
            "@@ -1,2 +1,1 @@\n-a\n-b\n+ab\n");
  EXPECT_EQ(formatDiff("f", "a\n", {{{0, 1}, "a"}}), "");
}

TEST(Diff, HandlesTheEndsOfAFile) {
  EXPECT_EQ(getHunks("", {{{0, 0}, "x\n"}}), "@@ -0,0 +1,1 @@\n+x\n");
  EXPECT_EQ(getHunks("a", {{{1, 1}, "\n"}}),
            "@@ -1,1 +1,1 @@\n-a\n\\ No newline at end of file\n+a\n");
}

TEST(Diff, JoinsChangesWhoseContextsMeet) {
  llvm::StringRef text = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";
  EXPECT_EQ(getHunks(text, {{{0, 2}, ""}, {{14, 16}, ""}}),
            "@@ -1,9 +1,7 @@\n-1\n 2\n 3\n 4\n 5\n 6\n 7\n-8\n 9\n");
  EXPECT_EQ(
      getHunks(text, {{{0, 2}, ""}, {{16, 18}, ""}}),
      "@@ -1,4 +1,3 @@\n-1\n 2\n 3\n 4\n@@ -6,4 +5,3 @@\n 6\n 7\n 8\n-9\n");
}

} // namespace
} // namespace memlint::cli
