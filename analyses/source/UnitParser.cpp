#include "analyses/source/Lexer.h"
#include "analyses/source/ParserImpl.h"
#include "analyses/source/Verification.h"
#include "mlir/IR/Builders.h"

using namespace mlir;

namespace memlint {
namespace {

/// Each round hides more ops that MLIR rejects because of an unknown dialect.
constexpr unsigned maxRounds = 64;

/// Projects add ops to the transform dialect, under prefixes of their own.
bool isTransformExtension(StringRef name, MLIRContext &context) {
  StringRef prefix = name.take_front(name.rfind('.') + 1);
  return prefix.starts_with("transform.") &&
         llvm::none_of(context.getRegisteredOperations(),
                       [&](RegisteredOperationName known) {
                         return known.getStringRef().starts_with(prefix);
                       });
}

/// The outermost ops whose names are in the unit.
void findOwnOps(const ParsedUnit::Impl &unit, Operation *parent,
                SmallVectorImpl<Operation *> &ops) {
  for (Region &region : parent->getRegions())
    for (Operation &op : region.getOps()) {
      std::optional<Offset> name = unit.findName(&op);
      if (name && unit.assembly->text.mapBegin(*name))
        ops.push_back(&op);
      else
        findOwnOps(unit, &op, ops);
    }
}

Operation *wrapInModule(ArrayRef<Operation *> ops) {
  OpBuilder builder(ops.front());
  auto module = ModuleOp::create(builder, ops.front()->getLoc());
  for (Operation *op : ops)
    op->moveBefore(module.getBody(), module.getBody()->end());
  return module;
}

/// Parses one unit, as often as it takes to tell whose fault an error is.
class UnitParser {
public:
  UnitParser(Parser::Impl &parser, const SourceFile &file, const Unit &unit)
      : parser(parser), file(file), layout(file.getLayout()), unit(unit),
        text(file.getUnitText(unit)),
        dependencies(collectDependencies(layout, unit)) {}

  ParseResult run();

private:
  enum class Repair { NotNeeded, Done, Impossible };

  void build();
  Reading read();
  bool handleParseErrors(Reading &reading);
  bool handleParsedOps(Reading &reading);
  bool hideOpAt(const Reading &reading);
  bool skipBrokenOp(const RawError::Message &error);
  bool isAboutUnknownType(const RawError::Message &error) const;
  bool restoreConstants(ArrayRef<RawError> errors);
  Repair repairSurroundings();
  bool surroundingsParse(ArrayRef<SymbolEntry> symbols);
  void keepSoundSymbols(ArrayRef<SymbolEntry> symbols,
                        std::vector<SymbolEntry> &sound);
  Verdict verify(ParsedUnit::Impl &parsed, ArrayRef<Operation *> ops);
  void addUnknownDialect(const UnknownDialect &dialect);
  void findUnknownDialects(const ParsedUnit::Impl &parsed);
  void report(const ParsedUnit::Impl &parsed, Code code,
              ArrayRef<RawError> errors);
  void skip(TextRange range, StringRef reason) {
    result.findings.push_back(
        {Code::NotAnalysed, range, ("not analysed: " + reason).str()});
  }

