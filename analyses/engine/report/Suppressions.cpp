#include "analyses/engine/report/Suppressions.h"

#include "analyses/checks/Rules.h"
#include "analyses/engine/cache/FileAnalysis.h"
#include "analyses/engine/report/Report.h"
#include "analyses/syntax/SuppressionComment.h"
#include "analyses/text/Lines.h"

using namespace llvm;

namespace memlint {

Suppressions::Suppressions(const FileAnalysis &file)
    : file(file), text(file.source.getText()) {
  // A run of comments shares one search.
  std::optional<TextRange> nextOp;
  for (const Comment &comment : file.source.getComments()) {
    auto parsed = parseSuppressionComment(comment.text);
    if (!parsed)
      continue;
    Directive &directive = directives.emplace_back(
        Directive{parsed->range.shifted(comment.range.begin), comment,
                  parsed->coversFile});
    if (parsed->names.empty()) {
      mistakes.push_back({Code::UnusedSuppression, directive.range,
                          "this comment silences nothing; write 'memlint: "
                          "ignore[CODE]' or 'memlint: ignore-file[CODE]'"});
      continue;
    }

    unsigned line = text.getLine(comment.range.begin);
    if (comment.standsAlone && !parsed->coversFile &&
        (!nextOp ||
         (*nextOp != TextRange() && nextOp->begin < comment.range.begin)))
      nextOp = findNextOp(line);
    TextRange covered = parsed->coversFile    ? TextRange{0, text.size() + 1}
                        : comment.standsAlone ? *nextOp
                                              : text.getLineRange(line);
    for (TextRange name : parsed->names) {
      StringRef word = name.slice(comment.text);
      directive.names.push_back(name.shifted(comment.range.begin));
      if (const Rule *rule = findRule(word))
        entries[rule->code].push_back({.name = directive.names.back(),
                                       .covered = covered,
                                       .coversEnds = !comment.standsAlone});
      else
        mistakes.push_back({Code::UnusedSuppression, directive.names.back(),
                            "no rule is named '" + word.str() + "'"});
    }
  }

  for (std::vector<Entry> &list : make_second_range(entries)) {
    stable_sort(list, [](const Entry &lhs, const Entry &rhs) {
      return lhs.covered < rhs.covered;
    });
    Offset reach = 0;
    for (Entry &entry : list)
      entry.reach = reach = std::max(reach, entry.covered.end);
  }
}

/// The op that starts the next line of code, with its regions. Where no op can
/// be told there, that line.
TextRange Suppressions::findNextOp(unsigned line) const {
  TextRange code;
  do {
    if (++line >= text.getLineCount())
      return {};
    code = text.getLineRange(line);
    code.begin += getIndent(text, code.begin).size();
  } while (code.size() == 0 || startsWith(text, code.begin, "//"));

  const Unit *unit = file.source.findUnit(code.begin);
  if (!unit)
    return code;
  unsigned index = unit - file.source.getUnits().data();
  if (unit->kind == UnitKind::ScopeBegin)
    for (const Scope &scope : file.source.getScopes())
      if (scope.beginUnit == index && scope.endUnit)
        return {code.begin, file.getUnit(*scope.endUnit).range.end};

  ArrayRef<TextRange> ops = file.getRecord(index).opRanges;
  Offset begin = code.begin - unit->range.begin;
  const TextRange *op = lower_bound(ops, TextRange{begin, begin});
  if (op != ops.end() && op->begin == begin)
    return op->shifted(unit->range.begin);
  return begin == 0 ? unit->range : code;
}

bool Suppressions::markUsed(std::vector<Entry> &list, Offset offset,
                            bool isEnd) {
  auto next = partition_point(
      list, [&](const Entry &other) { return other.covered.begin <= offset; });
  bool isCovered = false;
  for (Entry &entry : reverse(make_range(list.begin(), next))) {
    if (entry.reach <= offset)
      break;
    if (offset < entry.covered.end && (!isEnd || entry.coversEnds))
      isCovered = entry.isUsed = true;
  }
  return isCovered;
}

bool Suppressions::silence(Code code, TextRange range) {
  auto found = entries.find(code);
  if (found == entries.end())
    return false;
  bool atBegin = markUsed(found->second, range.begin, /*isEnd=*/false);
  bool atEnd = range.size() > 0 &&
               markUsed(found->second, range.end - 1, /*isEnd=*/true);
  return atBegin || atEnd;
}

/// Where it was not, nobody can say that a comment is of no use.
bool Suppressions::wasAnalysed(TextRange range) const {
  ArrayRef<Unit> units = file.source.getUnits();
  const Unit *unit = partition_point(
      units, [&](const Unit &other) { return other.range.end <= range.begin; });
  for (; unit != units.end() && unit->range.begin < range.end; ++unit) {
    unsigned index = unit - units.data();
    const UnitRecord &record = file.getRecord(index);
    bool wasSkipped =
        any_of(file.getResult(index).findings, [](const Finding &finding) {
          return finding.code == Code::NotAnalysed;
        });
    if (unit->kind == UnitKind::Ops && (wasSkipped || !record.isAnalysable ||
                                        any_of(record.findings, isSyntaxError)))
      return false;
  }
  return true;
}

std::vector<Finding> Suppressions::findUnused() const {
  std::vector<Finding> unused = mistakes;
  for (const auto &[code, list] : entries)
    for (const Entry &entry : list)
      if (!entry.isUsed && code != Code::UnusedSuppression &&
          wasAnalysed(entry.covered))
        unused.push_back(
            {Code::UnusedSuppression, entry.name,
             "there is no '" + getRule(code).name.str() + "' to silence"});
  return unused;
}

TextEdit Suppressions::add(Code code, TextRange range) const {
  std::string name = getRule(code).name.str();
  unsigned line = text.getLine(range.begin);
  TextRange lineRange = text.getLineRange(line);

  for (const Directive &directive : reverse(directives)) {
    unsigned at = text.getLine(directive.range.begin);
    bool isFitting = directive.comment.standsAlone
                         ? at + 1 == line && findNextOp(at).contains(range)
                         : at == line;
    if (isFitting && !directive.coversFile && !directive.names.empty()) {
      Offset end = directive.names.back().end;
      return {{end, end}, ", " + name};
    }
  }

  // A line above covers only the first op below it, and would come between an
  // `expected-*` comment and its line.
  std::string comment = "// memlint: ignore[" + name + "]";
  SharedText before = text.share({lineRange.begin, range.begin});
  bool isFirstOp = before.text.find_first_of("{}") == StringRef::npos;
  bool isExpected =
      line > 0 &&
      text.share(text.getLineRange(line - 1)).text.contains("expected-");
  if (!isFirstOp || isExpected || line == 0)
    return {{lineRange.end, lineRange.end}, " " + comment};
  return {{lineRange.begin, lineRange.begin},
          getIndent(text, range.begin) + comment + getNewline(text, line)};
}

TextEdit Suppressions::remove(TextRange unused) const {
  const Directive &directive = *find_if(directives, [&](const Directive &each) {
    return each.range.contains(unused);
  });
  ArrayRef<TextRange> names = directive.names;
  if (names.size() > 1) {
    const TextRange *name = find(names, unused);
    return {name == names.begin() ? TextRange{name->begin, name[1].begin}
                                  : TextRange{name[-1].end, name->end}};
  }

  // The reason after the brackets goes too, but not a comment that follows.
  const Comment &comment = directive.comment;
  size_t next =
      comment.text.find("//", directive.range.end - comment.range.begin);
  if (next != StringRef::npos)
    return {{directive.range.begin,
             static_cast<Offset>(comment.range.begin + next)}};

  unsigned line = text.getLine(directive.range.begin);
  TextRange lineRange = text.getLineRange(line);
  SharedText before = text.share({lineRange.begin, directive.range.begin});
  auto kept = static_cast<Offset>(before.text.rtrim().size());
  if (kept > 0)
    return {{lineRange.begin + kept, lineRange.end}};
  return {{lineRange.begin, text.getLineRange(line + 1).begin}};
}

} // namespace memlint
