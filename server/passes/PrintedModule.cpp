#include "server/passes/PrintedModule.h"

#include "analyses/syntax/Item.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;

namespace memlint::passes {

/// The "file" of a location whose line is an index into `locations`.
constexpr StringLiteral numberedFile = "op";
/// The "file" of the ops that a fix has written with no location.
constexpr StringLiteral editedFile = "<memlint-fix>";
/// MLIR adds to the end of a resource's key to make it unique.
constexpr StringLiteral constantPrefix = "memlint_constant_";
/// A cache that linalg fills on demand, and does not print.
constexpr StringLiteral cachedMapsName = "linalg.memoized_indexing_maps";

/// A dialect that was loaded as another's dependency may be in no registry.
static std::shared_ptr<Parser> createHostParser(MLIRContext &context) {
  static const DialectRegistry upstream = [] {
    DialectRegistry all;
    registerUpstreamDialects(all);
    return all;
  }();
  DialectRegistry registry;
  context.getDialectRegistry().appendTo(registry);
  for (Dialect *dialect : context.getLoadedDialects()) {
    StringRef name = dialect->getNamespace();
    if (auto load = upstream.getDialectAllocator(name);
        load && !registry.getDialectAllocator(name))
      registry.insert(dialect->getTypeID(), name, load);
  }
  return std::make_shared<Parser>(registry);
}

static SourceFile print(ModuleOp module, bool isGeneric) {
  // The host's command line sets the defaults, and may ask for lossy text.
  OpPrintingFlags flags;
  flags.enableDebugInfo(/*enable=*/true, /*prettyForm=*/false)
      .elideLargeElementsAttrs(INT64_MAX)
      .printGenericOpForm(isGeneric)
      .printValueUsers(false)
      .skipRegions(false)
      .useLocalScope();
  std::string text;
  llvm::raw_string_ostream out(text);
  module->print(out, flags);
  return SourceFile(std::move(text));
}

PrintedModule::PrintedModule(ModuleOp module, const Settings &settings)
    : module(module), copy(module.clone()) {
  copy->walk([](Operation *op) { op->removeDiscardableAttr(cachedMapsName); });
  hideLocations();
  hideConstants();
  MLIRContext &context = *module.getContext();
  document.emplace(print(*copy, /*isGeneric=*/false), settings,
                   Environment{createHostParser(context),
                               context.isMultithreadingEnabled() ? 0U : 1U});
  // Not every dialect can read what it prints.
  if (!document->getSyntaxErrors().empty())
    document->setSource(print(*copy, /*isGeneric=*/true));
}

static bool isEdited(Location location) {
  auto place = dyn_cast<FileLineColLoc>(location);
  return place && place.getFilename() == editedFile;
}

void PrintedModule::makeLossless() {
  ScopedDiagnosticHandler quiet(module.getContext(),
                                [](mlir::Diagnostic &error) {
                                  return success(isEdited(error.getLocation()));
                                });
  OwningOpRef<ModuleOp> parsed = parse({});
  OwningOpRef<ModuleOp> expected = copy->clone();
  restore(*expected);
  if (!parsed || !OperationEquivalence::isRegionEquivalentTo(
                     &expected->getBodyRegion(), &parsed->getBodyRegion(),
                     OperationEquivalence::IgnoreLocations))
    document->setSource(print(*copy, /*isGeneric=*/true));
}

void PrintedModule::hideLocations() {
  auto file = StringAttr::get(module.getContext(), numberedFile);
  auto number = [&](Location location) {
    locations.push_back(location);
    return FileLineColLoc::get(file, locations.size() - 1, 1);
  };
  copy->walk([&](Operation *op) { op->setLoc(number(op->getLoc())); });
  copy->walk([&](Block *block) {
    for (BlockArgument argument : block->getArguments())
      argument.setLoc(number(argument.getLoc()));
  });
}

void PrintedModule::hideConstants() {
  auto hide = [&](ElementsAttr constant) -> Attribute {
    auto handle =
        DenseResourceElementsHandle::getManagerInterface(module.getContext())
            .insert((constantPrefix + Twine(constants.size())).str());
    constants.push_back(constant);
    return DenseResourceElementsAttr::get(constant.getShapedType(), handle);
  };
  AttrTypeReplacer replacer;
  replacer.addReplacement(
      [&](DenseResourceElementsAttr constant) { return hide(constant); });
  replacer.addReplacement([&](DenseIntOrFPElementsAttr constant) {
    return constant.getRawData().size() < largeConstantBytes
               ? Attribute(constant)
               : hide(cast<ElementsAttr>(constant));
  });
  // The parser would make a new one, unlike those that locations still hold.
  replacer.addReplacement([&](DistinctAttr distinct) {
    auto name = StringAttr::get(module.getContext(),
                                constantPrefix + Twine(constants.size()));
    constants.push_back(distinct);
    return DistinctAttr::create(name);
  });
  replacer.recursivelyReplaceElementsIn(*copy, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

Location PrintedModule::getLocation(Offset offset) {
  const Unit *unit = document->getSource().findUnit(offset);
  if (!unit)
    return module.getLoc();
  auto [entry, isNew] = opsByUnit.try_emplace(unit);
  if (auto parsed = isNew ? document->getParsedUnit(*unit) : nullptr)
    parsed->getRoot()->walk<WalkOrder::PreOrder>([&](Operation *op) {
      std::optional<TextRange> range = parsed->getOpRange(op);
      std::optional<Origin> origin = parsed->getOrigin(op);
      if (range && origin && origin->file == numberedFile)
        entry->second.emplace_back(*range, origin->line);
    });

  offset -= unit->range.begin;
  for (auto [range, number] : llvm::reverse(entry->second))
    if (range.contains({offset, offset}))
      return locations[number];
  return module.getLoc();
}

static void locateNewOps(ModuleOp parsed) {
  parsed->walk<WalkOrder::PreOrder>([](Operation *op) {
    if (isEdited(op->getLoc())) {
      bool hasSource =
          op->getNumOperands() != 0 && !isEdited(op->getOperand(0).getLoc());
      op->setLoc(hasSource ? op->getOperand(0).getLoc()
                           : op->getParentOp()->getLoc());
    }
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (BlockArgument argument : block.getArguments())
          if (isEdited(argument.getLoc()))
            argument.setLoc(op->getLoc());
  });
}

void PrintedModule::restore(ModuleOp parsed) {
  using Replacement = AttrTypeReplacer::ReplaceFnResult<Attribute>;
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](FileLineColLoc place) -> Replacement {
    if (place.getFilename() != numberedFile ||
        place.getLine() >= locations.size())
      return std::nullopt;
    return {{LocationAttr(locations[place.getLine()]), WalkResult::skip()}};
  });
  auto findConstant = [&](StringRef key) -> Replacement {
    size_t number = 0;
    if (!key.consume_front(constantPrefix) || key.consumeInteger(10, number))
      return std::nullopt;
    return {{constants[number], WalkResult::skip()}};
  };
  replacer.addReplacement([&](DenseResourceElementsAttr name) {
    return findConstant(name.getRawHandle().getKey());
  });
  replacer.addReplacement([&](DistinctAttr distinct) {
    auto name = dyn_cast<StringAttr>(distinct.getReferencedAttr());
    return findConstant(name ? name.getValue() : "");
  });
  replacer.recursivelyReplaceElementsIn(parsed, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/true,
                                        /*replaceTypes=*/true);
}

OwningOpRef<ModuleOp> PrintedModule::parse(ArrayRef<TextEdit> edits) {
  std::string text = applyEdits(document->getSource().getText().str(), edits);
  // A placeholder need not pass for the constant that it stands for.
  ParserConfig config(module.getContext(), /*verifyAfterParse=*/false);
  auto parsed = parseSourceString<ModuleOp>(text, config, editedFile);
  if (!parsed)
    return nullptr;
  locateNewOps(*parsed);
  restore(*parsed);
  return parsed;
}

} // namespace memlint::passes
