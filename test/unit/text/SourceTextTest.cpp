#include "analyses/text/SourceText.h"

#include <gmock/gmock.h>
#include <random>

namespace memlint {
namespace {

TEST(SourceText, CountsColumnsInEachUnit) {
  // Two bytes, four bytes, and a Latin-1 byte that is not UTF-8.
  SourceText text("a\n\xC3\xA9\xF0\x9F\x98\x80\xB5x");
  Offset x = text.size() - 1;
  for (auto [unit, column] : {std::pair(ColumnUnit::Utf8, 7U),
                              {ColumnUnit::Utf16, 4},
                              {ColumnUnit::CodePoint, 3}}) {
    EXPECT_EQ(text.getPosition(x, unit), (LineColumn{1, column}));
    EXPECT_EQ(text.getOffset({1, column}, unit), x);
  }
}

TEST(SourceText, ClampsPositions) {
  SourceText text("\xF0\x9F\x98\x80z\r\nb");
  EXPECT_EQ(text.getOffset({0, 1}, ColumnUnit::Utf16), 0U);
  EXPECT_EQ(text.getOffset({0, 99}, ColumnUnit::Utf16), 5U);
  EXPECT_EQ(text.getOffset({7, 0}, ColumnUnit::Utf16), text.size());
}

TEST(SourceText, KnowsThreeLineEnds) {
  SourceText text("a\r\nb\rc\n");
  EXPECT_EQ(text.getLineCount(), 4U);
  EXPECT_EQ(text.getLineRange(0), (TextRange{0, 1}));
  EXPECT_EQ(text.getLineRange(1), (TextRange{3, 4}));
  EXPECT_EQ(text.getLineRange(3), (TextRange{7, 7}));
}

TEST(SourceText, ByteOrderMarkIsNoCodePoint) {
  SourceText text(byteOrderMark.str() + "ab");
  EXPECT_EQ(text.getPosition(4, ColumnUnit::CodePoint).column, 1U);
  EXPECT_EQ(text.getPosition(4, ColumnUnit::Utf16).column, 2U);
  EXPECT_EQ(text.getOffset({0, 0}, ColumnUnit::CodePoint), 3U);
}

TEST(SourceText, AnEditSharesDistantBytes) {
  SourceText before(std::string(1 << 20, 'x'));
  SourceText after = before.withEdit({{5, 5}, "y"});
  EXPECT_EQ(after.share({100001, 900001}).text.data(),
            before.share({100000, 900000}).text.data());
}

TEST(SourceText, RandomEditsMatchAFreshText) {
  std::mt19937 random(1);
  auto makeBytes = [&](size_t count) {
    constexpr std::array parts = {
        "a", "\n", "\r", "\xC3\xA9", "\xF0\x9F\x98\x80", "\xA9"};
    std::string bytes;
    while (count--)
      bytes += parts[random() % parts.size()];
    return bytes;
  };
  std::string bytes = makeBytes(20000);
  SourceText text(bytes);
  for (int step = 0; step < 60; ++step) {
    Offset begin = random() % (bytes.size() - 8);
    TextEdit edit{{begin, Offset(begin + random() % 8)},
                  makeBytes(random() % 4)};
    bytes = applyEdits(bytes, edit);
    text = text.withEdit(edit);
  }
  SourceText fresh(bytes);
  ASSERT_EQ(text.str(), bytes);
  for (Offset offset = 0; offset <= bytes.size(); offset += 3)
    ASSERT_EQ(text.getPosition(offset, ColumnUnit::Utf16),
              fresh.getPosition(offset, ColumnUnit::Utf16));
  for (unsigned line = 0; line <= fresh.getLineCount(); ++line)
    ASSERT_EQ(text.getLineRange(line), fresh.getLineRange(line));
}

} // namespace
} // namespace memlint
