#include "analyses/parse/OpaqueOps.h"

#include "analyses/syntax/Bindings.h"
#include "analyses/syntax/OpText.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/Twine.h"

using memlint::syntax::OpText;
using memlint::syntax::Statement;

namespace memlint {

using enum TokenKind;

namespace {

/// The list of types that an op's text ends with so far.
class TrailingTypes {
public:
  /// `depth` counts the brackets that are open before the token.
  void add(const Token &token, size_t depth) {
    if (depth == 0 && (token.is(Colon, Arrow) || token.isWord("to") ||
                       token.isWord("into"))) {
      *this = {};
      isOpen = expectsType = true;
    } else if (!isOpen) {
      return;
    } else if (expectsType && token.is(LeftParen) && types.empty()) {
      listDepth = depth + 1;
    } else if (std::exchange(expectsType, false)) {
      types.push_back(token.range());
    } else if (depth > listDepth || token.is(Less)) {
      types.back().end = token.end();
    } else {
      isOpen = expectsType = token.is(Comma);
    }
  }

  llvm::ArrayRef<TextRange> get() const { return types; }

private:
  llvm::SmallVector<TextRange, 2> types;
  size_t listDepth = 0;
  bool isOpen = false;
  bool expectsType = false;
};

void guessResultTypes(const OpText &text, OpaqueOp &op) {
  TrailingTypes trailing;
  for (size_t index = 1; index < text.size(); ++index) {
    if (text.opensBody(index))
      ++index;
    else
      trailing.add(text[index], text.getDepth(index));
  }
  size_t count = 0;
  for (const OpaqueOp::Value &value : op.results)
    count += value.count;
  if (trailing.get().size() < count)
    return;
  llvm::ArrayRef<TextRange> types = trailing.get().take_back(count);
  for (OpaqueOp::Value &value : op.results) {
    llvm::append_range(value.types, types.take_front(value.count));
    types = types.drop_front(value.count);
  }
}

/// For `%name: type`.
void guessArgumentType(const OpText &text, OpaqueOp::Value &argument) {
  size_t name = text.findAt(argument.name.begin);
  if (text[name + 1].is(Colon) && text[name + 2].is(Word, Type))
    argument.types.push_back(
        text.getRange(name + 2, text.skipAngles(name + 2)));
}

void findSymbols(const OpText &text, OpaqueOp &op) {
  llvm::StringRef name = text[0].getName();
  bool mayDefine = op.results.empty() && !namesCall(name) &&
                   (!op.regions.empty() || namesDefinition(name));
  for (size_t index = 1; index < text.size(); ++index) {
    const Token &token = text[index];
    if (token.is(Symbol)) {
      if (mayDefine && text.getDepth(index) == 0)
        op.definedSymbol = token.range();
      else if (!op.usedSymbols.empty() && index > 3 &&
               text[index - 3].end() == op.usedSymbols.back().end &&
               text.getText(index - 2, index) == "::")
        op.usedSymbols.back().end = token.end();
      else if (!token.getName().empty())
        op.usedSymbols.push_back(token.range());
    }
    mayDefine &= !token.is(Symbol, Value);
  }
}

class OpaqueFinder {
public:
  OpaqueFinder(const syntax::Tree &tree,
               llvm::function_ref<bool(llvm::StringRef)> isKnown,
               const llvm::DenseSet<Offset> &forced)
      : tree(tree), isKnown(isKnown), forced(forced) {}

  OpaqueText run();

private:
  void classify(const Statement &statement, const Statement *parent);
  void addOp(const Statement &statement, std::string name);
  void addMentions(const Statement &statement, std::vector<unsigned> &indices);

