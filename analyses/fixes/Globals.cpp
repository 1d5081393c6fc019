#include "analyses/fixes/Globals.h"

#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Support/DebugStringHelper.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace memlint {

std::string findObstacleToGlobals(const BufferFacts &facts,
                                  const FixContext &context) {
  if (!isa<FunctionOpInterface>(facts.getRoot()))
    return "it is not in a function";
  if (!context.isInBuiltinModule)
    return "the nearest symbol table is not a 'builtin.module'";
  if (context.canReenter)
    return "the function can re-enter itself";
  if (context.isCalledConcurrently)
    return "the function is called from a parallel region";
  // A coroutine's calls overlap.
  if (facts.model.getSuspension() || isAsyncFunction(facts.getRoot()))
    return "the function runs asynchronously";
  return "";
}

std::string findCallbackDuring(const BufferFacts &facts,
                               const FixContext &context,
                               const Buffer &buffer) {
  return context.isCallableFromOutside
             ? findCallback(facts, facts.getLifetime(buffer))
             : "";
}

std::string declareGlobal(Editor &editor, StringRef base, StringRef type,
                          uint64_t alignment) {
  std::string symbol = editor.context.reserveSymbol(base);
  editor.insertDeclaration(
      "memref.global \"private\" @" + symbol + " : " + type +
      " = uninitialized {alignment = " + std::to_string(alignment) + " : i64}");
  return ("memref.get_global @" + symbol + " : " + type).str();
}

std::string formatFlatType(uint64_t size, StringRef element,
                           Attribute memorySpace) {
  std::string space = memorySpace ? ", " + debugString(memorySpace) : "";
  if (StringRef(space).ends_with(" : i64"))
    space.resize(space.rfind(" : "));
  return llvm::formatv("memref<{0}x{1}{2}>", size, element, space);
}

} // namespace memlint
