#include "analyses/parse/Reading.h"

#include "analyses/parse/Advice.h"
#include "analyses/parse/MlirMessages.h"
#include "analyses/syntax/Lexer.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/AsmParser/CodeComplete.h"

#include "llvm/ADT/ScopeExit.h"

using namespace mlir;

namespace memlint {

/// With less text, loading the dialects again costs more than the locks do.
constexpr size_t minBytesForOwnContext = 256 << 10;

RawError convertError(const RawUnit &unit, Diagnostic &error) {
  auto convert = [&](Diagnostic &diagnostic) -> RawError::Message {
    return {unit.toAssembly(diagnostic.getLocation()),
            restoreValueNames(diagnostic.str(), unit.assembly->text.getText())};
  };
  RawError result{convert(error)};
  for (Diagnostic &note : error.getNotes())
    // That list holds the stand-ins that earlier text has left in the context.
    if (!says(note.str(), Complaint::DialectList))
      result.notes.push_back(convert(note));
  return result;
}

Finding placeError(const RawUnit &unit, Code code, const RawError &error) {
  const Assembly &assembly = *unit.assembly;
  StringRef text = unit.text.text;
  auto getToken = [&](Offset offset) {
    Token token = Lexer(text, offset).nextWithComments();
    if (token.begin != offset)
      return TextRange{offset, offset};
    return token.range();
  };
  Offset place = error.message.offset.value_or(0);
  Offset fallback = place < assembly.unitRange.begin ? 0 : text.size();
  Finding finding{code,
                  getToken(assembly.text.mapBegin(place).value_or(fallback)),
                  error.message.text};
  addAdvice(finding, text, *unit.context);
  for (const RawError::Message &note : error.notes) {
    std::optional<Offset> offset =
        note.offset ? assembly.text.mapBegin(*note.offset) : std::nullopt;
    finding.notes.push_back(
        {offset ? getToken(*offset) : finding.range, note.text});
  }
  return finding;
}

namespace {

/// Gives opaque ops their operands, and guesses the types that no use told.
class OpaqueLinker {
public:
  OpaqueLinker(RawUnit &unit, const OpaqueText &found)
      : unit(unit), found(found), text(unit.assembly->text.getText()) {}

  void run();

private:
  void indexDefinitions();
  void link(const OpaqueOp &op, Operation *parsed, SMLoc nameEnd);
  void guessTypes(const OpaqueOp::Value &written);
  Value lookup(Offset definition, unsigned number,
               Operation *user = nullptr) const;

  RawUnit &unit;
  const OpaqueText &found;
  StringRef text;
  /// The first value of each name, by its offset. The regions of an op may each
  /// have an argument for one name.
  DenseMap<Offset, SmallVector<Value, 1>> values;
};

void OpaqueLinker::indexDefinitions() {
  for (const auto &op : unit.state.getOpDefs())
    for (const auto &group : op.resultGroups)
      if (auto offset = unit.toAssembly(group.definition.loc.Start))
        values[*offset].push_back(op.op->getResult(group.startIndex));
  for (const auto &block : unit.state.getBlockDefs())
    for (auto [argument, definition] :
         llvm::zip(block.block->getArguments(), block.arguments))
      if (auto offset = unit.toAssembly(definition.loc.Start))
        values[*offset].push_back(argument);
}

Value OpaqueLinker::lookup(Offset definition, unsigned number,
                           Operation *user) const {
  Value first;
  for (Value value : values.lookup(definition))
    if (!first ||
        (user && value.getParentRegion()->isAncestor(user->getParentRegion())))
      first = value;
  if (!first || number == 0)
    return first;
  auto result = dyn_cast<OpResult>(first);
  if (!result ||
      number >= result.getOwner()->getNumResults() - result.getResultNumber())
    return nullptr;
  return result.getOwner()->getResult(result.getResultNumber() + number);
}

void OpaqueLinker::guessTypes(const OpaqueOp::Value &written) {
  for (auto [number, range] : llvm::enumerate(written.types)) {
    Value value = lookup(written.name.begin, number);
    if (!value || !isa<NoneType>(value.getType()) || !value.use_empty())
      continue;
    // A type that is parsed alone sees no aliases, so they are spelt out.
    std::string spelling;
    llvm::raw_string_ostream out(spelling);
    Offset copied = range.begin;
    Lexer lexer(text.take_front(range.end), range.begin);
    for (Token token = lexer.next(); !token.is(TokenKind::End);
         token = lexer.next()) {
      if (!token.mayBeAlias())
        continue;
      out << text.slice(copied, token.begin);
      copied = token.end();
      const auto *type = unit.state.getTypeAliasDef(token.getName());
      const auto *attribute = unit.state.getAttributeAliasDef(token.getName());
      if (token.is(TokenKind::Type) && type && type->value)
        out << type->value;
      else if (token.is(TokenKind::Attribute) && attribute && attribute->value)
        out << attribute->value;
      else
        out << token.text;
    }
    out << text.slice(copied, range.end);
    if (Type type = parseType(spelling, unit.context.get(), nullptr,
                              /*isKnownNullTerminated=*/true))
      value.setType(type);
  }
}

void OpaqueLinker::link(const OpaqueOp &op, Operation *parsed, SMLoc nameEnd) {
  unit.opaqueOps.insert(parsed);
  // The rewritten text lists the operands in a comment after the name.
  const char *mentionInBuffer = nameEnd.getPointer();
  SmallVector<Value> operands;
  for (unsigned index : op.operands) {
    mentionInBuffer = std::strchr(mentionInBuffer + 1, '%');
    const ValueMention &mention = found.mentions[index];
    Value value = mention.definition
                      ? lookup(*mention.definition, mention.number, parsed)
                      : nullptr;
    if (!value)
      continue;
    operands.push_back(value);
    unit.state.addUses(value, SMLoc::getFromPointer(mentionInBuffer));
  }
  if (!operands.empty())
    parsed->setOperands(operands);
}

void OpaqueLinker::run() {
  indexDefinitions();
  DiagnosticCapture ignoreErrors([](Diagnostic &) {});
  DenseMap<Offset, const OpaqueOp *> byName;
  for (const OpaqueOp &op : found.ops) {
    byName[op.name.begin] = &op;
    for (const OpaqueOp::Value &value : op.results)
      guessTypes(value);
    for (const OpaqueOp::Region &region : op.regions)
      for (const OpaqueOp::Value &value : region.arguments)
        guessTypes(value);
  }
  for (const auto &definition : unit.state.getOpDefs())
    if (auto offset = unit.toAssembly(definition.loc.Start))
      if (const OpaqueOp *op = byName.lookup(*offset))
        link(*op, definition.op, definition.loc.End);
}

using TypeTable = DenseMap<ValueId, std::string>;

/// Reads the types of a probe's placeholders, which live only until the parser
/// has reported them.
TypeTable collectProbedTypes(const RawUnit &unit, const OpaqueText &found) {
  DenseMap<Offset, const ValueMention *> mentions;
  for (unsigned index : found.typedMentions)
    mentions[found.mentions[index].range.begin] = &found.mentions[index];
  TypeTable types;
  for (const auto &user : unit.state.getOpDefs())
    for (Value operand : user.op->getOperands()) {
      Operation *placeholder = operand.getDefiningOp();
      if (!placeholder || placeholder->getBlock())
        continue;
      std::optional<Offset> offset = unit.toAssembly(placeholder->getLoc());
      const ValueMention *mention = offset ? mentions.lookup(*offset) : nullptr;
      if (!mention || !mention->definition)
        continue;
      std::string &type = types[{*mention->definition, mention->number}];
      if (type.empty())
        llvm::raw_string_ostream(type) << operand.getType();
    }
  return types;
}

/// Leaves `unit.module` null if the buffer does not parse.
void runParser(RawUnit &unit, const ReadOptions &options) {
  StringRef buffer = unit.getBuffer();
  unit.sourceManager.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBuffer(buffer, unit.getBufferName()), SMLoc());
  std::unique_ptr<AsmParserCodeCompleteContext> completion;
  if (options.completion) {
    std::optional<Offset> cursor =
        unit.rewritten ? unit.rewritten->findCopy(options.cursor)
                       : options.cursor;
    if (!cursor)
      return;
    completion = options.completion(
        SMLoc::getFromPointer(buffer.data() + *cursor), *unit.context);
  }
  OwningOpRef<ModuleOp> module =
      ModuleOp::create(UnknownLoc::get(unit.context.get()));
  ParserConfig config(unit.context.get(), /*verifyAfterParse=*/false);
  if (succeeded(parseAsmSourceFile(
          unit.sourceManager, module->getBody(), config,
          unit.recordsNames ? &unit.state : nullptr, completion.get())))
    unit.module = std::move(module);
}

} // namespace

