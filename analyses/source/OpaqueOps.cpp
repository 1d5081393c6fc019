#include "analyses/source/OpaqueOps.h"

#include "analyses/source/Lexer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

namespace memlint {

using enum TokenKind;

namespace {

/// MLIR would allocate this many results before it saw anything wrong.
constexpr unsigned maxGroupSize = 1 << 16;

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

class OpaqueReader {
public:
  OpaqueReader(llvm::StringRef text,
               llvm::function_ref<bool(llvm::StringRef)> isKnown,
               const llvm::DenseSet<Offset> &forced)
      : text(text), lexer(text), isKnown(isKnown), forced(forced) {}

  OpaqueText run() {
    advance();
    while (!token.is(End)) {
      readRegionBody({}, nullptr);
      advance();
    }
    return std::move(result);
  }

private:
  /// A name that the text before a region may be defining for it.
  struct Candidate {
    Token name;
    unsigned mention = 0;
    /// It reads as a definition even if the name is in scope.
    bool isBinding = false;
    std::optional<TextRange> type;
  };

  struct OpState {
    Token name;
    unsigned indent = 0;
    bool isOpaque = false;
    bool isFunction = false;
    /// The dialect of the ops in its regions that name none.
    llvm::StringRef dialect;
    OpaqueOp op;
    BracketStack brackets;
    TrailingTypes types;
    std::vector<Candidate> candidates;
    std::vector<unsigned> mentions;
    std::optional<Offset> endBeforeLoc;
  };

  struct Binding {
    Offset offset = 0;
    /// How many opaque regions are around it.
    unsigned opaqueDepth = 0;
  };

  struct RegionState {
    std::vector<llvm::StringRef> names;
    /// Mentions of names that may yet be defined.
    std::vector<unsigned> unresolved;
  };

  void advance() { previous = std::exchange(token, lexer.next()); }
  void readRegionBody(llvm::ArrayRef<Token> arguments, const OpState *parent);
  void readLabel();
  void readOp(const OpState *parent);
  void readResults(OpaqueOp &op);
  void classify(OpState &state, const OpState *parent);
  bool endsOp(const OpState &state, const OpState *parent) const;
  bool opensRegion() const;
  void readRegion(OpState &state);
  void readValue(OpState &state);
  void readSymbol(OpState &state);
  std::optional<TextRange> findArgumentType() const;
  void finish(OpState &state);
  void define(const Token &name);
  void define(TextRange name) { define(Lexer(text, name.begin).next()); }
  const Binding *lookup(llvm::StringRef name) const;

