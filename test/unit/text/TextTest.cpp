#include "analyses/text/Text.h"

#include "gtest/gtest.h"

namespace memlint {
namespace {

TEST(ApplyEdits, TakesEditsInAnyOrder) {
  EXPECT_EQ(applyEdits("abcdef", {{{4, 6}, "!"}, {{0, 1}, ""}}), "bcd!");
}

TEST(ApplyEdits, InsertsInOrderBeforeAReplacement) {
  EXPECT_EQ(applyEdits("abc", {{{1, 2}, "B"}, {{1, 1}, "1"}, {{1, 1}, "2"}}),
            "a12Bc");
}

} // namespace
} // namespace memlint
