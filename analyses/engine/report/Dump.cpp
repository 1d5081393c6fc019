#include "analyses/engine/report/Dump.h"

#include "analyses/engine/cache/FileAnalysis.h"
#include "analyses/engine/report/Fingerprint.h"
#include "analyses/syntax/Lexer.h"

using namespace llvm;

namespace memlint {

static bool isTargetOp(StringRef name) {
  return is_contained({"llvm", "spirv", "emitc"}, getDialectName(name));
}

static void readLines(StringRef text, DumpedFunction &function) {
  Lexer lexer(text);
  for (Token token = lexer.next(); !token.is(TokenKind::End);
       token = lexer.next()) {
    if (token.startsLine)
      function.lines.emplace_back();
    if (token.is(TokenKind::Value) ||
        (token.is(TokenKind::Word) && token.text.contains('.')))
      function.lines.back() = hash_combine(function.lines.back(), token.text);
    function.branchCount += token.is(TokenKind::Label) && !token.startsLine;
    function.targetOpCount +=
        token.text.contains('.') && isTargetOp(token.text.ltrim('"'));
    if (function.lines.size() == 1 && !token.is(TokenKind::Value))
      function.signature = hash_combine(function.signature, token.text);
  }
}

static bool isLowered(const Unit &unit, StringRef text) {
  // Each memref that has been lowered is built up as a descriptor.
  return isTargetOp(unit.opName) || text.contains("llvm.insertvalue");
}

/// A fault that a call causes belongs to the caller: a dump of the callee alone
/// does not show it, and inlining leaves it in the caller.
static Offset getOwnerPlace(const Diagnostic &diagnostic) {
  return diagnostic.isCausedByCall ? diagnostic.notes.front().range.begin
                                   : diagnostic.range.begin;
}

static DumpedFault readFault(const SourceFile &source,
                             const Diagnostic &diagnostic) {
  auto namesSymbol = [&](TextRange range) {
    return source.getText().share(range).text.contains('@');
  };
  return {diagnostic, getFingerprint(source, diagnostic.range).opHash,
          namesSymbol(diagnostic.range) ||
              any_of(diagnostic.notes, [&](const Note &note) {
                return namesSymbol(note.range);
              })};
}

/// Nothing for a unit that can have no fault, such as a global.
static std::optional<DumpedFunction>
readFunction(const FileAnalysis &file, unsigned index,
             ArrayRef<Diagnostic> findings) {
  const Unit &unit = file.getUnit(index);
  DumpedFunction function{.unit = index};
  for (const Diagnostic &diagnostic : findings)
    if (diagnostic.severity <= Severity::Warning)
      function.faults.push_back(readFault(file.source, diagnostic));
  SharedText text = file.source.getUnitText(unit);
  if (function.faults.empty() &&
      (unit.kind != UnitKind::Ops ||
       (!unit.opName.ends_with("func") && !text.text.contains('%'))))
    return std::nullopt;

  function.path = getUnitPath(file.source, unit);
  readLines(text.text, function);
  function.isLowered = isLowered(unit, text.text);
  const UnitRecord &record = file.getRecord(index);
  for (const CallEdge &call : record.calls)
    function.callees.push_back(
        call.callee.substr(call.callee.find_last_of(':') + 1));
  function.isComplete =
      record.isAnalysable &&
      none_of(concat<const Finding>(record.findings,
                                    file.getResult(index).findings),
              [](const Finding &finding) {
                return isSyntaxError(finding) ||
                       finding.code == Code::NotAnalysed;
              });
  return function;
}

static Dump readDump(const FileAnalysis &file, unsigned index,
                     ArrayRef<Diagnostic> findings) {
  const Section &section = file.source.getSections()[index];
  StringRef target = StringRef(section.dumpTitle).split(" ('").second;
  Dump dump{.section = index,
            .pass = section.passName,
            .target =
                target == "builtin.module' operation)" ? "" : target.str(),
            .isBeforePass = section.isBeforePass,
            .isPartial = section.isPartial};
  auto takeBefore = [&](Offset end) {
    auto taken = findings.take_front(
        std::ranges::lower_bound(findings, end, {}, getOwnerPlace) -
        findings.begin());
    findings = findings.drop_front(taken.size());
    return taken;
  };
  std::ignore = takeBefore(section.range.begin);
  for (unsigned unit = section.firstUnit; unit < section.endUnit; ++unit) {
    Offset end = unit + 1 < section.endUnit ? file.getUnit(unit + 1).range.begin
                                            : section.range.end;
    if (auto function = readFunction(file, unit, takeBefore(end)))
      dump.functions.push_back(std::move(*function));

    // With `2>&1`, the compiler's own output may follow the module.
    const Unit &closer = file.getUnit(unit);
    if (closer.kind == UnitKind::ScopeEnd && closer.scope == section.scope) {
      unsigned opener = *file.source.getScopes()[section.scope + 1].beginUnit;
      dump.module = file.getUnit(opener).symbol;
      break;
    }
  }
  return dump;
}

bool hasDumps(const FileAnalysis &file) {
  return any_of(file.source.getSections(), [](const Section &section) {
    return !section.dumpTitle.empty();
  });
}

std::vector<Dump> readDumps(const FileAnalysis &file,
                            std::vector<Diagnostic> findings) {
  std::ranges::stable_sort(findings, {}, getOwnerPlace);
  bool needsTitle = hasDumps(file);
  std::vector<Dump> dumps;
  for (auto [index, section] : enumerate(file.source.getSections()))
    if (!needsTitle || !section.dumpTitle.empty())
      dumps.push_back(readDump(file, index, findings));
  if (!needsTitle)
    return dumps;
  auto titles = map_to_vector(dumps, [&](const Dump &dump) -> StringRef {
    return file.source.getSections()[dump.section].dumpTitle;
  });
  for (auto [dump, restart] : zip_equal(dumps, findRestarts(titles)))
    dump.restart = restart;
  return dumps;
}

} // namespace memlint
