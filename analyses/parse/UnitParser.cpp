#include "analyses/parse/MlirMessages.h"
#include "analyses/parse/ParserImpl.h"
#include "analyses/parse/Recovery.h"
#include "analyses/parse/Respelling.h"
#include "analyses/parse/SurroundingsProbe.h"
#include "analyses/parse/Verification.h"
#include "mlir/IR/Builders.h"

using namespace mlir;

namespace memlint {
namespace {

/// Each round reads the unit again, with more of its ops hidden. A large unit
/// gets fewer, down to the minimum.
constexpr size_t minRounds = 16, maxRounds = 64, maxRereadBytes = 8 << 20;

/// After this many failures of a kind, one round finds all that are left.
constexpr unsigned failuresBeforeBulk = 3;

/// A smaller unit is done before a second thread would be of use.
constexpr Offset minBytesForTwoCores = 64 << 10;

/// The outermost ops whose names are in the unit.
void findOwnOps(const RawUnit &unit, Operation *parent,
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

/// Parses one unit, as often as it takes to tell whose fault each error is.
class UnitParser {
public:
  UnitParser(Parser::Impl &parser, const SourceFile &file, const Unit &unit,
             const ParseSettings &settings,
             const ExcerptToParse *excerpt = nullptr)
      : parser(parser), file(file), layout(file.getLayout()), unit(unit),
        settings(settings), excerpt(excerpt), text(file.getUnitText(unit)),
        dependencies(excerpt ? excerpt->dependencies
                             : collectDependencies(layout, unit)),
        respells(!settings.releases.contains(nativeRelease) ||
                 (excerpt && excerpt->respells)),
        hasBareScopes(excerpt), areSurroundingsChecked(excerpt) {}

  void run();

  /// Null if there is no IR. The rest is then in `findings` and `sightings`.
  std::unique_ptr<ParsedUnit::Impl> result;
  std::vector<Finding> findings;
  std::vector<Sighting> sightings;

private:
  enum class Repair { NotNeeded, Done, Impossible };

  /// What is known of one assembly.
  struct Attempt {
    Attempt(std::shared_ptr<const Assembly> assembly, Contexts &contexts)
        : assembly(std::move(assembly)), survey(*this->assembly, contexts),
          recovery(*this->assembly, survey, contexts) {}

    std::shared_ptr<const Assembly> assembly;
    Survey survey;
    Recovery recovery;
    unsigned parseFailures = 0;
    unsigned verifyFailures = 0;
  };

  bool usesTwoCores() const {
    return settings.hasSpareCore && !excerpt &&
           unit.range.size() >= minBytesForTwoCores;
  }
  /// Whether the tree and MLIR's locations may tell where the names are.
  bool trustsGuess() const {
    return !excerpt && !respells && !hasGuessedWrong &&
           unit.kind == UnitKind::Ops && !attempt->survey.hasLocations;
  }
  void findNames(const RawUnit &parsed, ArrayRef<Operation *> ops);
  bool hasDialects() const;
  void build();
  bool applyRespelling();
  bool startRespelling() {
    return !std::exchange(respells, true) && applyRespelling();
  }
  Reading read();
  bool handleParseErrors(Reading &reading);
  void handleAllParseErrors(const RawUnit &parsed);
  bool handleParsedOps(Reading &reading);
  bool recover(const RawUnit &parsed, Code code, const RawError &error);
  bool restoreConstants(ArrayRef<RawError> errors);
  Repair repairSurroundings();
  std::optional<Verdict> verify(RawUnit &parsed, ArrayRef<Operation *> ops);
  void keep(RawUnit &parsed, ArrayRef<Operation *> ops, const Verdict &verdict,
            NameRanges found);
  void report(const RawUnit &parsed, Code code, ArrayRef<RawError> errors);
  void skip(TextRange range, StringRef reason) {
    findings.push_back(
        {Code::NotAnalysed, range, ("not analysed: " + reason).str()});
  }

  Parser::Impl &parser;
  const SourceFile &file;
  const Layout &layout;
  const Unit &unit;
  const ParseSettings &settings;
  const ExcerptToParse *excerpt;
  SharedText text;
  Dependencies dependencies;
  /// Text in MLIR 22's spelling pays nothing for the others, so this is set
  /// only once MLIR has objected.
  bool respells;
  bool hasBareScopes;
  bool keepsConstants = false;
  bool needsNewContext = false;
  bool areSurroundingsChecked;
  bool areSurroundingsRepaired = false;
  /// Text that is cut out of a file lacks all its locations. The first gets
  /// the error, and the unit is then read without them.
  std::optional<Finding> undefinedLocation;
  std::unique_ptr<Attempt> attempt;
  /// The unit's large constants that are in the assembly.
  std::vector<uint64_t> newConstants;

  std::optional<NameRanges> names;
  bool hasGuessedWrong = false;
  /// It is built while MLIR parses, if there is a core for it.
  std::unique_ptr<syntax::Tree> guess;
  std::unique_ptr<SideJob> guesser;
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
  Assembly assembly = assemble(layout, unit, dependencies,
                               {.hasBareScopes = hasBareScopes,
                                .excerpt = excerpt ? &excerpt->text : nullptr,
                                .elides = elides});
  if (undefinedLocation)
    assembly = assembly.withoutUndefinedLocations();
  attempt = std::make_unique<Attempt>(
      std::make_shared<const Assembly>(std::move(assembly)), parser.contexts);
  findings.clear();
  if (respells)
    applyRespelling();
}

/// Returns whether the assembly has changed.
bool UnitParser::applyRespelling() {
  Respelling respelling =
      respell(*attempt->assembly, attempt->survey, parser.contexts, settings);
  sightings = std::move(respelling.sightings);
  if (respelling.assembly)
    attempt = std::make_unique<Attempt>(respelling.assembly, parser.contexts);
  return respelling.assembly != nullptr;
}

Reading UnitParser::read() {
  auto stream = [&](const RawUnit &parsed, const RawError &error) {
    ParseObserver *observer = parser.observer;
    std::optional<Offset> offset = error.message.offset;
    if (observer && offset &&
        attempt->assembly->unitRange.touches({*offset, *offset}))
      observer->onError(unit.key, placeError(parsed, Code::ParseError, error));
  };
  ReadOptions options = attempt->recovery.startReading();
  options.onError = stream;
  options.needsNewContext = needsNewContext;
  options.recordsNames = !trustsGuess();
  if (excerpt)
    options.context = excerpt->context;
  return readAssembly(attempt->assembly, text, attempt->survey, parser.contexts,
                      options);
}

/// Some ops accept a `dense` constant but not the resource that replaces it.
bool UnitParser::restoreConstants(ArrayRef<RawError> errors) {
  if (!attempt->assembly->hasElidedConstants || errors.empty())
    return false;
  StringRef message = errors.front().message.text;
  if (says(message, Complaint::MissingToken) ||
      !says(message, Complaint::BadAttribute))
    return false;
  keepsConstants = true;
  build();
  return true;
}

/// Does without the stubs and module headers that are broken. Their own units
/// report them.
UnitParser::Repair UnitParser::repairSurroundings() {
  SurroundingsProbe probe{layout, unit, settings, parser.contexts,
                          hasBareScopes};
  if (probe.parses(dependencies.symbols))
    return Repair::NotNeeded;
  if (!probe.parses({})) {
    hasBareScopes = probe.hasBareScopes = true;
    if (!probe.parses({}))
      return Repair::Impossible;
  }
  std::vector<SymbolEntry> sound;
  probe.keepSound(dependencies.symbols, sound);
  dependencies = collectDependencies(layout, unit, sound, hasBareScopes);
  areSurroundingsRepaired = true;
  build();
  return Repair::Done;
}

std::optional<Verdict> UnitParser::verify(RawUnit &parsed,
                                          ArrayRef<Operation *> ops) {
  if (attempt->survey.hasLocations)
    for (Operation *op : ops)
      resetLocations(parsed, op);
  // The body of another project's container is missing here, and may matter.
  if (unit.kind == UnitKind::ScopeBegin && !isModuleName(unit.opName))
    return Verdict();
  bool isPartial = file.getSections()[unit.section].isPartial &&
                   !file.getScopes()[unit.scope].parent;
  auto mayExist = [&](SymbolRefAttr symbol) {
    std::string path = symbol.getRootReference().str();
    for (FlatSymbolRefAttr part : symbol.getNestedReferences())
      (path += "::") += part.getValue();
    return isPartial || unit.kind != UnitKind::Ops ||
           file.lookupSymbol(unit.scope, path);
  };
  Surroundings surroundings{
      attempt->survey, isPartial || (hasBareScopes && !excerpt), mayExist,
      attempt->verifyFailures >= failuresBeforeBulk, usesTwoCores()};
  return excerpt ? excerpt->verify(parsed, surroundings)
                 : verifyOps(parsed, ops, surroundings);
}

void UnitParser::findNames(const RawUnit &parsed, ArrayRef<Operation *> ops) {
  if (parsed.recordsNames) {
    names.emplace(parsed);
    return;
  }
  guesser.reset();
  if (!guess)
    guess = std::make_unique<syntax::Tree>(text.text);
  names = NameRanges::locate(parsed, ops, *guess);
}

/// An excerpt must make do with those of the kept IR.
bool UnitParser::hasDialects() const {
  return !excerpt ||
         llvm::all_of(attempt->survey.dialects, [&](StringRef name) {
           return excerpt->context->getLoadedDialect(name);
         });
}

void UnitParser::keep(RawUnit &parsed, ArrayRef<Operation *> ops,
                      const Verdict &verdict, NameRanges found) {
  result = std::make_unique<ParsedUnit::Impl>(
      parsed, ops.size() == 1 ? ops.front() : wrapInModule(ops),
      verdict.errors.empty(), std::move(found),
      parsed.recordsNames ? nullptr : std::move(guess));
  result->unknownDialects = attempt->recovery.extensions;
  if (!excerpt)
    result->unknownDialects = findUnknownDialects(*result, parser.contexts);
  if (!result->isVerified || verdict.hasForgiven || ops.size() != 1 ||
      areSurroundingsRepaired || undefinedLocation ||
      (excerpt && needsNewContext) || attempt->survey.hasDistinctAttributes)
    return;
  if (std::optional<uint64_t> surroundings = hashSurroundings(layout, unit)) {
    std::vector<std::string> symbols = file.getSymbolUses(unit);
    llvm::sort(symbols);
    result->stock = {*surroundings, std::move(symbols),
                     !attempt->survey.unknownInTypes.empty()};
  }
}

void UnitParser::report(const RawUnit &parsed, Code code,
                        ArrayRef<RawError> errors) {
  for (const RawError &error : errors)
    findings.push_back(placeError(parsed, code, error));
}

/// Reports the error and hides its op, or returns false and does neither.
bool UnitParser::recover(const RawUnit &parsed, Code code,
                         const RawError &error) {
  Recovery &recovery = attempt->recovery;
  bool isEcho =
      code == Code::VerifyError && recovery.followsFromBroken(error.message);
  if (unit.kind != UnitKind::Ops || !recovery.hideBroken(error.message, code))
    return false;
  if (!isEcho)
    report(parsed, code, error);
  return true;
}

void UnitParser::handleAllParseErrors(const RawUnit &parsed) {
  for (const RawError &error : attempt->recovery.screen())
    if (!attempt->recovery.excuse(error.message, *parsed.context))
      recover(parsed, Code::ParseError, error);
}

/// Returns whether to read the unit again.
bool UnitParser::handleParseErrors(Reading &reading) {
  const RawUnit &parsed = *reading.unit;
  if (reading.errors.empty())
    reading.errors.push_back({{std::nullopt, "failed to parse"}});
  const RawError &first = reading.errors.front();
  // Only its own dialect can read a resource.
  if (unit.kind == UnitKind::Resources &&
      says(first.message.text, Complaint::UnreadableResource))
    return false;
  if (says(first.message.text, Complaint::ReusedTypeName) &&
      !std::exchange(needsNewContext, true))
    return true;
  if (startRespelling())
    return true;
  auto goOn = [&] {
    if (++attempt->parseFailures == failuresBeforeBulk)
      handleAllParseErrors(parsed);
    return true;
  };
  if (attempt->recovery.excuse(first.message, *parsed.context))
    return goOn();
  if (restoreConstants(reading.errors))
    return true;
  Repair repair = std::exchange(areSurroundingsChecked, true)
                      ? Repair::NotNeeded
                      : repairSurroundings();
  if (repair == Repair::Done)
    return true;

  if (attempt->recovery.isAboutUnknownType(first.message)) {
    skip(placeError(parsed, Code::ParseError, first).range,
         "MLIR cannot read this without its dialect");
    return false;
  }
  Offset offset = first.message.offset.value_or(0);
  TextRange own = attempt->assembly->unitRange;
  if (repair == Repair::Impossible &&
      (offset <= own.begin || offset >= own.end)) {
    if (unit.kind == UnitKind::Ops)
      skip(Lexer(text.text).next().range(),
           "it uses an alias whose definition has an error");
    return false;
  }
  if (!undefinedLocation &&
      says(first.message.text, Complaint::UndefinedLocation)) {
    undefinedLocation = placeError(parsed, Code::ParseError, first);
    build();
    return true;
  }
  if (!recover(parsed, Code::ParseError, first)) {
    // After a hidden op, an error that cannot be hidden may only follow from
    // it.
    if (findings.empty())
      report(parsed, Code::ParseError, reading.errors);
    return false;
  }
  // MLIR names all that are undefined at once.
  for (const RawError &error : llvm::drop_begin(reading.errors))
    if (says(error.message.text, Complaint::UndefinedValue) ||
        says(error.message.text, Complaint::UndefinedBlock))
      recover(parsed, Code::ParseError, error);
  return goOn();
}

/// Returns whether to read the unit again.
bool UnitParser::handleParsedOps(Reading &reading) {
  RawUnit &parsed = *reading.unit;
  if (!newConstants.empty()) {
    std::lock_guard lock(parser.mutex);
    parser.acceptedConstants.insert(newConstants.begin(), newConstants.end());
  }
  SmallVector<Operation *> ops;
  findOwnOps(parsed, *parsed.module, ops);
  if (ops.empty())
    return false;
  names.reset();
  SideJob namer =
      usesTwoCores() ? SideJob([&] { findNames(parsed, ops); }) : SideJob();
  std::optional<Verdict> judged = verify(parsed, ops);
  namer.wait();
  if (!judged)
    return false;
  const Verdict &verdict = *judged;
  if (!verdict.errors.empty() || !verdict.opsToHide.empty()) {
    if (startRespelling())
      return true;
    attempt->recovery.hideAll(verdict.opsToHide);
    if (!verdict.opsToHide.empty() || restoreConstants(verdict.errors))
      return true;
    ++attempt->verifyFailures;
    bool goesOn = false;
    for (const RawError &error : verdict.errors)
      goesOn |= recover(parsed, Code::VerifyError, error);
    if (goesOn)
      return true;
    if (findings.empty())
      report(parsed, Code::VerifyError, verdict.errors);
  }

  if (!usesTwoCores())
    findNames(parsed, ops);
  if (!names) {
    hasGuessedWrong = true;
    build();
    return true;
  }
  for (const RawError &error : reading.opaqueErrors)
    if (attempt->assembly->text.mapBegin(error.message.offset.value_or(0)))
      report(parsed, Code::ParseError, error);
  keep(parsed, ops, verdict, std::move(*names));
  return false;
}

void UnitParser::run() {
  build();
  if (usesTwoCores() && trustsGuess())
    guesser = std::make_unique<SideJob>(
        [this] { guess = std::make_unique<syntax::Tree>(text.text); });
  size_t rounds = std::clamp(maxRereadBytes /
                                 (attempt->assembly->text.getText().size() + 1),
                             minRounds, maxRounds);
  for (; rounds != 0 && hasDialects(); --rounds) {
    Reading reading = read();
    if (!(reading.unit->module ? handleParsedOps(reading)
                               : handleParseErrors(reading)))
      break;
  }
  if (rounds == 0)
    skip(Lexer(text.text).next().range(),
         "too many of its ops cannot be read, one after the other");
  if (undefinedLocation)
    findings.push_back(std::move(*undefinedLocation));
  llvm::stable_sort(findings, [](const Finding &lhs, const Finding &rhs) {
    return lhs.range.begin < rhs.range.begin;
  });
  if (result) {
    result->findings = std::move(findings);
    result->sightings = std::move(sightings);
  }
}

} // namespace

ParseResult describeUnit(std::shared_ptr<const ParsedUnit> unit,
                         const ParsedUnit::Impl &impl,
                         const ParseSettings &settings) {
  ParseResult result{std::move(unit), impl.findings, impl.unknownDialects};
  reportSightings(impl.sightings, impl.text.text, settings.releases, result);
  return result;
}

ParseResult parseUnit(Parser::Impl &parser, const SourceFile &file,
                      const Unit &unit, const ParseSettings &settings) {
  UnitParser reader(parser, file, unit, settings);
  reader.run();
  if (const ParsedUnit::Impl *impl = reader.result.get())
    return describeUnit(std::make_shared<ParsedUnit>(std::move(reader.result)),
                        *impl, settings);
  ParseResult result{.findings = std::move(reader.findings)};
  reportSightings(reader.sightings, file.getUnitText(unit).text,
                  settings.releases, result);
  return result;
}

std::unique_ptr<ParsedUnit::Impl>
parseExcerpt(Parser::Impl &parser, const SourceFile &file, const Unit &unit,
             const ParseSettings &settings, const ExcerptToParse &excerpt) {
  UnitParser reader(parser, file, unit, settings, &excerpt);
  reader.run();
  return std::move(reader.result);
}

} // namespace memlint
