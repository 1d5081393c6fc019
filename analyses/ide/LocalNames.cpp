#include "analyses/ide/LocalNames.h"

#include "analyses/syntax/Bindings.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

using llvm::StringRef;
using mlir::AsmParserState;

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

/// What MLIR's parser recorded, by the offset of each mention.
llvm::DenseMap<Offset, Mention> getRecorded(const ParsedUnit &parsed) {
  llvm::DenseMap<Offset, Mention> recorded;
  auto add = [&](const AsmParserState::SMDefinition &definition) {
    std::optional<TextRange> name = parsed.getRange(definition.loc);
    if (!name)
      return;
    recorded[name->begin] = {*name, name->begin, true};
    for (llvm::SMRange use : definition.uses)
      if (std::optional<TextRange> range = parsed.getRange(use))
        recorded.try_emplace(range->begin, Mention{*range, name->begin});
  };
  for (const auto &op : parsed.getAsmState().getOpDefs())
    for (const auto &group : op.resultGroups)
      add(group.definition);
  for (const auto &block : parsed.getAsmState().getBlockDefs()) {
    add(block.definition);
    llvm::for_each(block.arguments, add);
  }

  // What is left in an opaque op is undefined.
  llvm::StringMap<Offset> undefined;
  for (const auto &op : parsed.getAsmState().getOpDefs())
    if (const syntax::Statement *statement =
            parsed.isOpaque(op.op) ? parsed.getStatement(op.op) : nullptr)
      for (TextRange name : statement->values)
        if (!recorded.contains(name.begin))
          recorded[name.begin] = {
              name,
              undefined.try_emplace(name.slice(parsed.getText()), name.begin)
                  .first->second};
  return recorded;
}

} // namespace

std::vector<Mention> findMentions(StringRef text, const ParsedUnit *parsed) {
  if (!parsed)
    return resolveByLayout(text);

  // The parser leaves some out, such as the second `%i` in `%m[%i + %i]` and
  // the arguments of a declaration. They go with the mention before them.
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