  llvm::StringRef text;
  Lexer lexer;
  Token token;
  Token previous;
  llvm::function_ref<bool(llvm::StringRef)> isKnown;
  const llvm::DenseSet<Offset> &forced;
  llvm::DenseMap<llvm::StringRef, llvm::SmallVector<Binding, 1>> bindings;
  std::vector<RegionState> regions;
  unsigned opaqueDepth = 0;
  OpaqueText result;
};

const OpaqueReader::Binding *OpaqueReader::lookup(llvm::StringRef name) const {
  auto found = bindings.find(name);
  return found == bindings.end() || found->second.empty()
             ? nullptr
             : &found->second.back();
}

void OpaqueReader::define(const Token &name) {
  const Binding *outer = lookup(name.text);
  if (outer && outer->opaqueDepth < opaqueDepth)
    result.shadows[name.begin] = name.range();
  bindings[name.text].push_back({name.begin, opaqueDepth});
  regions.back().names.push_back(name.text);
}

/// Stops at the closing brace.
void OpaqueReader::readRegionBody(llvm::ArrayRef<Token> arguments,
                                  const OpState *parent) {
  regions.emplace_back();
  for (const Token &argument : arguments)
    define(argument);
  while (!token.is(End, RightBrace)) {
    if (token.is(Label))
      readLabel();
    else
      readOp(parent);
  }

  RegionState region = std::move(regions.back());
  regions.pop_back();
  for (unsigned index : region.unresolved) {
    ValueMention &mention = result.mentions[index];
    if (const Binding *binding = lookup(mention.range.slice(text)))
      mention.definition = binding->offset;
    else if (!regions.empty())
      regions.back().unresolved.push_back(index);
  }
  for (llvm::StringRef name : region.names)
    bindings[name].pop_back();
}

void OpaqueReader::readLabel() {
  advance();
  BracketStack brackets;
  while ((token.is(LeftParen) || !brackets.empty()) && !token.is(End) &&
         brackets.add(token.kind)) {
    if (token.is(Value))
      define(token);
    advance();
  }
  if (token.is(Colon))
    advance();
}

void OpaqueReader::readResults(OpaqueOp &op) {
  if (!token.is(Value))
    return;
  while (token.is(Value)) {
    OpaqueOp::Value &value = op.results.emplace_back();
    value.name = token.range();
    advance();
    if (token.is(Colon) && lexer.peek().is(Number)) {
      advance();
      if (token.text.getAsInteger(10, value.count) ||
          value.count > maxGroupSize)
        value.count = 1;
      advance();
    }
    if (!token.is(Comma))
      break;
    advance();
  }
  if (token.is(Equal))
    advance();
}

void OpaqueReader::classify(OpState &state, const OpState *parent) {
  llvm::StringRef name = state.name.getName();
  state.dialect = getDialectName(name);
  if (state.name.is(Word) && name != "module") {
    if (!state.dialect.empty()) {
      state.isOpaque = !isKnown(state.dialect);
    } else if (parent && parent->isOpaque) {
      state.isOpaque = true;
      state.dialect = parent->dialect;
      state.op.namePrefix = (state.dialect + ".").str();
    }
  }
  if (!state.isOpaque && state.name.is(Word, String) &&
      forced.contains(state.name.begin)) {
    state.isOpaque = true;
    state.dialect = syntheticDialect;
    state.op.namePrefix = (syntheticDialect + ".").str();
  }
  state.isFunction = name.ends_with(".func");
}

void OpaqueReader::readOp(const OpState *parent) {
  OpState state;
  state.indent = token.startsLine || !parent ? token.indent : parent->indent;
  readResults(state.op);
  if (token.is(End, RightBrace))
    return;
  state.name = token;
  classify(state, parent);
  state.brackets.add(token.kind);
  advance();

  while (!endsOp(state, parent)) {
    if (state.brackets.empty())
      state.endBeforeLoc = token.isWord("loc") ? std::optional(previous.end())
                           : previous.isWord("loc") ? state.endBeforeLoc
                                                    : std::nullopt;
    if (token.is(LeftBrace) && opensRegion()) {
      readRegion(state);
      continue;
    }
    state.types.add(token, state.brackets.size());
    state.brackets.add(token.kind);
    if (token.is(Value))
      readValue(state);
    else if (token.is(Symbol))
      readSymbol(state);
    else if (token.is(Label) && state.op.regions.empty())
      state.op.successors.push_back(token.range());
    advance();
  }
  finish(state);
}

bool OpaqueReader::endsOp(const OpState &state, const OpState *parent) const {
  if (token.is(End) || (token.is(RightBrace) && !state.brackets.countBraces()))
    return true;
  if (needsContinuation(previous))
    return false;
  // Unknown syntax need not balance its angle and square brackets.
  if (!state.brackets.empty())
    return !state.brackets.countParens() && !state.brackets.countBraces() &&
           token.startsLine && token.is(Value) && startsOp(token, lexer) &&
           token.indent <= state.indent;
  bool followsName = previous.begin == state.name.begin && !token.startsLine;
  if (token.is(Label)) {
    // `^bb:` and `^bb(%a: type):` define a block. Other forms branch to one.
    Lexer ahead = lexer;
    BracketStack brackets;
    Token next = ahead.next();
    for (; (next.is(LeftParen) || !brackets.empty()) && !next.is(End, Label);
         next = ahead.next())
      brackets.add(next.kind);
    return next.is(Colon) && !followsName;
  }
  if (token.is(String) && followsName)
    return false;
  if (token.is(MetadataBegin) || startsOp(token, lexer))
    return true;
  if (!parent && startsAliasDefinition(token, lexer))
    return true;
  if (!token.is(Word) || token.text.contains('.'))
    return false;
  // An op that leaves out its dialect looks like a keyword, but for its place.
  if (token.text == "return" ||
      (token.text == "call" && lexer.peek().is(Symbol)))
    return !followsName;
  return token.startsLine && token.indent <= state.indent &&
         !previous.is(RightBrace) && state.op.regions.empty() && parent &&
         lexer.peek().is(Value, RightBrace, Symbol) &&
         (parent->isOpaque || state.isOpaque);
}

bool OpaqueReader::opensRegion() const {
  Lexer ahead = lexer;
  Token first = ahead.next();
  if (first.is(Label) || forced.contains(first.begin) || first.isWord("return"))
    return true;
  if (previous.isWord("attributes") || opensDictionary(lexer))
    return false;
  if (first.is(Word) && !first.text.contains('.'))
    return first.text == "module" ||
           ahead.peek().is(Value, RightBrace, Symbol) ||
           (first.startsLine && !ahead.peek().is(Colon, LeftParen, Less));
  first.startsLine = true;
  return startsOp(first, ahead);
}

void OpaqueReader::readRegion(OpState &state) {
  OpaqueOp::Region region;
  region.range.begin = token.begin;
  advance();

  std::vector<Token> arguments;
  llvm::SmallDenseSet<llvm::StringRef> seen;
  for (const Candidate &candidate : std::exchange(state.candidates, {})) {
    bool isInScope = lookup(candidate.name.text);
    if (token.is(Label) || (isInScope && !candidate.isBinding) ||
        !seen.insert(candidate.name.text).second)
      continue;
    arguments.push_back(candidate.name);
    OpaqueOp::Value &value = region.arguments.emplace_back();
    value.name = candidate.name.range();
    if (candidate.type)
      value.types.push_back(*candidate.type);
    // `%a = ...` might also assign to the outer value, which stays an operand.
    if (!isInScope || state.isFunction || !state.isOpaque)
      result.mentions[candidate.mention].range = {};
    if (state.isOpaque)
      result.opaqueDefinitions.insert(candidate.name.begin);
  }

  // As in a `while`, later regions may share the names of the first.
  if (state.isOpaque && !token.is(Label) && !state.op.regions.empty())
    for (const OpaqueOp::Value &value : state.op.regions.back().arguments)
      if (Token name = Lexer(text, value.name.begin).next();
          !lookup(name.text) && seen.insert(name.text).second) {
        arguments.push_back(name);
        region.arguments.push_back(value);
      }

  opaqueDepth += state.isOpaque;
  readRegionBody(arguments, &state);
  opaqueDepth -= state.isOpaque;
  region.range.end = token.end();
  if (token.is(RightBrace))
    advance();
  state.op.regions.push_back(std::move(region));
}

void OpaqueReader::readValue(OpState &state) {
  ValueMention mention{token.range()};
  Token next = lexer.peek();
  bool hasNumber = next.is(Attribute) && next.begin == token.end() &&
                   !next.getName().getAsInteger(10, mention.number);
  if (const Binding *binding = lookup(token.text))
    mention.definition = binding->offset;
  unsigned index = result.mentions.size();
  result.mentions.push_back(mention);
  state.mentions.push_back(index);
  if (!hasNumber)
    state.candidates.push_back(
        {token, index,
         next.is(Equal) ||
             (next.is(Colon) && (state.isFunction ||
                                 (state.isOpaque && next.begin == token.end() &&
                                  previous.is(LeftParen, Comma)))),
         state.isOpaque && next.is(Colon) ? findArgumentType() : std::nullopt});
}

/// For `%name: type`.
std::optional<TextRange> OpaqueReader::findArgumentType() const {
  Lexer ahead = lexer;
  ahead.next();
  Token first = ahead.next();
  if (!first.is(Word, Type))
    return std::nullopt;
  TextRange range = first.range();
  BracketStack brackets;
  for (Token next = ahead.next();
       (next.is(Less) || !brackets.empty()) && !next.is(End, Value);
       next = ahead.next()) {
    brackets.add(next.kind);
    range.end = next.end();
  }
  return range;
}

void OpaqueReader::readSymbol(OpState &state) {
  OpaqueOp &op = state.op;
  if (op.results.empty() && op.usedSymbols.empty() && !op.definedSymbol &&
      state.brackets.empty() && state.mentions.empty() &&
      !namesCall(state.name.text)) {
    op.definedSymbol = token.range();
    state.isFunction |= lexer.peek().is(LeftParen);
  } else if (!op.usedSymbols.empty() &&
             text.slice(op.usedSymbols.back().end, token.begin) == "::") {
    op.usedSymbols.back().end = token.end();
  } else {
    op.usedSymbols.push_back(token.range());
  }
}

void OpaqueReader::finish(OpState &state) {
  OpaqueOp &op = state.op;
  if (state.name.is(Word, String))
    result.opRanges.push_back({state.name.begin, previous.end()});
  for (unsigned index : state.mentions) {
    const ValueMention &mention = result.mentions[index];
    if (mention.range.size() == 0)
      continue;
    if (!mention.definition)
      regions.back().unresolved.push_back(index);
    (state.isOpaque ? op.operands : result.typedMentions).push_back(index);
  }
  for (const OpaqueOp::Value &value : op.results)
    define(value.name);
  if (!state.isOpaque)
    return;

  op.name = state.name.range();
  op.end = state.endBeforeLoc.value_or(previous.end());
  if (op.definedSymbol && op.regions.empty() &&
      !namesDefinition(state.name.getName()))
    op.usedSymbols.push_back(*std::exchange(op.definedSymbol, std::nullopt));

  size_t count = 0;
  for (const OpaqueOp::Value &value : op.results) {
    result.opaqueDefinitions.insert(value.name.begin);
    count += value.count;
  }
  llvm::ArrayRef<TextRange> types = state.types.get();
  if (types.size() >= count) {
    types = types.take_back(count);
    for (OpaqueOp::Value &value : op.results) {
      llvm::append_range(value.types, types.take_front(value.count));
      types = types.drop_front(value.count);
    }
  }
  result.ops.push_back(std::move(op));
}

} // namespace

bool OpaqueText::needsProbe() const {
  return llvm::any_of(typedMentions, [&](unsigned index) {
    const std::optional<Offset> &definition = mentions[index].definition;
    return definition && opaqueDefinitions.contains(*definition);
  });
}

OpaqueText findOpaqueOps(llvm::StringRef text,
                         llvm::function_ref<bool(llvm::StringRef)> isKnown,
                         const llvm::DenseSet<Offset> &forced) {
  return OpaqueReader(text, isKnown, forced).run();
}

std::optional<Offset> findOpAround(llvm::StringRef text, Offset offset) {
  auto isKnown = [](llvm::StringRef) { return true; };
  for (TextRange range : findOpaqueOps(text, isKnown, {}).opRanges)
    if (range.touches({offset, offset}))
      return range.begin;
  return std::nullopt;
}

} // namespace memlint
