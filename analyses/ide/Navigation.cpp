#include "analyses/ide/Navigation.h"

#include "analyses/engine/Document.h"
#include "analyses/ide/GlobalNames.h"
#include "analyses/placing/UnitAnalysis.h"
#include "analyses/symbolic/BufferFacts.h"
#include "llvm/ADT/DenseSet.h"

namespace memlint::ide {

using Bindings = llvm::DenseSet<unsigned>;

/// The bindings whose definitions are those of the values.
static Bindings getBindings(const Cursor &cursor, const ParsedUnit &parsed,
                            mlir::ValueRange values) {
  llvm::DenseSet<Offset> definitions;
  for (mlir::Value value : values)
    if (std::optional<TextRange> name = parsed.getDefinitionRange(value))
      definitions.insert(name->begin);
  Bindings bindings;
  for (const Mention &mention : cursor.mentions)
    if (definitions.contains(mention.range.begin))
      bindings.insert(mention.binding);
  return bindings;
}

/// Every name that may stand for a buffer that the cursor's value may name.
static Bindings findAliases(Document &document, Cursor cursor) {
  if (llvm::none_of(cursor.getValues(), [](mlir::Value value) {
        return isBufferType(value.getType());
      }))
    return {};
  auto analysis = document.getAnalysis(*cursor.unit);
  if (!analysis)
    return {};
  cursor.useIrOf(analysis);
  const AliasGraph &graph = analysis->getFacts().aliases;
  llvm::SmallVector<mlir::Value> origins;
  for (mlir::Value value : cursor.getValues())
    for (const Buffer *buffer : graph.getOrigins(value))
      origins.push_back(buffer->value);
  llvm::SmallVector<mlir::Value> aliases = graph.getAliases(origins);
  llvm::erase_if(aliases, [](mlir::Value alias) {
    return !isBufferType(alias.getType());
  });
  return getBindings(cursor, analysis->getUnit(), aliases);
}

std::optional<TextRange> findDefinition(Document &document, Offset position) {
  std::optional<Cursor> cursor = findCursor(document, position);
  if (!cursor)
    return std::nullopt;
  if (const Mention *definition = cursor->findLocalDefinition())
    return cursor->toFile(definition->range);
  if (auto target = findGlobalTarget(document, *cursor))
    return target->anchor;
  return std::nullopt;
}

std::optional<Origin> findOrigin(Document &document, Offset position) {
  std::optional<Cursor> cursor = findCursor(document, position);
  if (cursor && cursor->global && cursor->global->isSymbol)
    if (auto target = findGlobalTarget(document, *cursor))
      cursor = findCursor(document, target->anchor.begin);
  if (!cursor)
    return std::nullopt;
  llvm::SmallVector<mlir::Value> values = cursor->getValues();
  mlir::Operation *op = values.empty() ? cursor->op : values[0].getDefiningOp();
  return op ? cursor->parsed->getOrigin(op) : std::nullopt;
}

std::vector<TextRange> findReferences(Document &document, Offset position,
                                      bool includeDefinition) {
  std::optional<Cursor> cursor = findCursor(document, position);
  if (!cursor)
    return {};
  std::vector<TextRange> definitions, uses;
  if (auto target = findGlobalTarget(document, *cursor)) {
    definitions = {target->nameRange};
    uses = findGlobalMentions(document.getSource(), *cursor, *target);
    llvm::erase(uses, target->nameRange);
  }
  // An op's name stands for its results.
  Bindings bindings;
  if (cursor->op)
    bindings = getBindings(*cursor, *cursor->parsed, cursor->op->getResults());
  if (const std::optional<Mention> &local = cursor->local)
    bindings.insert(local->binding);
  for (const Mention &mention : cursor->mentions)
    if (bindings.contains(mention.binding))
      (mention.isDefinition ? definitions : uses)
          .push_back(cursor->toFile(mention.range));
  if (includeDefinition)
    uses.insert(uses.begin(), definitions.begin(), definitions.end());
  return uses;
}

std::vector<Highlight> findHighlights(Document &document, Offset position) {
  std::optional<Cursor> cursor = findCursor(document, position);
  if (!cursor)
    return {};
  auto getKind = [](bool isDefinition) {
    return isDefinition ? Highlight::Kind::Write : Highlight::Kind::Read;
  };
  std::vector<Highlight> highlights;
  if (auto target = findGlobalTarget(document, *cursor))
    for (TextRange range :
         findGlobalMentions(document.getSource(), *cursor, *target))
      highlights.push_back({range, getKind(range == target->nameRange)});
  const std::optional<Mention> &local = cursor->local;
  if (!local)
    return highlights;
  Bindings aliases = findAliases(document, *cursor);
  for (const Mention &mention : cursor->mentions) {
    TextRange range = cursor->toFile(mention.range);
    if (mention.binding == local->binding)
      highlights.push_back({range, getKind(mention.isDefinition)});
    else if (aliases.contains(mention.binding))
      highlights.push_back({range, Highlight::Kind::Text});
  }
  return highlights;
}

} // namespace memlint::ide
