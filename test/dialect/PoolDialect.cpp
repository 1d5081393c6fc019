#include "test/dialect/PoolDialect.h"

#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"

#include <unistd.h>

using namespace mlir;

namespace pool {
namespace {

using Effects = SmallVectorImpl<MemoryEffects::EffectInstance>;

struct AcquireOp : Op<AcquireOp, OpTrait::ZeroOperands, OpTrait::OneResult,
                      MemoryEffectOpInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(AcquireOp)
  using Op::Op;
  static StringRef getOperationName() { return "pool.acquire"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }

  static ParseResult parse(OpAsmParser &parser, OperationState &state) {
    return parser.parseColonType(state.types.emplace_back());
  }

  void getEffects(Effects &effects) {
    effects.emplace_back(MemoryEffects::Allocate::get(),
                         getOperation()->getOpResult(0));
  }
};

struct ReleaseOp : Op<ReleaseOp, OpTrait::OneOperand, OpTrait::ZeroResults,
                      MemoryEffectOpInterface::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ReleaseOp)
  using Op::Op;
  static StringRef getOperationName() { return "pool.release"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }

  static ParseResult parse(OpAsmParser &parser, OperationState &state) {
    OpAsmParser::UnresolvedOperand buffer;
    Type type;
    return failure(parser.parseOperand(buffer) || parser.parseColonType(type) ||
                   parser.resolveOperand(buffer, type, state.operands));
  }

  void getEffects(Effects &effects) {
    effects.emplace_back(MemoryEffects::Free::get(),
                         &getOperation()->getOpOperand(0));
  }
};

struct CrashOp : Op<CrashOp> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CrashOp)
  using Op::Op;
  static StringRef getOperationName() { return "pool.crash"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }

  static ParseResult parse(OpAsmParser &, OperationState &) { std::abort(); }
};

struct HangOp : Op<HangOp> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(HangOp)
  using Op::Op;
  static StringRef getOperationName() { return "pool.hang"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }

  static ParseResult parse(OpAsmParser &, OperationState &) {
    while (true)
      ::pause();
  }
};

struct PoolDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PoolDialect)
  static StringRef getDialectNamespace() { return "pool"; }

  explicit PoolDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<PoolDialect>()) {
    addOperations<AcquireOp, ReleaseOp, CrashOp, HangOp>();
  }
};

} // namespace

void registerPoolDialect(DialectRegistry &registry) {
  registry.insert<PoolDialect>();
}

} // namespace pool

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "pool", "1", [](DialectRegistry *registry) {
            pool::registerPoolDialect(*registry);
          }};
}
