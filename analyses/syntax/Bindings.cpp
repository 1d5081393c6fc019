#include "analyses/syntax/Bindings.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace memlint::syntax {

using enum TokenKind;

namespace {

class Resolver {
public:
  Resolver(const Tree &tree,
           llvm::function_ref<bool(const Statement &)> isUnknown)
      : tree(tree), text(tree.getText()), isUnknown(isUnknown) {}

  Bindings run() {
    resolveRegion(tree.getBody(), {});
    return std::move(result);
  }

private:
  struct Definition {
    Offset offset = 0;
    /// How many regions of unknown syntax are around it.
    unsigned unknownDepth = 0;
  };

  struct Scope {
    std::vector<llvm::StringRef> names;
    /// Uses of names that may yet be defined.
    std::vector<TextRange> unresolved;
  };

  void resolveRegion(const Region &region, llvm::ArrayRef<TextRange> arguments);
  void resolveLabels(const Region &region);
  void resolveStatement(const Statement &statement);
  llvm::SmallVector<TextRange> findArguments(const Statement &statement,
                                             llvm::ArrayRef<TextRange> names);
  bool isFunction(const Statement &statement) const;
  void define(TextRange name);
  void use(TextRange name);
  const Definition *lookup(TextRange name) const;

  const Tree &tree;
  llvm::StringRef text;
  llvm::function_ref<bool(const Statement &)> isUnknown;
  llvm::DenseMap<llvm::StringRef, llvm::SmallVector<Definition, 1>> visible;
  std::vector<Scope> scopes;
  unsigned unknownDepth = 0;
  Bindings result;
};

const Resolver::Definition *Resolver::lookup(TextRange name) const {
  auto found = visible.find(name.slice(text));
  return found == visible.end() || found->second.empty()
             ? nullptr
             : &found->second.back();
}

void Resolver::define(TextRange name) {
  if (const Definition *outer = lookup(name))
    result.shadows.push_back({name, outer->unknownDepth < unknownDepth});
  visible[name.slice(text)].push_back({name.begin, unknownDepth});
  scopes.back().names.push_back(name.slice(text));
  result.definitions.try_emplace(name.begin, name.begin);
}

void Resolver::use(TextRange name) {
  if (const Definition *definition = lookup(name))
    result.definitions.try_emplace(name.begin, definition->offset);
  else if (!scopes.empty() && !result.definitions.contains(name.begin))
    scopes.back().unresolved.push_back(name);
}

void Resolver::resolveLabels(const Region &region) {
  llvm::SmallDenseMap<llvm::StringRef, Offset> labels;
  for (const Block &block : region.blocks)
    if (TextRange label = block.label; label.size() != 0) {
      labels.try_emplace(label.slice(text), label.begin);
      result.definitions[label.begin] = label.begin;
    }
  for (const Block &block : region.blocks)
    for (const Statement &statement : block.statements)
      for (TextRange successor : statement.successors)
        if (auto found = labels.find(successor.slice(text));
            found != labels.end())
          result.definitions[successor.begin] = found->second;
}

void Resolver::resolveRegion(const Region &region,
                             llvm::ArrayRef<TextRange> arguments) {
  resolveLabels(region);
  scopes.emplace_back();
  for (TextRange argument : arguments)
    define(argument);
  for (const Block &block : region.blocks) {
    for (TextRange argument : block.arguments)
      define(argument);
    for (const Statement &statement : block.statements)
      resolveStatement(statement);
  }

  Scope scope = std::move(scopes.back());
  scopes.pop_back();
  for (TextRange name : scope.unresolved)
    use(name);
  for (llvm::StringRef name : scope.names)
    visible[name].pop_back();
}

/// `name.func`, or `name keyword @symbol(`.
bool Resolver::isFunction(const Statement &statement) const {
  llvm::StringRef name = tree.getName(statement).getName();
  if (name.ends_with(".func"))
    return true;
  Lexer lexer(text, statement.name.end);
  Token token = lexer.next();
  while (token.is(Word, String))
    token = lexer.next();
  return statement.results.empty() && !namesCall(name) && token.is(Symbol) &&
         lexer.next().is(LeftParen);
}

/// Picks the arguments among the names before a region, and notes the uses.
llvm::SmallVector<TextRange>
Resolver::findArguments(const Statement &statement,
                        llvm::ArrayRef<TextRange> names) {
  bool unknown = isUnknown(statement);
  llvm::SmallVector<TextRange> arguments;
  llvm::SmallDenseSet<llvm::StringRef> seen;
  bool function = !names.empty() && isFunction(statement);
  for (TextRange name : names) {
    Token next = Lexer(text, name.end).next();
    llvm::StringRef before = text.take_front(name.begin).rtrim();
    bool isTight = next.begin == name.end;
    bool isParameter =
        next.is(Colon) &&
        (function || (unknown && isTight &&
                      (before.ends_with("(") || before.ends_with(","))));
    bool isInScope = lookup(name);
    bool isArgument = (!isInScope || next.is(Equal) || isParameter) &&
                      !(next.is(Attribute) && isTight) &&
                      seen.insert(name.slice(text)).second;
    if (isArgument)
      arguments.push_back(name);
    if (!isArgument || (isInScope && unknown && !function))
      use(name);
  }
  return arguments;
}

void Resolver::resolveStatement(const Statement &statement) {
  llvm::ArrayRef<TextRange> names = statement.values;
  llvm::SmallVector<TextRange> earlier;
  for (const Region &region : statement.regions) {
    if (region.blocks.empty() && &region != &statement.regions.back())
      continue;
    bool unknown = isUnknown(statement);
    if (region.blocks.empty() && unknown)
      break;
    llvm::SmallVector<TextRange> arguments;
    if (region.blocks.empty() || region.blocks.front().label.size() == 0) {
      auto before = names.take_while(
          [&](TextRange name) { return name.begin < region.range.begin; });
      names = names.drop_front(before.size());
      arguments = findArguments(statement, before);
      // As in a `while`, later regions may share the names of the first.
      for (TextRange name : earlier)
        if (unknown && !lookup(name) &&
            llvm::none_of(arguments, [&](TextRange other) {
              return other.slice(text) == name.slice(text);
            }))
          arguments.push_back(name);
    }
    unknownDepth += unknown;
    resolveRegion(region, arguments);
    unknownDepth -= unknown;
    if (!arguments.empty())
      result.arguments[&region] = arguments;
    earlier = std::move(arguments);
  }
  for (TextRange name : names)
    use(name);
  for (const Result &value : statement.results)
    define(value.name);
}

} // namespace

Bindings resolveNames(const Tree &tree,
                      llvm::function_ref<bool(const Statement &)> isUnknown) {
  return Resolver(tree, isUnknown).run();
}

} // namespace memlint::syntax
