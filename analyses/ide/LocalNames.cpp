#include "analyses/ide/LocalNames.h"

#include "analyses/syntax/Bindings.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

using llvm::StringRef;

namespace memlint::ide {
namespace {

/// Each name in the tree, bound to itself. Those that only a grammar could tell
/// from a use are no definitions yet.
std::vector<Mention> listNames(const syntax::Tree &tree) {
  std::vector<Mention> mentions;
  auto add = [&](TextRange name, bool isDefinition) {
    if (name.size() > 1)
      mentions.push_back({name, name.begin, isDefinition});
  };
  auto addHeaders = [&](const syntax::Region &region) {
    for (const syntax::Block &block : region.blocks) {
      add(block.label, true);
      for (TextRange argument : block.arguments)
        add(argument, true);
    }
  };
  addHeaders(tree.getBody());
  tree.walk([&](const syntax::Statement &statement, const syntax::Statement *) {
    for (const syntax::Result &result : statement.results)
      add(result.name, true);
    for (TextRange name :
         llvm::concat<const TextRange>(statement.values, statement.successors))
      add(name, false);
    llvm::for_each(statement.regions, addHeaders);
  });
  llvm::sort(mentions, [](const Mention &lhs, const Mention &rhs) {
    return lhs.range < rhs.range;
  });
  return mentions;
}

std::vector<Mention> resolveByLayout(StringRef text) {
  syntax::Tree tree(text);
  syntax::Bindings bindings =
      resolveNames(tree, [](const syntax::Statement &) { return false; });
  std::vector<Mention> mentions = listNames(tree);
  llvm::StringMap<Offset> undefined;
  for (Mention &mention : mentions) {
    std::optional<Offset> definition = bindings.lookup(mention.range);
    mention.isDefinition = definition == mention.range.begin;
    mention.binding =
        definition
            ? *definition
            : undefined.try_emplace(mention.range.slice(text), mention.binding)
                  .first->second;
  }
  return mentions;
}

/// What the IR says, by the offset of each mention.
llvm::DenseMap<Offset, Mention> getRecorded(const ParsedUnit &parsed) {
  StringRef text = parsed.getText();
  llvm::DenseMap<Offset, Mention> recorded;
  auto define = [&](std::optional<TextRange> name) {
    if (name)
      recorded[name->begin] = {*name, name->begin, true};
  };
  parsed.getRoot()->walk([&](mlir::Block *block) {
    define(parsed.getLabelRange(block));
    for (mlir::Value argument : block->getArguments())
      define(parsed.getDefinitionRange(argument));
  });

  llvm::StringMap<Offset> undefined;
  parsed.getRoot()->walk([&](mlir::Operation *op) {
    for (mlir::Value result : op->getResults())
      define(parsed.getDefinitionRange(result));
    const syntax::Statement *statement = parsed.getStatement(op);
    if (!statement)
      return;
    llvm::SmallDenseMap<StringRef, Offset, 8> meanings;
    auto mean = [&](std::optional<TextRange> name) {
      if (name)
        meanings.try_emplace(name->slice(text), name->begin);
    };
    for (mlir::Value operand : op->getOperands())
      mean(parsed.getDefinitionRange(operand));
    for (mlir::Block *successor : op->getSuccessors())
      mean(parsed.getLabelRange(successor));
    for (TextRange use : llvm::concat<const TextRange>(statement->values,
                                                       statement->successors)) {
      if (auto found = meanings.find(use.slice(text)); found != meanings.end())
        recorded.try_emplace(use.begin, Mention{use, found->second});
      else if (parsed.isOpaque(op) && !recorded.contains(use.begin))
        recorded[use.begin] = {
            use,
            undefined.try_emplace(use.slice(text), use.begin).first->second};
    }
  });
  return recorded;
}

} // namespace

std::vector<Mention> findMentions(StringRef text, const ParsedUnit *parsed) {
  if (!parsed)
    return resolveByLayout(text);

  // The IR lacks some, such as the arguments of a declaration. They go with the
  // mention before them.
  llvm::DenseMap<Offset, Mention> recorded = getRecorded(*parsed);
  llvm::StringMap<unsigned> latest;
  std::vector<Mention> mentions = listNames(parsed->getTree());
  for (Mention &mention : mentions) {
    TextRange range = mention.range;
    auto [entry, isFirst] = latest.try_emplace(range.slice(text), range.begin);
    mention = {range, entry->second, isFirst};
    if (auto found = recorded.find(range.begin); found != recorded.end()) {
      mention.binding = entry->second = found->second.binding;
      mention.isDefinition = found->second.isDefinition;
    }
  }
  return mentions;
}

} // namespace memlint::ide