  const syntax::Tree &tree;
  llvm::function_ref<bool(llvm::StringRef)> isKnown;
  const llvm::DenseSet<Offset> &forced;
  /// The opaque statements, with their names in the generic form.
  llvm::DenseMap<const Statement *, std::string> names;
  syntax::Bindings bindings;
  OpaqueText result;
};

void OpaqueFinder::classify(const Statement &statement,
                            const Statement *parent) {
  Token token = tree.getName(statement);
  llvm::StringRef name = token.getName();
  llvm::StringRef dialect = getDialectName(name);
  if (token.is(Word) && !dialect.empty() && !isKnown(dialect)) {
    names[&statement] = name.str();
  } else if (auto outer = names.find(parent);
             outer != names.end() && token.is(Word) && dialect.empty() &&
             name != "module") {
    std::string full = (getDialectName(outer->second) + "." + name).str();
    names[&statement] = std::move(full);
  } else if (forced.contains(statement.name.begin)) {
    bool isPlain = token.is(Word, String) && !name.empty() &&
                   llvm::all_of(name, [](char c) {
                     return llvm::isAlnum(c) || c == '_' || c == '.';
                   });
    names[&statement] = (syntheticDialect + "." + hiddenPrefix +
                         (isPlain ? name : "unreadable"))
                            .str();
  }
}

void OpaqueFinder::addMentions(const Statement &statement,
                               std::vector<unsigned> &indices) {
  for (TextRange name : statement.values) {
    ValueMention mention{name, 0, bindings.lookup(name)};
    if (mention.definition == name.begin)
      continue;
    if (llvm::StringRef rest = tree.getText().substr(name.end);
        rest.consume_front("#") && rest.consumeInteger(10, mention.number))
      mention.number = 0;
    indices.push_back(result.mentions.size());
    result.mentions.push_back(mention);
  }
}

void OpaqueFinder::addOp(const Statement &statement, std::string name) {
  OpText text(tree, statement);
  OpaqueOp op{statement.name, std::move(name), statement.endBeforeLoc};
  addMentions(statement, op.operands);
  for (const syntax::Result &value : statement.results) {
    op.results.push_back({value.name, value.count});
    result.opaqueDefinitions.insert(value.name.begin);
  }
  for (const syntax::Region &region : statement.regions) {
    if (region.blocks.empty())
      continue;
    op.regions.push_back({region.range});
    for (TextRange argument : bindings.arguments.lookup(&region)) {
      guessArgumentType(text, op.regions.back().arguments.emplace_back(
                                  OpaqueOp::Value{argument}));
      result.opaqueDefinitions.insert(argument.begin);
    }
  }
  // A broken op has had its error, which may have been for one of these.
  bool isForced = forced.contains(statement.name.begin);
  for (TextRange successor : statement.successors)
    if ((!isForced || bindings.lookup(successor)) &&
        (op.regions.empty() || successor.begin < op.regions[0].range.begin))
      op.successors.push_back(successor);
  if (statement.unclosedBracket && !isForced)
    result.unclosedBrackets.push_back(*statement.unclosedBracket);
  findSymbols(text, op);
  guessResultTypes(text, op);
  result.ops.push_back(std::move(op));
}

OpaqueText OpaqueFinder::run() {
  tree.walk([&](const Statement &statement, const Statement *parent) {
    classify(statement, parent);
  });
  if (names.empty())
    return std::move(result);
  bindings = resolveNames(
      tree, [&](const Statement &each) { return names.contains(&each); });
  tree.walk([&](const Statement &statement, const Statement *) {
    if (auto found = names.find(&statement); found != names.end())
      addOp(statement, found->second);
    else
      addMentions(statement, result.typedMentions);
  });
  for (auto [name, mayBeIsolated] : bindings.shadows) {
    const Statement *definer = tree.findPlace(name.begin).statement;
    if (mayBeIsolated || (definer && forced.contains(definer->name.begin)))
      result.shadows[name.begin] = name;
  }
  return std::move(result);
}

} // namespace

bool OpaqueText::needsProbe() const {
  return llvm::any_of(typedMentions, [&](unsigned index) {
    const std::optional<Offset> &definition = mentions[index].definition;
    return definition && opaqueDefinitions.contains(*definition);
  });
}

OpaqueText findOpaqueOps(const syntax::Tree &tree,
                         llvm::function_ref<bool(llvm::StringRef)> isKnown,
                         const llvm::DenseSet<Offset> &forced) {
  return OpaqueFinder(tree, isKnown, forced).run();
}

} // namespace memlint
