#include "analyses/common/SyntheticDialect.h"
#include "analyses/parse/ParserImpl.h"

using namespace mlir;

namespace memlint {

std::vector<UnknownDialect> findUnknownDialects(const ParsedUnit::Impl &unit,
                                                const Contexts &contexts) {
  std::vector<std::pair<TextRange, StringRef>> unregistered;
  for (const auto &[op, name] : unit.names.ops)
    if (!op->isRegistered())
      unregistered.emplace_back(name.range, op->getName().getStringRef());
  llvm::sort(unregistered);

  std::vector<UnknownDialect> found;
  for (auto [range, name] : unregistered) {
    StringRef dialect = name.split('.').first;
    if (dialect == syntheticDialect)
      name.consume_front((syntheticDialect + "." + hiddenPrefix).str());
    auto isListed = [&](ArrayRef<UnknownDialect> list, StringRef wanted) {
      return llvm::any_of(list, [&](const UnknownDialect &each) {
        return each.name == wanted;
      });
    };
    if (StringRef prefix = name.rsplit('.').first;
        prefix.contains('.') && isListed(unit.unknownDialects, prefix))
      dialect = prefix;
    if (dialect != syntheticDialect && !contexts.isKnown(dialect) &&
        !isListed(found, dialect))
      found.push_back({dialect.str(), range});
  }
  return found;
}

} // namespace memlint