Reading readAssembly(std::shared_ptr<const Assembly> assembly, SharedText text,
                     const Survey &survey, Contexts &contexts,
                     const ReadOptions &options) {
  StringRef source = assembly->text.getText();
  // While no other thread can see a context, MLIR need not lock it.
  bool isPrivate =
      !options.context && (options.completion || options.needsNewContext ||
                           source.size() >= minBytesForOwnContext);
  std::shared_ptr<MLIRContext> context =
      options.context ? options.context
      : isPrivate     ? contexts.create(survey.dialects)
                      : contexts.share(survey.dialects, source.size());
  llvm::scope_exit lock([&] {
    if (isPrivate)
      allowThreads(*context);
  });
  OpaqueText found;
  if (survey.mayHaveOpaqueOps || !options.forced.empty())
    found = findOpaqueOps(
        syntax::Tree(source, options.starts),
        [&](StringRef name) {
          return contexts.isKnown(name) || isLoadedDialect(*context, name);
        },
        options.forced);

  Reading reading;
  for (Offset bracket : found.unclosedBrackets)
    reading.opaqueErrors.push_back(
        {{bracket,
          "this '" + source.substr(bracket, 1).str() + "' is never closed"}});
  std::optional<TypeTable> types;
  bool isProbe = found.needsProbe();
  DiagnosticCapture capture([&](Diagnostic &diagnostic) {
    RawError error = convertError(*reading.unit, diagnostic);
    if (isProbe && says(error.message.text, Complaint::UndefinedValue)) {
      if (!types)
        types = collectProbedTypes(*reading.unit, found);
      return;
    }
    if (options.onError)
      options.onError(*reading.unit, error);
    reading.errors.push_back(std::move(error));
  });
  auto parse = [&](const TypeTable *types) {
    reading.unit = std::make_unique<RawUnit>();
    reading.unit->context = context;
    reading.unit->text = text;
    reading.unit->assembly = assembly;
    reading.unit->recordsNames = options.recordsNames || !found.ops.empty();
    if (!found.ops.empty())
      reading.unit->rewritten = rewriteOpaqueOps(source, found, types);
    runParser(*reading.unit, options);
  };

  if (isProbe) {
    parse(nullptr);
    if (options.completion || !reading.errors.empty())
      return reading;
    isProbe = false;
  }
  if (!types)
    types.emplace();
  parse(&*types);
  if (reading.unit->module && !found.ops.empty())
    OpaqueLinker(*reading.unit, found).run();
  return reading;
}

} // namespace memlint
