#include "analyses/ide/Draft.h"

namespace memlint::ide {

Draft::Draft(const SourceFile &original, TextRange word,
             llvm::StringRef standIn)
    : file(original.withEdit({word, standIn.str()})),
      unit(file.findUnit(word.begin + standIn.size())),
      text(unit ? file.getUnitText(*unit) : SharedText()), tree(text.text),
      offset(unit ? word.begin - std::min(word.begin, unit->range.begin) : 0) {
  auto holdsWord = [&](const auto &node) {
    return node.range.begin <= offset && offset < node.range.end;
  };
  for (const syntax::Region *region = &tree.getBody(); region;) {
    Level &level = levels.emplace_back(Level{region});
    for (const syntax::Block &block : std::exchange(region, nullptr)->blocks)
      if (auto found = llvm::find_if(block.statements, holdsWord);
          found != block.statements.end())
        level.statement = &*found;
    if (level.statement)
      for (const syntax::Region &inner : level.statement->regions)
        if (holdsWord(inner))
          region = &inner;
  }
}

llvm::StringRef Draft::getOpName() const {
  return getStatement() ? tree.getName(*getStatement()).getName() : "";
}

} // namespace memlint::ide
