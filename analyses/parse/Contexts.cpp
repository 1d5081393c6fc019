#include "analyses/parse/Contexts.h"

#include "mlir/Dialect/IRDL/IR/IRDL.h"
#include "mlir/Dialect/IRDL/IRDLLoading.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/ExtensibleDialect.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/ThreadPool.h"

using namespace mlir;

namespace memlint {
namespace {

thread_local DiagnosticCapture *innermostCapture = nullptr;

/// MLIR locks a context only if it has a thread pool. Our callers bring their
/// own threads, with large stacks, so this pool runs each task on the spot.
class CallingThreadPool : public llvm::ThreadPoolInterface {
public:
  void wait() override {}
  void wait(llvm::ThreadPoolTaskGroup &) override {}
  unsigned getMaxConcurrency() const override { return 1; }

private:
  void asyncEnqueue(llvm::unique_function<void()> task,
                    llvm::ThreadPoolTaskGroup *) override {
    task();
  }
};

/// A memref rejects MLIR's own `OpaqueAttr` as its memory space, so this keeps
/// the text of an unknown attribute in one that belongs to the unknown dialect.
class StandInDialect : public ExtensibleDialect {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(StandInDialect)

  StandInDialect(StringRef name, MLIRContext *context)
      : ExtensibleDialect(name, context, TypeID::get<StandInDialect>()) {
    allowUnknownOperations();
    allowUnknownTypes();
    auto acceptAll = [](auto, auto) { return success(); };
    auto owned = DynamicAttrDefinition::get("unknown", this, acceptAll);
    definition = owned.get();
    registerDynamicAttr(std::move(owned));
  }

  Attribute parseAttribute(DialectAsmParser &parser, Type) const override {
    Attribute text = StringAttr::get(getContext(), parser.getFullSymbolSpec());
    return DynamicAttr::get(definition, text);
  }

  void printAttribute(Attribute attribute,
                      DialectAsmPrinter &printer) const override {
    Attribute text = cast<DynamicAttr>(attribute).getParams().front();
    printer.getStream() << cast<StringAttr>(text).getValue();
  }

  void printType(Type, DialectAsmPrinter &) const override {}

private:
  DynamicAttrDefinition *definition;
};

struct OpaqueMemRefElement
    : MemRefElementTypeInterface::ExternalModel<OpaqueMemRefElement,
                                                OpaqueType> {};
struct OpaqueVectorElement
    : VectorElementTypeInterface::ExternalModel<OpaqueVectorElement,
                                                OpaqueType> {};

/// Returns the names of the new dialects.
FailureOr<std::vector<std::string>> loadIrdl(MLIRContext &context,
                                             StringRef text, StringRef name) {
  auto module = parseSourceString<ModuleOp>(text, &context, name);
  if (!module)
    return failure();
  std::vector<std::string> names;
  WalkResult walk = module->walk([&](irdl::DialectOp dialect) -> WalkResult {
    names.push_back(dialect.getName().str());
    // Loading one of these would end the process.
    if (context.getOrLoadDialect(dialect.getName()))
      return emitError(dialect.getLoc())
             << "dialect '" << dialect.getName() << "' is already defined";
    return success();
  });
  if (walk.wasInterrupted() || failed(irdl::loadDialects(*module)))
    return failure();
  return names;
}

} // namespace

bool isLoadedDialect(MLIRContext &context, StringRef name) {
  Dialect *dialect = context.getLoadedDialect(name);
  return dialect && dialect->getTypeID() != TypeID::get<StandInDialect>();
}

void allowThreads(MLIRContext &context) {
  static CallingThreadPool pool;
  context.setThreadPool(pool);
}

DiagnosticCapture::DiagnosticCapture(std::function<void(Diagnostic &)> handler)
    : handler(std::move(handler)),
      outer(std::exchange(innermostCapture, this)) {}

DiagnosticCapture::~DiagnosticCapture() { innermostCapture = outer; }

void DiagnosticCapture::dispatch(Diagnostic &diagnostic) {
  if (innermostCapture && diagnostic.getSeverity() == DiagnosticSeverity::Error)
    innermostCapture->handler(diagnostic);
}

FirstError::FirstError()
    : capture([this](Diagnostic &error) {
        if (!message.empty())
          return;
        llvm::raw_string_ostream out(message);
        if (auto loc = error.getLocation()->findInstanceOf<FileLineColLoc>())
          out << loc.getFilename().getValue() << ':' << loc.getLine() << ':'
              << loc.getColumn() << ": ";
        out << error;
      }) {}

Contexts::Contexts(const DialectRegistry &dialects) {
  dialects.appendTo(registry);
  knownDialects.insert_range(registry.getDialectNames());
  knownDialects.insert("builtin");
}

llvm::Error Contexts::addIrdlDialects(StringRef text, StringRef name) {
  registry.insert<irdl::IRDLDialect>();
  FirstError error;
  std::string terminated = text.str();
  auto names = loadIrdl(*create(), terminated, name);
  if (failed(names))
    return error.take();
  knownDialects.insert_range(*names);
  irdlTexts.push_back(std::move(terminated));
  current.reset();
  return llvm::Error::success();
}

void Contexts::load(MLIRContext &context, StringRef dialect) const {
  if (context.getOrLoadDialect(dialect))
    return;
  // A dialect keeps only a reference to its name.
  StringRef name = StringAttr::get(&context, dialect).getValue();
  context.getOrLoadDialect(name, TypeID::get<StandInDialect>(), [&] {
    return std::make_unique<StandInDialect>(name, &context);
  });
}

std::shared_ptr<MLIRContext>
Contexts::create(ArrayRef<StringRef> dialects) const {
  auto context =
      std::make_shared<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
  context->allowUnregisteredDialects();
  context->printOpOnDiagnostic(false);
  context->getDiagEngine().registerHandler(DiagnosticCapture::dispatch);
  OpaqueType::attachInterface<OpaqueMemRefElement, OpaqueVectorElement>(
      *context);
  for (const std::string &text : irdlTexts)
    (void)loadIrdl(*context, text, "irdl");
  // A real dialect may load one that would otherwise get a stand-in.
  for (StringRef dialect : dialects)
    context->getOrLoadDialect(dialect);
  for (StringRef dialect : dialects)
    load(*context, dialect);
  return context;
}

std::shared_ptr<MLIRContext> Contexts::share(ArrayRef<StringRef> dialects,
                                             size_t bytes) {
  std::lock_guard lock(mutex);
  if (parsedBytes > bytesPerContext) {
    current.reset();
    // Dialects that are still in use come back one by one, each with a new
    // context, so only the unknown ones are forgotten.
    for (StringRef name : llvm::to_vector(requestedDialects.keys()))
      if (!isKnown(name))
        requestedDialects.erase(name);
    parsedBytes = 0;
  }
  parsedBytes += bytes;

  auto isLoaded = [&](StringRef name) {
    return current->getLoadedDialect(name);
  };
  if (current && llvm::all_of(dialects, isLoaded))
    return current;
  requestedDialects.insert_range(dialects);
  if (current.use_count() == 1 &&
      llvm::all_of(requestedDialects.keys(),
                   [&](StringRef name) { return isKnown(name); })) {
    // Pairs with the release of the last other owner.
    std::atomic_thread_fence(std::memory_order_acquire);
    for (StringRef dialect : dialects)
      current->getOrLoadDialect(dialect);
  } else {
    current = create(llvm::to_vector(requestedDialects.keys()));
    allowThreads(*current);
  }
  return current;
}

} // namespace memlint