  Parser::Impl &parser;
  const SourceFile &file;
  const Layout &layout;
  const Unit &unit;
  SharedText text;
  Dependencies dependencies;
  bool hasBareScopes = false;
  bool keepsConstants = false;
  bool areSurroundingsChecked = false;
  std::shared_ptr<const Assembly> assembly;
  std::optional<Survey> survey;
  ReadOptions options;
  /// The unit's large constants that are in `assembly`.
  std::vector<uint64_t> newConstants;
  ParseResult result;
};

void UnitParser::build() {
  newConstants.clear();
  auto elides = [&](const LargeConstant &constant, bool isInUnit) {
    std::lock_guard lock(parser.mutex);
    if (keepsConstants)
      return false;
    if (!isInUnit || parser.acceptedConstants.contains(constant.hash))
      return true;
    newConstants.push_back(constant.hash);
    return false;
  };
  assembly = std::make_shared<const Assembly>(
      assemble(layout, unit, dependencies,
               {.hasBareScopes = hasBareScopes, .elides = elides}));
  survey.emplace(*assembly, parser.contexts);
  options.forced.clear();
  result = {};
}

Reading UnitParser::read() {
  auto stream = [&](const ParsedUnit::Impl &parsed, const RawError &error) {
    ParseObserver *observer = parser.observer;
    std::optional<Offset> offset = error.message.offset;
    if (observer && offset && assembly->unitRange.touches({*offset, *offset}))
      observer->onError(unit.key, placeError(parsed, Code::ParseError, error));
  };
  options.onError = stream;
  Reading reading =
      readAssembly(assembly, text, *survey, parser.contexts, options);
  options.onError = nullptr;
  return reading;
}

/// A known op may reject an unknown type that its real dialect would accept.
bool UnitParser::hideOpAt(const Reading &reading) {
  const RawError::Message &error = reading.errors.front().message;
  StringRef message = error.text;
  StringRef source = assembly->text.getText();
  if (!error.offset)
    return false;
  Offset offset = *error.offset;

  // `{ my.op }` had been taken for a dictionary.
  Token token = Lexer(source, offset).next();
  StringRef dialect = getDialectName(token.text);
  if (token.is(TokenKind::Word) && !dialect.empty() &&
      !parser.contexts.isKnown(dialect))
    return options.forced.insert(offset).second;

  if (message.ends_with("is unknown") &&
      isTransformExtension(token.text, *reading.unit->context)) {
    std::optional<TextRange> range = assembly->text.map(token.range());
    if (range)
      addUnknownDialect({token.text.rsplit('.').first.str(), *range});
    return options.forced.insert(offset).second;
  }

  std::optional<Offset> name =
      isAboutUnknownType(error) ? findOpAround(source, offset) : std::nullopt;
  return name && options.forced.insert(*name).second;
}

bool UnitParser::isAboutUnknownType(const RawError::Message &error) const {
  if (!error.offset || survey->unknownInTypes.empty())
    return false;
  StringRef message = error.text;
  StringRef source = assembly->text.getText();
  Token token = Lexer(source, *error.offset).next();
  bool isAtUnknown = token.is(TokenKind::Attribute, TokenKind::Type) &&
                     survey->mentionsUnknownType(
                         source.substr(token.begin, token.text.size() + 1));
  // An unknown layout passes for a memory space, unless a real one follows, and
  // a `dense` constant takes an unknown element type for a string.
  return message.contains("multiple memory spaces") ||
         message.contains("memory space to be last") ||
         message.starts_with("expected string token") ||
         (isAtUnknown && message.starts_with("custom op")) ||
         (token.mayBeAlias() && message.contains("invalid kind of")) ||
         (survey->mentionsUnknownType(message) &&
          !message.contains("different type"));
}

/// Some ops accept a `dense` constant but not the resource that replaces it.
bool UnitParser::restoreConstants(ArrayRef<RawError> errors) {
  if (!assembly->hasElidedConstants || errors.empty())
    return false;
  StringRef message = errors.front().message.text;
  if (message.starts_with("expected") ||
      (!message.contains("attribute") && !message.contains("dense")))
    return false;
  keepsConstants = true;
  build();
  return true;
}

bool UnitParser::surroundingsParse(ArrayRef<SymbolEntry> symbols) {
  auto elidesAll = [](const LargeConstant &, bool) { return true; };
  auto surroundings = std::make_shared<const Assembly>(assemble(
      layout, unit, collectDependencies(layout, unit, symbols, hasBareScopes),
      {.omitsUnit = true,
       .hasBareScopes = hasBareScopes,
       .elides = elidesAll}));
  return surroundings->text.getText().empty() ||
         readAssembly(surroundings, {}, Survey(*surroundings, parser.contexts),
                      parser.contexts, {})
             .unit->module;
}

void UnitParser::keepSoundSymbols(ArrayRef<SymbolEntry> symbols,
                                  std::vector<SymbolEntry> &sound) {
  if (symbols.empty() || surroundingsParse(symbols)) {
    llvm::append_range(sound, symbols);
  } else if (symbols.size() > 1) {
    keepSoundSymbols(symbols.take_front(symbols.size() / 2), sound);
    keepSoundSymbols(symbols.drop_front(symbols.size() / 2), sound);
  }
}

/// Does without the stubs and module headers that are broken. Their own units
/// report them.
UnitParser::Repair UnitParser::repairSurroundings() {
  if (surroundingsParse(dependencies.symbols))
    return Repair::NotNeeded;
  if (!surroundingsParse({})) {
    hasBareScopes = true;
    if (!surroundingsParse({}))
      return Repair::Impossible;
  }
  std::vector<SymbolEntry> sound;
  keepSoundSymbols(dependencies.symbols, sound);
  dependencies = collectDependencies(layout, unit, sound, hasBareScopes);
  build();
  return Repair::Done;
}

Verdict UnitParser::verify(ParsedUnit::Impl &parsed,
                           ArrayRef<Operation *> ops) {
  if (survey->hasLocations)
    for (Operation *op : ops)
      resetLocations(parsed, op);
  // The body of another project's container is missing here, and may matter.
  if (unit.kind == UnitKind::ScopeBegin && !isModuleName(unit.opName))
    return {};
  bool isPartial = file.getSections()[unit.section].isPartial &&
                   !file.getScopes()[unit.scope].parent;
  auto mayExist = [&](SymbolRefAttr symbol) {
    std::string path = symbol.getRootReference().str();
    for (FlatSymbolRefAttr part : symbol.getNestedReferences())
      (path += "::") += part.getValue();
    return isPartial || unit.kind != UnitKind::Ops ||
           file.lookupSymbol(unit.scope, path);
  };
  return verifyOps(parsed, ops,
                   {*survey, isPartial || hasBareScopes, mayExist});
}

void UnitParser::addUnknownDialect(const UnknownDialect &dialect) {
  if (llvm::none_of(result.unknownDialects, [&](const UnknownDialect &seen) {
        return seen.name == dialect.name;
      }))
    result.unknownDialects.push_back(dialect);
}

void UnitParser::findUnknownDialects(const ParsedUnit::Impl &parsed) {
  parsed.root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    const auto *definition =
        op->isRegistered() ? nullptr : parsed.state.getOpDef(op);
    StringRef name = op->getName().getDialectNamespace();
    if (!definition || name == syntheticDialect ||
        parser.contexts.isKnown(name))
      return;
    if (std::optional<TextRange> range = parsed.toUnit(definition->loc))
      addUnknownDialect({name.str(), *range});
  });
  for (const UnknownDialect &dialect : survey->unknownInUnit)
    addUnknownDialect(dialect);
}

