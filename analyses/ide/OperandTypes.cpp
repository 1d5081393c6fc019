#include "analyses/ide/OperandTypes.h"

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;
using mlir::Type;

namespace memlint::ide {

static bool isMemRef(Type type) { return isa<mlir::BaseMemRefType>(type); }
static bool isTensor(Type type) { return isa<mlir::TensorType>(type); }
static bool isIndex(Type type) { return type.isIndex(); }
static bool isBound(Type type) { return type.isIntOrIndex(); }
static bool isFlag(Type type) { return type.isInteger(1); }

static bool holdsFloats(Type type) {
  return !isMemRef(type) && isa<mlir::FloatType>(getElementTypeOrSelf(type));
}

static bool holdsIntegers(Type type) {
  return !isMemRef(type) && getElementTypeOrSelf(type).isIntOrIndex();
}

namespace {

struct Row {
  /// Their names, with spaces between.
  StringRef ops;
  /// For the operands in the order of the custom syntax.
  TypeTest operands[3] = {};
  /// For any operand in square brackets.
  TypeTest subscripts = nullptr;
};

} // namespace

constexpr Row rows[] = {
    {"memref.dealloc memref.load memref.cast memref.subview memref.view "
     "memref.reinterpret_cast memref.collapse_shape memref.expand_shape "
     "memref.transpose memref.realloc memref.rank memref.assume_alignment "
     "memref.extract_strided_metadata memref.extract_aligned_pointer_as_index "
     "memref.memory_space_cast affine.load affine.vector_load vector.load "
     "bufferization.clone bufferization.to_tensor",
     {isMemRef},
     isIndex},
    {"memref.store affine.store affine.vector_store vector.store",
     {nullptr, isMemRef},
     isIndex},
    {"memref.copy", {isMemRef, isMemRef}},
    {"memref.dim", {isMemRef, isIndex}},
    {"memref.alloc memref.alloca tensor.empty affine.apply",
     {isIndex, isIndex, isIndex},
     isIndex},
    {"tensor.extract tensor.extract_slice tensor.cast bufferization.to_buffer",
     {isTensor},
     isIndex},
    {"tensor.insert tensor.insert_slice", {nullptr, isTensor}, isIndex},
    {"tensor.dim", {isTensor, isIndex}},
    {"scf.if cf.cond_br cf.assert scf.condition", {isFlag}},
    {"scf.for", {nullptr, isBound, isBound}},
    {"arith.addf arith.subf arith.mulf arith.divf arith.remf arith.negf "
     "arith.cmpf arith.maximumf arith.minimumf arith.extf arith.truncf "
     "arith.fptosi arith.fptoui",
     {holdsFloats, holdsFloats}},
    {"arith.addi arith.subi arith.muli arith.divsi arith.divui arith.remsi "
     "arith.remui arith.andi arith.ori arith.xori arith.cmpi arith.index_cast "
     "arith.extsi arith.extui arith.trunci arith.sitofp arith.uitofp",
     {holdsIntegers, holdsIntegers}},
};

TypeTest findOperandTest(const Draft &draft) {
  const syntax::Statement *statement = draft.getStatement();
  if (!statement || !draft.tree.getName(*statement).is(TokenKind::Word))
    return nullptr;
  const Row *row = llvm::find_if(rows, [&](const Row &each) {
    return llvm::is_contained(llvm::split(each.ops, ' '), draft.getOpName());
  });
  if (row == std::end(rows) || draft.offset < statement->name.end)
    return nullptr;
  StringRef before = draft.text.text.slice(statement->name.end, draft.offset);
  if (before.count('[') > before.count(']'))
    return row->subscripts;
  size_t number = llvm::count_if(statement->values, [&](TextRange name) {
    return name.begin < draft.offset;
  });
  return number < std::size(row->operands) ? row->operands[number] : nullptr;
}

} // namespace memlint::ide
