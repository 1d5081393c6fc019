// Everything that a SourceFile tells, as text, to compare two of them.

#ifndef MEMLINT_TEST_FUZZ_DESCRIBE_H
#define MEMLINT_TEST_FUZZ_DESCRIBE_H

#include "analyses/syntax/SourceFile.h"
#include "test/fuzz/TreePrinter.h"
#include "llvm/Support/raw_ostream.h"

#include <string>

namespace memlint {

inline std::string describe(const SourceFile &file) {
  std::string text;
  llvm::raw_string_ostream out(text);
  auto at = [&](TextRange range) -> llvm::raw_ostream & {
    return out << '\n' << range.begin << '-' << range.end << ' ';
  };
  for (const Section &section : file.getSections())
    at(section.range) << "section " << section.firstUnit << ' '
                      << section.endUnit << ' ' << section.passName << ' '
                      << section.isPartial;
  for (const Unit &unit : file.getUnits()) {
    at(unit.range) << "unit " << static_cast<int>(unit.kind) << ' ' << unit.key
                   << ' ' << unit.scope << ' ' << unit.opName << " @"
                   << unit.symbol;
    out << TreePrinter(syntax::Tree(file.getUnitText(unit).text)).shape;
    for (const NameUse &use : file.getNameUses(unit)) {
      at(use.range) << use.name;
      if (auto definition = use.isSymbol
                                ? file.lookupSymbol(unit.scope, use.name)
                                : file.lookupAlias(unit.section, use.name))
        at(definition->nameRange) << definition->unit->key;
    }
  }
  for (const Comment &comment : file.getComments())
    at(comment.range) << comment.text << comment.standsAlone;
  for (const Finding &finding : file.getFindings())
    at(finding.range) << finding.message;
  return text;
}

} // namespace memlint

#endif // MEMLINT_TEST_FUZZ_DESCRIBE_H
