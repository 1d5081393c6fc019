#include "analyses/ide/Hover.h"
#include "test/unit/ide/Sample.h"

namespace memlint::ide {
namespace {

std::string hoverInLoop(const std::string &upper, const std::string &use) {
  Sample sample("func.func @f(%n: index) {\n affine.for %i = 2 to " + upper +
                " step 4 {\n %j = arith.addi " + use +
                " : index\n }\n return }");
  return findHover(sample.document, sample.cursor).value_or(Hover()).markdown;
}

TEST(IndexHover, ShowsTheRangeOfAnIndex) {
  using testing::HasSubstr;
  EXPECT_THAT(hoverInLoop("12", "%|i, %n"), HasSubstr("Range: 2 to 10"));
  EXPECT_THAT(hoverInLoop("%n", "%|i, %n"), HasSubstr("Range: at least 2"));
  EXPECT_THAT(hoverInLoop("12", "%i, %|n"), testing::Not(HasSubstr("Range")));
}

} // namespace
} // namespace memlint::ide
