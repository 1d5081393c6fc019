#include "analyses/parse/PartialVerifier.h"

#include "analyses/common/SideJob.h"
#include "analyses/common/SyntheticDialect.h"
#include "analyses/ops/Ops.h"
#include "analyses/parse/Contexts.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/SetVector.h"

#include <atomic>

using namespace mlir;

namespace memlint {

static bool verifyAlone(Operation *op) {
  return succeeded(op->getName().verifyInvariants(op)) &&
         succeeded(op->getName().verifyRegionInvariants(op));
}

bool isProperlyEnded(Block &block) {
  return block.mightHaveTerminator() ||
         (block.getParent()->hasOneBlock() &&
          block.getParentOp()->mightHaveTrait<OpTrait::NoTerminator>());
}

/// Of its body, its verifier asks only that no operand comes from outside.
static bool isPlainFunction(Operation *op) {
  return op->getName().getStringRef() == "func.func";
}

static bool usesSymbol(Operation *op) {
  return isa<SymbolUserOpInterface>(op) ||
         llvm::any_of(op->getDiscardableAttrs(), [](NamedAttribute attribute) {
           return isa<SymbolUserAttrInterface>(attribute.getValue());
         });
}

std::optional<SmallVector<Operation *>> verifyOnTwoCores(Operation *root) {
  DiagnosticCapture ignoreErrors([](Diagnostic &) {});
  if (!isPlainFunction(root) ||
      failed(root->getName().verifyInvariants(root)) ||
      !root->getRegion(0).hasOneBlock() || usesSymbol(root))
    return std::nullopt;
  Block &body = root->getRegion(0).front();
  if (!isProperlyEnded(body))
    return std::nullopt;
  // Dominance would do this on demand, on either thread.
  body.recomputeOpOrder();
  SmallVector<Operation *> ops{root};
  llvm::append_range(ops, llvm::make_pointer_range(body));

  constexpr size_t opsAtOnce = 32;
  std::atomic<size_t> next = 0;
  std::atomic<bool> isSound = true;
  auto work = [&] {
    DiagnosticCapture ignoreOwnErrors([](Diagnostic &) {});
    for (size_t first;
         isSound && (first = next.fetch_add(opsAtOnce)) < ops.size();)
      for (Operation *&op :
           MutableArrayRef(ops).drop_front(first).take_front(opsAtOnce)) {
        if (op->hasSuccessors() ||
            failed(verify(op, /*verifyRecursively=*/op != root)))
          isSound = false;
        bool isUser = false;
        if (op != root)
          op->walk([&](Operation *inner) { isUser |= usesSymbol(inner); });
        if (!isUser)
          op = nullptr;
      }
  };
  SideJob helper(work);
  work();
  helper.wait();
  llvm::erase(ops, nullptr);
  return isSound ? std::optional(std::move(ops)) : std::nullopt;
}

bool hasFarsightedVerifier(Operation *op) {
  static constexpr StringRef nearsighted[] = {
      "memref", "arith", "scf",     "linalg",        "affine",
      "math",   "func",  "cf",      "vector",        "index",
      "tensor", "ub",    "complex", "bufferization", "builtin"};
  auto visit = [](Operation *inner) {
    // A hidden op may be there for the error of such a verifier.
    auto [dialect, rest] = getWrittenName(inner).split('.');
    return !rest.empty() && !llvm::is_contained(nearsighted, dialect) &&
                   inner->getContext()->getLoadedDialect(dialect)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return op->walk(visit).wasInterrupted();
}

static bool areOperandsDefined(ArrayRef<Operation *> ops) {
  DominanceInfo dominance;
  return llvm::all_of(ops, [&](Operation *op) {
    return llvm::all_of(op->getOperands(), [&](Value operand) {
      return dominance.properlyDominates(operand, op);
    });
  });
}

/// A verifier may look at where an operand comes from. The affine dialect goes
/// furthest, through any chain of pure ops and the sizes of buffers.
static bool verifyUsers(ArrayRef<Operation *> ops) {
  llvm::SetVector<Operation *> reached(ops.begin(), ops.end());
  for (size_t next = 0; next != reached.size(); ++next) {
    Operation *op = reached[next];
    bool isNew = next < ops.size();
    // An op that was hidden for an error may be cured now.
    if (!isNew && (op->getName().getDialectNamespace() == syntheticDialect ||
                   !verifyAlone(op)))
      return false;
    if (isNew || !hasRole(op, Role::Load))
      for (Value result : op->getResults())
        if (isNew || !isa<FloatType>(result.getType()))
          reached.insert_range(result.getUsers());
  }
  return true;
}

static SmallVector<Operation *> getOwners(Operation *root, Block &block) {
  SmallVector<Operation *> owners{block.getParentOp()};
  while (owners.back() != root)
    owners.push_back(owners.back()->getParentOp());
  return owners;
}

bool verifyBefore(Operation *root, Block &block, ArrayRef<Operation *> ops) {
  DiagnosticCapture ignoreErrors([](Diagnostic &) {});
  // What was the last op may be the last no longer.
  Operation *previous = ops.empty() ? nullptr : ops.front()->getPrevNode();
  return llvm::all_of(llvm::reverse(getOwners(root, block)),
                      [](Operation *op) {
                        return succeeded(op->getName().verifyInvariants(op));
                      }) &&
         isProperlyEnded(block) && (!previous || verifyAlone(previous));
}

bool verifyAfter(Operation *root, Block &block, ArrayRef<Operation *> ops) {
  DiagnosticCapture ignoreErrors([](Diagnostic &) {});
  return areOperandsDefined(ops) && verifyUsers(ops) &&
         llvm::all_of(getOwners(root, block), [&](Operation *op) {
           return (op == root && isPlainFunction(op)) ||
                  succeeded(op->getName().verifyRegionInvariants(op));
         });
}

} // namespace memlint
