#include "analyses/parse/Differences.h"

#include "analyses/parse/TargetSpellings.h"
#include "analyses/parse/TosaSpellings.h"
#include "mlir/IR/BuiltinTypeInterfaces.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;
using memlint::syntax::OpText;

namespace memlint {

using enum TokenKind;

static bool always(OpEditor &) { return true; }
static bool makeOpaque(OpEditor &editor) { return editor.makeOpaque(); }

/// Where the types start, after the first colon of the custom form.
static std::optional<size_t> findTypes(const OpText &op) {
  size_t types = op.find(":") + 1;
  return op.isGeneric() || types >= op.size() ? std::nullopt
                                              : std::optional(types);
}

//===----------------------------------------------------------------------===//
// affine, bufferization, memref and tensor
//===----------------------------------------------------------------------===//

static bool addDynamicBasis(OpEditor &editor) {
  const OpText &op = editor.op;
  size_t operands = op.statement.values.size();
  if (!op.isGeneric() || operands < 2 ||
      op.findAttribute("static_basis") < op.size())
    return false;
  std::vector basis(operands - 1, std::to_string(mlir::ShapedType::kDynamic));
  return editor.addProperties(
      "static_basis = array<i64: " + llvm::join(basis, ", ") + ">");
}

static bool renameToBuffer(OpEditor &editor) {
  return editor.rename("bufferization.to_buffer");
}

static bool hasBothTypes(OpEditor &editor) {
  std::optional<size_t> types = findTypes(editor.op);
  return types && editor.op[editor.op.skipAngles(*types)].isWord("to");
}

static bool addTensorType(OpEditor &editor) {
  const OpText &op = editor.op;
  std::optional<size_t> types = findTypes(op);
  if (!types || op.skipAngles(*types) != op.size())
    return false;
  TypeText buffer = editor.readType(*types);
  std::string tensor = ("tensor<" + buffer.shape + buffer.element + ">").str();
  return buffer.isShaped &&
         (op[0].text.ends_with("to_tensor")
              ? editor.insertAfter(op.size() - 1, " to " + tensor)
              : editor.insertBefore(*types, tensor + " to "));
}

/// The custom form may leave the result unnamed, so it needs no change.
static bool addAlignedResult(OpEditor &editor) {
  const OpText &op = editor.op;
  size_t operands = op.find(":") + 1, results = op.find("->") + 1;
  return op.isGeneric() && op.getText(results, op.size()) == "()" &&
         editor.replace(results, op.size(),
                        op.getText(operands, op.skip(operands)));
}

static bool moveAlignmentOut(OpEditor &editor) {
  const OpText &op = editor.op;
  size_t key = op.findAttribute("alignment");
  if (op.isGeneric() || !op[key + 2].is(Number))
    return false;
  size_t brace = key;
  while (op.getDepth(brace) != 0)
    --brace;
  if (!op[brace].is(LeftBrace) || op[brace - 1].text == "<")
    return false;
  size_t end = std::min(op.find(",", key), op.find("}", key));
  StringRef value = op[key + 2].text;
  if (key == brace + 1 && op[end].is(RightBrace))
    return editor.replace(brace, end + 1, "alignment = " + value);
  editor.insertBefore(brace, "alignment = " + value + " ");
  return op[end].is(Comma) ? editor.replace(key, end + 1, "")
                           : editor.replace(key - 1, end, "");
}

static bool moveToLinalg(OpEditor &editor) {
  return editor.rename("linalg." + editor.op[0].getName().split('.').second);
}

//===----------------------------------------------------------------------===//
// linalg
//===----------------------------------------------------------------------===//

/// How many more operands a `linalg.map` has than its body has arguments.
static std::optional<size_t> countUnmapped(const OpText &op) {
  if (op.statement.regions.empty() ||
      op.statement.regions.back().blocks.empty())
    return std::nullopt;
  llvm::ArrayRef<TextRange> values = op.statement.values;
  if (op.isGeneric())
    return values.size() - op.statement.regions[0].blocks[0].arguments.size();
  size_t arguments = op.skip(op.find("outs") + 1);
  if (!op[arguments].is(LeftParen))
    return std::nullopt;
  size_t operands = llvm::count_if(values, [&](TextRange value) {
    return value.begin < op[arguments].begin;
  });
  return operands - (values.size() - operands);
}

static bool mapsOutput(OpEditor &editor) {
  return countUnmapped(editor.op) == 0U;
}

static bool addOutputArgument(OpEditor &editor) {
  const OpText &op = editor.op;
  if (countUnmapped(op) != 1U)
    return false;
  size_t list = op.isGeneric() ? op.find(":") + 1 : op.find("outs") + 1;
  size_t type = op.isGeneric() ? list + 1 : op.find(":", list + 1) + 1;
  for (size_t comma = 0; (comma = op.find(",", type)) < op.size();)
    type = comma + 1;
  std::string argument = llvm::formatv("%memlint.out{0}: {1}", op[0].begin,
                                       editor.readType(type).element);
  if (!op.isGeneric()) {
    size_t open = op.skip(list), close = op.skip(open) - 1;
    return editor.insertBefore(close,
                               (close == open + 1 ? "" : ", ") + argument);
  }
  const syntax::Region &region = op.statement.regions[0];
  const syntax::Block &entry = region.blocks[0];
  if (entry.arguments.empty()) {
    Offset begin = region.range.begin + 1;
    StringRef label = entry.label.slice(editor.tree.getText());
    editor.edits.push_back(
        {label.empty() ? TextRange{begin, begin} : entry.header,
         ((label.empty() ? "^bb0" : label) + "(" + argument + "):").str()});
    return true;
  }
  auto close = static_cast<Offset>(
      editor.tree.getText().take_front(entry.header.end).rfind(')'));
  editor.edits.push_back({{close, close}, ", " + argument});
  return true;
}

static bool moveIndexingMaps(OpEditor &editor) {
  const OpText &op = editor.op;
  size_t maps = op.find("indexing_maps", op.find("outs"));
  size_t end = op.skip(maps + 2);
  return maps < op.size() &&
         editor.insertAfter(0, " " + op.getText(maps, end)) &&
         editor.replace(maps, end, "");
}

static bool spellOutTranspose(OpEditor &editor) {
  if (editor.op.isGeneric())
    return editor.makeOpaque();
  StringRef name = editor.op[0].text;
  bool isFirst = name.ends_with("_a");
  editor.rename(name.rsplit("_transpose").first);
  return editor.insertAfter(
      0,
      llvm::formatv(" indexing_maps = [affine_map<({0}m, n, k) -> ({0}{1})>, "
                    "affine_map<({0}m, n, k) -> ({0}{2})>, "
                    "affine_map<({0}m, n, k) -> ({0}m, n)>]",
                    name.contains("batch") ? "b, " : "",
                    isFirst ? "k, m" : "m, k", isFirst ? "k, n" : "n, k"));
}

static bool renameToElementwise(OpEditor &editor) {
  const OpText &op = editor.op;
  auto types = editor.readTypeList(op.find("ins") + 1);
  types.append(editor.readTypeList(op.find("outs") + 1));
  // The new op does not cast its operands.
  if (op.isGeneric() || types.empty() ||
      llvm::any_of(types, [&](const TypeText &type) {
        return type.element != types.back().element;
      }))
    return editor.makeOpaque();

  size_t fun = op.findAttribute("fun");
  StringRef kind = fun < op.size()                  ? op[fun + 4].text
                   : op[0].text.ends_with("_unary") ? "exp"
                                                    : "add";
  std::vector<std::string> dimensions, maps;
  for (size_t index = 0; index < types.back().getRank(); ++index)
    dimensions.push_back("d" + std::to_string(index));
  std::string all = llvm::join(dimensions, ", ");
  for (const TypeText &type : types)
    maps.push_back(llvm::formatv("affine_map<({0}) -> ({1})>", all,
                                 type.getRank() == 0 ? "" : all));
  editor.rename("linalg.elementwise");
  return editor.insertAfter(
      0,
      llvm::formatv(" kind=#linalg.elementwise_kind<{0}> indexing_maps = [{1}]",
                    kind, llvm::join(maps, ", ")));
}

static bool hideWinogradSizes(OpEditor &editor) {
  const OpText &op = editor.op;
  return std::min(op.find("m"), op.findAttribute("m")) < op.size() &&
         editor.makeOpaque();
}

static bool spellOutKind(OpEditor &editor) {
  return editor.op[1].is(Less) &&
         editor.insertBefore(1, " kind=#linalg.elementwise_kind");
}

//===----------------------------------------------------------------------===//
// vector
//===----------------------------------------------------------------------===//

static bool renameToBroadcast(OpEditor &editor) {
  if (std::optional<size_t> types = findTypes(editor.op))
    editor.insertBefore(*types, editor.readType(*types).element + " to ");
  return editor.rename("vector.broadcast");
}

/// `vector.extractelement %v[%i : index] : V`, and `insertelement`.
static bool dropElementSuffix(OpEditor &editor) {
  const OpText &op = editor.op;
  std::optional<size_t> types = findTypes(op);
  size_t colon = op.find(":", op.find("[") + 1);
  // The new ops take no other position than an index.
  if (!types || (colon < op.size() && !op[colon + 1].isWord("index")))
    return editor.makeOpaque();
  if (colon < op.size())
    editor.replace(colon, colon + 2, "");
  bool inserts = op[0].text.contains("insert");
  editor.insertBefore(*types, editor.readType(*types).element +
                                  (inserts ? " into " : " from "));
  return editor.rename(inserts ? "vector.insert" : "vector.extract");
}

static bool useDenseArray(OpEditor &editor) {
  const OpText &op = editor.op;
  for (StringRef key : {"mask", "mask_dim_sizes", "reduction_dims"})
    if (size_t list = op.findAttribute(key) + 2; op[list].is(LeftSquare)) {
      StringRef elements = op.getText(list + 1, op.skip(list) - 1);
      return editor.replace(list, op.skip(list),
                            (elements.empty() ? "array<i64" : "array<i64: ") +
                                elements + ">");
    }
  return false;
}

static bool moveWarpToGpu(OpEditor &editor) {
  for (const syntax::Region &region : editor.op.statement.regions)
    for (const syntax::Block &block : region.blocks)
      for (const syntax::Statement &inner : block.statements)
        if (Token name = editor.tree.getName(inner);
            name.getName() == "vector.yield")
          editor.edits.push_back(
              {name.range(), name.is(String) ? "\"gpu.yield\"" : "gpu.yield"});
  return editor.rename("gpu.warp_execute_on_lane_0");
}

llvm::ArrayRef<Difference> getDifferences() {
  using enum MlirRelease;
  static constexpr Difference table[] = {
      // Older spellings.
      {"to-memref", "bufferization.to_memref", {V19, V20}, renameToBuffer},
      {"one-type",
       "bufferization.to_memref bufferization.to_tensor",
       {V19, V19},
       addTensorType},
      {"assume-alignment",
       "memref.assume_alignment",
       {V19, V20},
       addAlignedResult},
      {"tensor-pack", "tensor.pack tensor.unpack", {V19, V20}, moveToLinalg},
      {"map-without-output", "linalg.map", {V19, V21}, addOutputArgument},
      {"trailing-maps", "linalg.matmul", {V20, V20}, moveIndexingMaps},
      {"matmul-transpose",
       "linalg.matmul_transpose_a linalg.matmul_transpose_b "
       "linalg.batch_matmul_transpose_a linalg.batch_matmul_transpose_b",
       {V19, V21},
       spellOutTranspose},
      {"elemwise",
       "linalg.elemwise_unary linalg.elemwise_binary",
       {V19, V20},
       renameToElementwise},
      {"winograd-sizes",
       "linalg.winograd_filter_transform linalg.winograd_input_transform "
       "linalg.winograd_output_transform",
       {V19, V20},
       hideWinogradSizes},
      {"dynamic-basis",
       "affine.delinearize_index",
       {V19, V19},
       addDynamicBasis},
      {"vector-lists",
       "vector.constant_mask vector.multi_reduction vector.shuffle",
       {V19, V19},
       useDenseArray},
      {"splat", "vector.splat", {V19, V21}, renameToBroadcast},
      {"vector-element",
       "vector.extractelement vector.insertelement",
       {V19, V21},
       dropElementSuffix},
      {"vector-matrix",
       "vector.matrix_multiply vector.flat_transpose",
       {V19, V21},
       makeOpaque},
      {"vector-reshape", "vector.reshape", {V19, V19}, makeOpaque},
      {"vector-warp",
       "vector.warp_execute_on_lane_0",
       {V19, V19},
       moveWarpToGpu},
      {"printf-without-comma", "gpu.printf", {V19, V19}, addPrintfComma},
      {"module-end", "gpu.module_end", {V19, V19}, makeOpaque},
      {"step-vector",
       "llvm.intr.experimental.stepvector",
       {V19, V19},
       renameToStepVector},
      {"operand-bundles",
       "llvm.call llvm.call_intrinsic llvm.intr.assume llvm.invoke",
       {V19, V19},
       addEmptyBundles},
      {"lifetime-size",
       "llvm.intr.lifetime.start llvm.intr.lifetime.end",
       {V19, V21},
       dropLifetimeSize},
      {"structors",
       "llvm.mlir.global_ctors llvm.mlir.global_dtors",
       {V19, V20},
       hideStructorsWithoutData},
      {"pointer-vector", pointerVectorType, {V19, V20}, useBuiltinVectors},
      {"nvvm-shared",
       "nvvm.cp.async.mbarrier.arrive.shared nvvm.mbarrier.arrive.shared "
       "nvvm.mbarrier.arrive.expect_tx.shared nvvm.mbarrier.init.shared "
       "nvvm.mbarrier.arrive.nocomplete.shared nvvm.mbarrier.inval.shared "
       "nvvm.mbarrier.test.wait.shared nvvm.mbarrier.try_wait.parity.shared "
       "nvvm.prefetch.tensormap",
       {V19, V21},
       makeOpaque},
      {"ballot-and-wait",
       "nvvm.vote.ballot.sync rocdl.waitcnt",
       {V19, V20},
       makeOpaque},
      {"vector-tiles",
       "amx.tile_load amx.tile_mulf amx.tile_muli amx.tile_store amx.tile_zero",
       {V19, V19},
       hideVectorTiles},
      {"tile-operands",
       "amx.tile_load amx.tile_store",
       {V20, V21},
       groupTileOperands},
      {"variable-type",
       "acc.attach acc.cache acc.copyin acc.copyout acc.create "
       "acc.declare_device_resident acc.declare_link acc.deviceptr "
       "acc.firstprivate acc.getdeviceptr acc.nocreate acc.present acc.private "
       "acc.reduction acc.update_device acc.update_host acc.use_device",
       {V19, V19},
       addVariableType},
      {"recipe-clauses",
       "acc.loop acc.parallel acc.serial",
       {V19, V21},
       hideRecipeClauses},
      {"without-recipe",
       "acc.firstprivate acc.private acc.reduction",
       {V19, V21},
       hideWithoutRecipe},
      {"reduction-regions",
       "acc.reduction.recipe omp.declare_reduction",
       {V19, V21},
       addReductionRegions},
      {"wrapper-terminator",
       "omp.distribute omp.simd omp.taskloop omp.wsloop",
       {V19, V19},
       dropWrapperTerminator},
      {"omp-operand-groups",
       "omp.distribute omp.sections omp.simd omp.single omp.target omp.task "
       "omp.taskloop omp.teams omp.wsloop",
       {V19, V19},
       hideFewerOperandGroups},
      {"device-operand-groups",
       "acc.kernels acc.loop nvvm.barrier",
       {V19, V21},
       hideFewerOperandGroups},
      {"tosa-modes",
       "tosa.apply_scale tosa.argmax tosa.clamp tosa.max_pool2d tosa.maximum "
       "tosa.minimum tosa.reduce_max tosa.reduce_min tosa.rescale tosa.resize",
       {V20, V21},
       spellOutTosaModes},
      {"tosa-names", "tosa.int_div tosa.reduce_prod", {V19, V20}, renameTosaOp},
      {"tosa-value",
       "tosa.const tosa.const_shape",
       {V19, V20},
       renameTosaValue},
      {"tosa-fully-connected", "tosa.fully_connected", {V19, V20}, makeOpaque},
      {"tosa-draft",
       "tosa.avg_pool2d tosa.clamp tosa.conv2d tosa.conv3d "
       "tosa.depthwise_conv2d tosa.matmul tosa.mul tosa.negate tosa.pad "
       "tosa.rescale tosa.reshape tosa.resize tosa.slice tosa.tile "
       "tosa.transpose tosa.transpose_conv2d",
       {V19, V20},
       hideTosaDraft},

      // Newer spellings, beyond those that InherentAttributes.h reads.
      {"elementwise-kind", "linalg.elementwise", {Main, Main}, spellOutKind},
      {"tosa-constant", "tosa.const", {Main, Main}, spellConstantGenerically},
      {"barrier-clauses", "gpu.barrier", {Main, Main}, moveBarrierClausesIn},
      {"lead-dimension",
       "gpu.subgroup_mma_load_matrix gpu.subgroup_mma_store_matrix",
       {Main, Main},
       moveLeadDimensionIn},
      {"scheduling-mask",
       "rocdl.sched.barrier rocdl.sched.group.barrier",
       {Main, Main},
       dropSchedulingMask},

      // MLIR 22's own spellings that another release rejects.
      {"alignment-in-dictionary",
       "memref.alloc memref.alloca memref.global",
       {V19, V22},
       moveAlignmentOut},
      {"both-types",
       "bufferization.to_memref bufferization.to_tensor",
       {V20, Main},
       hasBothTypes},
      {"newer-names",
       "bufferization.to_buffer linalg.elementwise linalg.pack linalg.unpack",
       {V21, Main},
       always},
      {"map-with-output", "linalg.map", {V22, Main}, mapsOutput},
      {"printf-with-comma", "gpu.printf", {V20, Main}, hasPrintfComma},
  };
  return table;
}

llvm::ArrayRef<const Difference *> findDifferences(StringRef opName) {
  static const auto byOp = [] {
    llvm::StringMap<llvm::SmallVector<const Difference *>> rows;
    for (const Difference &row : getDifferences())
      for (StringRef name : llvm::split(row.ops, ' '))
        rows[name].push_back(&row);
    return rows;
  }();
  auto found = byOp.find(opName);
  if (found == byOp.end())
    return {};
  return found->second;
}

std::string spellFor(MlirRelease release, StringRef text) {
  if (release == nativeRelease)
    return text.str();
  syntax::Tree tree(text);
  std::vector<TextEdit> edits;
  tree.walk([&](const syntax::Statement &statement, const syntax::Statement *) {
    for (const Difference *row :
         findDifferences(tree.getName(statement).getName())) {
      if (row->releases.contains(release) ||
          !row->releases.contains(nativeRelease))
        continue;
      OpText op(tree, statement);
      if (OpEditor editor(tree, op); row->respell(editor))
        llvm::append_range(edits, editor.edits);
    }
  });
  return applyEdits(text, edits);
}

} // namespace memlint
