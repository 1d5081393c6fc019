// Answers every question about a particular op, type or memory space, from the
// table in Table.cpp. No code outside this folder names a dialect's classes.

#ifndef MEMLINT_ANALYSES_OPS_OPS_H
#define MEMLINT_ANALYSES_OPS_OPS_H

#include "mlir/IR/AffineMap.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/IR/OpDefinition.h"

#include <optional>

namespace memlint {

/// What an op is to the analyses. Ops of one role have their operands, results
/// and regions in the same order, except where a function below finds them.
enum class Role : uint8_t {
  None,

  Alloc,
  Alloca,
  /// A stack variable that a raw pointer names.
  Variable,
  Realloc,
  Clone,
  GetGlobal,
  Dealloc,
  DeviceDealloc,
  /// Frees several buffers under conditions. See `getDeallocList`.
  DeallocList,
  /// Of one element. See `getAccess`.
  Load,
  Store,
  /// The same elements under another type.
  Cast,
  /// A typed slot in a pool of bytes.
  ByteView,
  Dim,
  Rank,

  /// Runs its callee at once, and to the end.
  Call,
  If,
  AffineIf,
  /// On operand 0, with the default first. See `getCaseLabels`.
  Switch,
  CondBranch,
  /// Ends the first region of a while loop.
  LoopCondition,
  AllocaScope,
  Assert,
  Unreachable,

  /// Runs its region later, once its operands are ready.
  Task,
  /// Blocks until operand 0 is ready.
  Wait,
  /// Has the next suspension last until operand 0 is ready.
  WaitOnResume,
  /// A token or a group that later ops of the function make ready.
  MakeToken,
  /// Operand 1 is ready only once operand 0 is.
  AddToGroup,
  /// Makes operand 0 ready.
  Signal,
  /// Whether a task has failed.
  IsError,
  /// Leaves a coroutine, which resumes at successor 1 if it has successors.
  Suspend,
  /// No thread of the workgroup goes on until all are here.
  Barrier,

