#include "server/cli/Diff.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace memlint::cli {

constexpr size_t contextLines = 3;

namespace {
/// The old lines [begin, end) become `added`.
struct Change {
  size_t begin = 0;
  size_t end = 0;
  std::vector<std::string> added;
};
} // namespace

/// Each with its LF. As in git, a CR ends no line.
static std::vector<StringRef> splitLines(StringRef text) {
  std::vector<StringRef> lines;
  while (!text.empty()) {
    lines.push_back(
        text.take_front(std::min(text.find('\n'), text.size()) + 1));
    text = text.drop_front(lines.back().size());
  }
  return lines;
}

static std::vector<Change> findChanges(StringRef text,
                                       ArrayRef<StringRef> lines,
                                       ArrayRef<TextEdit> edits) {
  auto getStart = [&](size_t line) -> Offset {
    return line < lines.size() ? lines[line].data() - text.data() : text.size();
  };
  auto findLine = [&](Offset offset) -> size_t {
    auto isBefore = [&](StringRef line) {
      return line.end() <= text.data() + offset && line.ends_with("\n");
    };
    return partition_point(lines, isBefore) - lines.begin();
  };

  std::vector<Change> changes;
  while (!edits.empty()) {
    // Edits that share a line make one change.
    size_t begin = findLine(edits[0].range.begin), last = begin;
    Offset start = getStart(begin);
    std::vector<TextEdit> group;
    while (!edits.empty() && findLine(edits[0].range.begin) <= last) {
      const TextEdit &edit = edits.consume_front();
      last = findLine(edit.range.end);
      group.push_back({edit.range.shifted(-start), edit.text});
    }
    size_t end = std::min(last + 1, lines.size());
    std::string fresh = applyEdits(text.slice(start, getStart(end)), group);

    std::vector<StringRef> freshLines = splitLines(fresh);
    ArrayRef<StringRef> added = freshLines;
    for (; begin < end && !added.empty() && lines[end - 1] == added.back();
         --end)
      added = added.drop_back();
    for (; begin < end && !added.empty() && lines[begin] == added[0]; ++begin)
      added = added.drop_front();
    if (begin < end || !added.empty())
      changes.push_back({begin, end, {added.begin(), added.end()}});
  }
  return changes;
}

/// As git writes it: quoted if need be, and with a tab after a name with
/// spaces.
static std::string formatPath(const std::string &path) {
  std::string escaped;
  for (unsigned char c : path)
    if (c < ' ' || c == '"' || c == '\\')
      escaped += formatv("\\{0}{1}{2}", c >> 6, (c >> 3) & 7, c & 7);
    else
      escaped += static_cast<char>(c);
  if (escaped != path)
    return '"' + escaped + '"';
  return StringRef(path).contains(' ') ? path + "\t" : path;
}

std::string formatDiff(StringRef path, StringRef text,
                       ArrayRef<TextEdit> edits) {
  std::vector<StringRef> lines = splitLines(text);
  std::vector<Change> changes = findChanges(text, lines, edits);
  if (changes.empty())
    return "";

  std::string out = "--- " + formatPath("a/" + path.str()) + "\n+++ " +
                    formatPath("b/" + path.str()) + "\n";
  ptrdiff_t growth = 0;
  for (ArrayRef<Change> rest = changes; !rest.empty();) {
    std::string body;
    size_t first = rest[0].begin - std::min(rest[0].begin, contextLines);
    size_t at = first, newCount = 0;
    auto add = [&](char sign, StringRef line) {
      body += sign + line.str();
      if (!line.ends_with("\n"))
        body += "\n\\ No newline at end of file\n";
      newCount += sign != '-';
    };
    auto addOld = [&](char sign, size_t end) {
      for (; at < std::min(end, lines.size()); ++at)
        add(sign, lines[at]);
    };

    do {
      const Change &change = rest.consume_front();
      addOld(' ', change.begin);
      addOld('-', change.end);
      for (const std::string &line : change.added)
        add('+', line);
    } while (!rest.empty() && rest[0].begin <= at + 2 * contextLines);
    addOld(' ', at + contextLines);

    size_t oldCount = at - first;
    out += formatv("@@ -{0},{1} +{2},{3} @@\n", first + (oldCount > 0),
                   oldCount, first + growth + (newCount > 0), newCount);
    out += body;
    growth += newCount - oldCount;
  }
  return out;
}

} // namespace memlint::cli
