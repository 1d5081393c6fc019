// Parses every unit of a text, for the tests of the parser.

#ifndef MEMLINT_TEST_UNIT_SOURCE_PARSEDFILE_H
#define MEMLINT_TEST_UNIT_SOURCE_PARSEDFILE_H

#include "analyses/parse/Parser.h"
#include "llvm/Support/FormatVariadic.h"

namespace memlint {

inline Parser &getSharedParser() {
  static Parser parser;
  return parser;
}

struct ParsedFile {
  explicit ParsedFile(std::string text, Parser &parser = getSharedParser(),
                      const ParseSettings &settings = {})
      : file(std::move(text)) {
    auto add = [&](const Finding &finding, Offset start) {
      findings.push_back(llvm::formatv(
          "{0}: {1}", file.getText().getLine(start + finding.range.begin) + 1,
          finding.message));
    };
    for (const Unit &unit : file.getUnits()) {
      ParseResult result = parser.parse(file, unit, settings);
      for (const Finding &finding : result.findings)
        add(finding, unit.range.begin);
      for (const UnknownDialect &dialect : result.unknownDialects)
        unknownDialects.push_back(dialect.name);
      if (unit.kind == UnitKind::Ops && result.unit &&
          result.unit->isVerified())
        verified.push_back(result.unit);
    }
    for (const Finding &finding : file.getFindings())
      add(finding, 0);
  }

  /// The first op of that name in the last verified unit.
  mlir::Operation *findOp(llvm::StringRef name) const {
    mlir::Operation *found = nullptr;
    getLast().getRoot()->walk<mlir::WalkOrder::PreOrder>(
        [&](mlir::Operation *op) {
          if (!found && op->getName().getStringRef() == name)
            found = op;
        });
    return found;
  }

  const ParsedUnit &getLast() const {
    return *verified.at(verified.size() - 1);
  }

  std::string spell(std::optional<TextRange> range) const {
    return range ? range->slice(getLast().getText()).str() : "nothing";
  }

  SourceFile file;
  /// As `line: message`.
  std::vector<std::string> findings;
  std::vector<std::string> unknownDialects;
  std::vector<std::shared_ptr<const ParsedUnit>> verified;
};

} // namespace memlint

#endif // MEMLINT_TEST_UNIT_SOURCE_PARSEDFILE_H