void UnitParser::report(const ParsedUnit::Impl &parsed, Code code,
                        ArrayRef<RawError> errors) {
  for (const RawError &error : errors)
    result.findings.push_back(placeError(parsed, code, error));
}

/// A project with dialects of its own often has another MLIR version too, in
/// which some upstream ops differ. The error stands, but the rest of
/// the function is still worth checking.
bool UnitParser::skipBrokenOp(const RawError::Message &error) {
  if (unit.kind != UnitKind::Ops || !error.offset ||
      (!survey->mayHaveOpaqueOps && survey->unknownInTypes.empty()))
    return false;
  std::optional<Offset> name =
      findOpAround(assembly->text.getText(), *error.offset);
  return name && assembly->text.mapBegin(*name) &&
         options.forced.insert(*name).second;
}

/// Returns whether to read the unit again.
bool UnitParser::handleParseErrors(Reading &reading) {
  if (reading.errors.empty())
    reading.errors.push_back({{std::nullopt, "failed to parse"}});
  const RawError &first = reading.errors.front();
  // Only its own dialect can read a resource.
  if (unit.kind == UnitKind::Resources &&
      StringRef(first.message.text).contains("dialect '"))
    return false;
  if (hideOpAt(reading) || restoreConstants(reading.errors))
    return true;
  Repair repair = std::exchange(areSurroundingsChecked, true)
                      ? Repair::NotNeeded
                      : repairSurroundings();
  if (repair == Repair::Done)
    return true;

  Finding error = placeError(*reading.unit, Code::ParseError, first);
  if (isAboutUnknownType(first.message)) {
    skip(error.range, "MLIR cannot read this without its dialect");
    return false;
  }
  Offset offset = first.message.offset.value_or(0);
  if (repair == Repair::Impossible && (offset <= assembly->unitRange.begin ||
                                       offset >= assembly->unitRange.end)) {
    if (unit.kind == UnitKind::Ops)
      skip(Lexer(text.text).next().range(),
           "it uses an alias whose definition has an error");
    return false;
  }
  // After a skipped op, an error that cannot be skipped may only follow from
  // it.
  bool goesOn = skipBrokenOp(first.message);
  if (goesOn)
    result.findings.push_back(std::move(error));
  else if (result.findings.empty())
    report(*reading.unit, Code::ParseError, reading.errors);
  return goesOn;
}

/// Returns whether to read the unit again.
bool UnitParser::handleParsedOps(Reading &reading) {
  ParsedUnit::Impl &parsed = *reading.unit;
  if (!newConstants.empty()) {
    std::lock_guard lock(parser.mutex);
    parser.acceptedConstants.insert(newConstants.begin(), newConstants.end());
  }
  SmallVector<Operation *> ops;
  findOwnOps(parsed, *parsed.module, ops);
  if (ops.empty())
    return false;
  Verdict verdict = verify(parsed, ops);
  options.forced.insert_range(verdict.opsToHide);
  if (!verdict.opsToHide.empty() || restoreConstants(verdict.errors))
    return true;

  if (!verdict.errors.empty() && skipBrokenOp(verdict.errors[0].message)) {
    report(parsed, Code::VerifyError, verdict.errors[0]);
    return true;
  }
  if (result.findings.empty())
    report(parsed, Code::VerifyError, verdict.errors);
  parsed.isVerified = verdict.errors.empty();
  parsed.root = ops.size() == 1 ? ops.front() : wrapInModule(ops);
  findUnknownDialects(parsed);
  result.unit = std::make_shared<const ParsedUnit>(std::move(reading.unit));
  return false;
}

ParseResult UnitParser::run() {
  build();
  for (unsigned round = 0; round < maxRounds; ++round) {
    Reading reading = read();
    if (!(reading.unit->module ? handleParsedOps(reading)
                               : handleParseErrors(reading)))
      return std::move(result);
  }
  skip(Lexer(text.text).next().range(),
       "too many of its ops need a dialect that is not loaded");
  return std::move(result);
}

} // namespace

ParseResult parseUnit(Parser::Impl &parser, const SourceFile &file,
                      const Unit &unit) {
  return UnitParser(parser, file, unit).run();
}

} // namespace memlint
