#include "analyses/parse/GraftErrors.h"

#include "analyses/common/SyntheticDialect.h"
#include "analyses/parse/MlirMessages.h"

using namespace mlir;

namespace memlint {

/// With more errors than this, recovery looks at the whole unit.
constexpr size_t maxErrors = 2;

/// Where the name of each stands.
static SmallVector<TextRange> findHiddenOps(const ParsedUnit::Impl &unit) {
  SmallVector<TextRange> ranges;
  for (Operation *op : unit.opaqueOps)
    if (op->getName().getDialectNamespace() == syntheticDialect) {
      NameRanges::OpName name = unit.names.ops.lookup(op);
      ranges.push_back({name.begin, std::max(name.range.end, name.begin + 1)});
    }
  return ranges;
}

static TextRange join(TextRange lhs, TextRange rhs) {
  return {std::min(lhs.begin, rhs.begin), std::max(lhs.end, rhs.end)};
}

std::optional<Site> findSiteWithErrors(const ParsedUnit::Impl &unit,
                                       TextRange touched) {
  SmallVector<TextRange> troubles = findHiddenOps(unit);
  for (const Finding &finding : unit.findings)
    troubles.push_back(finding.range);
  while (true) {
    std::optional<Site> site = Site::find(unit, touched);
    if (!site)
      return site;
    TextRange near = site->getWiderRange(), wider = touched;
    for (TextRange trouble : troubles)
      if (near.touches(trouble))
        wider = join(wider, trouble);
    if (std::exchange(touched, wider) == wider)
      return site;
  }
}

GraftErrors::GraftErrors(const ParsedUnit::Impl &unit, const Site &site,
                         const Boundary &boundary, StringRef edited)
    : unit(unit), site(site), boundary(boundary), edited(edited),
      change(site.getChange(unit, edited)) {
  for (TextRange op : findHiddenOps(unit))
    ++(site.gap.contains(op) ? oldCount : distantCount);
  for (Finding error : unit.findings) {
    if (site.gap.contains(error.range))
      continue;
    // The site may define the name that the error is about, or have done so.
    StringRef token = error.range.slice(unit.text.text);
    mayAffectDistant |= token.starts_with("%") &&
                        (site.gap.slice(unit.text.text).contains(token) ||
                         change.getReplacement().slice(edited).contains(token));
    // A verifier may print an op, with values that it numbers from the top.
    mayAffectDistant |= error.code == Code::VerifyError &&
                        StringRef(error.message).contains('%');
    auto move = [&](TextRange &range) {
      mayAffectDistant |= site.gap.touches(range);
      range = change.map(range);
    };
    move(error.range);
    for (Note &note : error.notes)
      move(note.range);
    distant.push_back(std::move(error));
  }
}

/// MLIR looks for the end of `#name<` or `!name<` as far as it has to.
static bool leavesDialectBodyOpen(StringRef text) {
  Lexer lexer(text);
  for (Token token = lexer.next(); !token.is(TokenKind::End);
       token = lexer.next()) {
    if (!token.is(TokenKind::Attribute, TokenKind::Type) || !lexer.isAtAngle())
      continue;
    int depth = 0;
    do {
      token = lexer.next();
      depth += token.is(TokenKind::Less) - token.is(TokenKind::Greater);
    } while (depth != 0 && !token.is(TokenKind::End));
    if (depth != 0)
      return true;
  }
  return false;
}

bool GraftErrors::areLocal(ArrayRef<Finding> errors) const {
  // An op in main's spelling is respelt as the first of its form was.
  bool hasPrecedents = llvm::any_of(unit.sightings, [](const Sighting &each) {
    return each.releases.first == MlirRelease::Main;
  });
  if (boundary.mayMisreadErrors || !unit.stock || unit.stock->hasUnknownTypes ||
      hasPrecedents || errors.size() > maxErrors ||
      leavesDialectBodyOpen(change.getReplacement().slice(edited)))
    return false;
  // An unfinished op has its error on the next one.
  TextRange local{site.gap.begin,
                  change.mapEnd(site.after.op ? site.after.statement->range.end
                                              : site.gap.end + 1)};
  return llvm::all_of(errors, [&](const Finding &error) {
    return error.code != Code::NotAnalysed && local.contains(error.range) &&
           !(says(error.message, Complaint::UndefinedValue) &&
             (boundary.namesOutOfScope.contains(error.range.slice(edited)) ||
              usesNameOutOfScope()));
  });
}

/// MLIR would take a later definition, in any region, for the missing one.
bool GraftErrors::usesNameOutOfScope() const {
  llvm::StringSet<> names = boundary.namesOutOfScope;
  for (const auto &[value, name] : unit.names.values)
    if (change.getReplacement().contains(name.range))
      names.erase(name.range.slice(edited));
  return !names.empty();
}

std::optional<std::vector<Finding>>
GraftErrors::merge(std::vector<Finding> errors) const {
  size_t newCount = findHiddenOps(unit).size() - distantCount;
  size_t nearCount = std::max(oldCount, newCount);
  if (mayAffectDistant ||
      ((newCount != 0 || !errors.empty()) && !areLocal(errors)) ||
      (distantCount != 0 && nearCount != 0 &&
       distantCount + nearCount > maxErrors))
    return std::nullopt;
  llvm::append_range(errors, distant);
  std::ranges::stable_sort(
      errors, {}, [](const Finding &each) { return each.range.begin; });
  return errors;
}

} // namespace memlint