  Select,
  /// Of integers. See `getPredicate`.
  Compare,
  And,
  Or,
  Xor,
  Add,
  Sub,
  Mul,
  ShiftLeft,
  ShiftRightSigned,
  ShiftRightUnsigned,
  MinSigned,
  MinUnsigned,
  MaxSigned,
  MaxUnsigned,
  ResizeSigned,
  ResizeUnsigned,
  DivSigned,
  DivUnsigned,
  CeilDivSigned,
  CeilDivUnsigned,
  FloorDivSigned,
  RemSigned,
  RemUnsigned,
  /// See `getAffineMap`.
  AffineApply,
  AffineMin,
  AffineMax,
  /// See `getPredicate`.
  CompareFloats,
  /// Any float can result that is not negative.
  Magnitude,
  NullPointer,
  /// From unrelated operands that are not all constant, any value can result.
  Mix,
  /// A thread's place in its grid, or the grid's size.
  ThreadIndex,
};

/// The op's name for messages. An opaque op inside a known dialect has another
/// in the IR, because MLIR allows no unknown op there.
llvm::StringRef getWrittenName(mlir::Operation *op);

/// The name under which the user may declare the op. No declaration applies to
/// one that is opaque for an error, since its operands may not be those meant.
llvm::StringRef getDeclaredName(mlir::Operation *op);

/// The written name in single quotes.
std::string quote(mlir::Operation *op);

/// `op` may be null.
Role getRole(mlir::Operation *op);

template <typename... Roles>
bool hasRole(mlir::Operation *op, Roles... roles) {
  Role role = getRole(op);
  return ((role == roles) || ...);
}

/// The op that defines the value, if it has that role.
inline mlir::Operation *getDefiningOp(mlir::Value value, Role role) {
  return hasRole(value.getDefiningOp(), role) ? value.getDefiningOp() : nullptr;
}

inline bool isIntegerArithmetic(Role role) {
  return role >= Role::And && role <= Role::RemUnsigned;
}
inline bool isResize(Role role) {
  return role == Role::ResizeSigned || role == Role::ResizeUnsigned;
}
inline bool isDivision(Role role) {
  return role >= Role::DivSigned && role <= Role::RemUnsigned;
}

/// How an op runs its regions. The loop interfaces do not tell sequential
/// loops from the rest, so the ops that we understand are listed.
enum class RegionKind : uint8_t {
  /// At most one region, once.
  Branch,
  /// Its region, exactly once.
  Scope,
  For,
  While,
  /// Perhaps many times at once, and done when the op ends.
  Parallel,
  /// A registered op whose regions may still run after it.
  Detached,
  /// An op of an unknown dialect.
  Unknown,
};

RegionKind getRegionKind(mlir::Operation *op);

/// Whether nothing in the op's regions runs after it.
bool endsWithItsRegions(mlir::Operation *op);

/// A load or a store of one element.
struct Access {
  mlir::Value memref;
  /// Null for a load.
  mlir::Value stored;
  /// Null if `operands` are the indices themselves.
  mlir::AffineMap map;
  mlir::ValueRange operands;
};
std::optional<Access> getAccess(mlir::Operation *op);

/// The memref that a load or a store accesses; null for any other op.
mlir::Value getAccessedMemRef(mlir::Operation *op);

struct DeallocList {
  mlir::OperandRange memrefs, conditions, retained;
};
DeallocList getDeallocList(mlir::Operation *op);

/// The range of a loop of kind `For`.
struct LoopRange {
  /// The tightest result of the map, or `operands[0]` if that is null.
  struct Bound {
    mlir::AffineMap map;
    mlir::ValueRange operands;
  };
  Bound lower, upper;
  mlir::OpFoldResult step;
  bool isUnsigned = false;
};
LoopRange getLoopRange(mlir::Operation *loop);

/// Nothing if a label does not fit. As an `i1`, true is 1.
std::optional<llvm::SmallVector<int64_t>> getCaseLabels(mlir::Operation *op);
mlir::IntegerSet getIntegerSet(mlir::Operation *affineIf);
mlir::AffineMap getAffineMap(mlir::Operation *op);
/// As `arith.cmpi` or `arith.cmpf` spells it.
llvm::StringRef getPredicate(mlir::Operation *compare);

/// The size that an op gives a dynamic dimension of its memref result, or null.
mlir::OpFoldResult getDynamicSize(mlir::Value memref, unsigned dimension);

mlir::FlatSymbolRefAttr getGlobalSymbol(mlir::Operation *getGlobal);
/// Whether the global has an initial value, or is not there to say.
bool mayBeInitialised(mlir::Operation *getGlobal);

/// The token that is ready once the op's work is done; null if the op has none.
mlir::Value getCompletionToken(mlir::Operation *op);
/// Whether the op's work starts only once `handle`, its operand, has ended.
bool dependsOn(mlir::Operation *op, mlir::Value handle);
/// For a hold with no token: the op that ends it, or null.
mlir::Operation *findEndOfHold(mlir::Operation *holder);

/// Whether only the ops in its own module can call the function.
bool isPrivateFunction(mlir::Operation *op);

/// Whether a call to the function returns before its body has run.
bool isAsyncFunction(mlir::Operation *op);

/// A memref, or a future of one.
bool isBufferType(mlir::Type type);
bool isPointerType(mlir::Type type);
/// Whether summaries follow arguments and results of the type.
inline bool isBufferOrPointer(mlir::Type type) {
  return isBufferType(type) || isPointerType(type);
}
bool isGroupType(mlir::Type type);

/// Whether the op's dialect is one that only runs on, or launches on, a GPU.
bool isDeviceOp(mlir::Operation *op);

/// A quicker `isa<CallOpInterface>`.
bool isCall(mlir::Operation *op);
/// Whether the op is a function at which a GPU's threads start.
bool isKernel(mlir::Operation *op);

/// Who can reach the memory in a space.
enum class Visibility : uint8_t { Program, Workgroup, Thread };
/// A number means what it does to a GPU only in `isDeviceCode`.
Visibility getVisibility(mlir::Attribute memorySpace, bool isDeviceCode);

} // namespace memlint

#endif // MEMLINT_ANALYSES_OPS_OPS_H
