#include "analyses/parse/TargetSpellings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;
using memlint::syntax::OpText;

namespace memlint {

using enum TokenKind;

constexpr StringRef segmentsKey = "operandSegmentSizes";

//===----------------------------------------------------------------------===//
// gpu and rocdl
//===----------------------------------------------------------------------===//

static size_t findPrinted(const OpText &op) {
  return op[2].is(LeftBrace) ? op.skip(2) : 2;
}

bool addPrintfComma(OpEditor &editor) {
  size_t first = findPrinted(editor.op);
  return !editor.op.isGeneric() && editor.op[first].is(Value) &&
         editor.insertBefore(first, ", ");
}

bool hasPrintfComma(OpEditor &editor) {
  return !editor.op.isGeneric() && editor.op[findPrinted(editor.op)].is(Comma);
}

/// MLIR 22's barrier orders every memory space, for the whole workgroup. The
/// clauses stay as attributes, so that nothing takes it for that one.
bool moveBarrierClausesIn(OpEditor &editor) {
  const OpText &op = editor.op;
  llvm::SmallVector<std::string, 2> entries;
  size_t end = 1;
  if (op[end].isWord("memfence") && op[end + 1].is(LeftSquare)) {
    size_t list = end + 1;
    end = op.skip(list);
    entries.push_back(("address_spaces = " + op.getText(list, end)).str());
  }
  if (op[end].isWord("scope") && op[end + 1].is(Less)) {
    entries.push_back(("scope = \"" + op[end + 2].text + "\"").str());
    end = op.skip(end + 1);
  }
  return !entries.empty() &&
         editor.replaceWithEntries(1, end, llvm::join(entries, ", "));
}

bool moveLeadDimensionIn(OpEditor &editor) {
  const OpText &op = editor.op;
  size_t key = op.find("leadDimension");
  if (!op[key + 1].is(Number))
    return false;
  bool transposes = op[key + 2].isWord("transpose");
  return editor.replaceWithEntries(key, key + 2 + transposes,
                                   "leadDimension = " + op[key + 1].text +
                                       " : index" +
                                       (transposes ? ", transpose" : ""));
}

/// The mask guides the scheduler, and says nothing about memory.
bool dropSchedulingMask(OpEditor &editor) {
  const OpText &op = editor.op;
  size_t end = 2;
  while (op[end].text == "|" && op[end + 1].is(Word))
    end += 2;
  return op[1].is(Word) && editor.replace(1, end, "0");
}

//===----------------------------------------------------------------------===//
// llvm
//===----------------------------------------------------------------------===//

bool renameToStepVector(OpEditor &editor) {
  return editor.rename("llvm.intr.stepvector");
}

bool addEmptyBundles(OpEditor &editor) {
  const OpText &op = editor.op;
  if (!op.isGeneric() || op.findAttribute("op_bundle_sizes") < op.size())
    return false;
  std::string entries = "op_bundle_sizes = array<i32>";
  if (size_t key = op.findAttribute(segmentsKey); key < op.size())
    editor.insertBefore(op.skipAngles(key + 2) - 1, ", 0");
  else if (op[0].getName() != "llvm.intr.assume")
    entries += llvm::formatv(", {0} = array<i32: {1}, 0>", segmentsKey,
                             op.statement.values.size());
  return editor.addProperties(entries);
}

/// MLIR 22's markers are about the whole of an alloca.
bool dropLifetimeSize(OpEditor &editor) {
  const OpText &op = editor.op;
  if (!op.isGeneric()) {
    size_t comma = op.find(",");
    return comma < op.size() && op[comma - 1].is(Number) &&
           editor.replace(1, comma + 1, "");
  }
  size_t list = op.skip(1);
  return op[list].is(Less) && op.findAttribute("size") == list + 2 &&
         editor.replace(list, op.skip(list), "");
}

bool hideStructorsWithoutData(OpEditor &editor) {
  const OpText &op = editor.op;
  return op.findAttribute("priorities") < op.size() &&
         op.findAttribute("data") == op.size() && editor.makeOpaque();
}

/// `!llvm.vec<4 x ptr>` and `!llvm.vec<? x 4 x ptr<1>>`. Inside another of
/// LLVM's types, the prefix is left out.
static void respellPointerVectors(OpEditor &editor, TextRange range) {
  static const llvm::Regex pattern("^(!llvm\\.)?vec< *(\\? *x *)?([0-9]+) *x *"
                                   "(!llvm\\.)?(ptr(<[0-9]+>)?) *>");
  constexpr size_t maxTypeBytes = 64;
  StringRef text = editor.tree.getText().take_front(range.end);
  Lexer lexer(text, range.begin);
  for (Token token = lexer.next(); !token.is(End); token = lexer.next()) {
    llvm::SmallVector<StringRef, 7> parts;
    if ((token.text != "!llvm.vec" && token.text != "vec") ||
        !pattern.match(text.substr(token.begin, maxTypeBytes), &parts))
      continue;
    auto end = static_cast<Offset>(token.begin + parts[0].size());
    editor.edits.push_back(
        {{token.begin, end},
         llvm::formatv(parts[2].empty() ? "vector<{0}x!llvm.{1}>"
                                        : "vector<[{0}]x!llvm.{1}>",
                       parts[3], parts[5])});
  }
}

bool useBuiltinVectors(OpEditor &editor) {
  const syntax::Statement &statement = editor.op.statement;
  Offset begin = statement.range.begin;
  for (const syntax::Region &region : statement.regions) {
    respellPointerVectors(editor, {begin, region.range.begin});
    for (const syntax::Block &block : region.blocks)
      respellPointerVectors(editor, block.header);
    begin = region.range.end;
  }
  respellPointerVectors(editor, {begin, statement.range.end});
  return !editor.edits.empty();
}

//===----------------------------------------------------------------------===//
// amx
//===----------------------------------------------------------------------===//

bool hideVectorTiles(OpEditor &editor) {
  const OpText &op = editor.op;
  for (size_t index = op.find(":"); index < op.size(); ++index)
    if (op.getDepth(index) <= 1 && op[index].is(Word, Type) &&
        editor.readType(index).isVector)
      return editor.makeOpaque();
  return false;
}

/// MLIR 22 takes an optional stride after the other operands.
bool groupTileOperands(OpEditor &editor) {
  const OpText &op = editor.op;
  bool stores = op[0].getName() == "amx.tile_store";
  size_t operands = op.statement.values.size(), others = stores ? 2 : 1;
  return op.isGeneric() && op.findAttribute(segmentsKey) == op.size() &&
         operands >= others &&
         editor.addProperties(llvm::formatv("{0} = array<i32: 1, {1}, {2}0>",
                                            segmentsKey, operands - others,
                                            stores ? "1, " : ""));
}

//===----------------------------------------------------------------------===//
// acc and omp
//===----------------------------------------------------------------------===//

bool addVariableType(OpEditor &editor) {
  const OpText &op = editor.op;
  return op.isGeneric() && op.findAttribute("varType") == op.size() &&
         editor.addProperties("varType = " +
                              editor.readType(op.find(":") + 2).element);
}

/// MLIR 22 names a recipe on the op that defines the operand.
bool hideRecipeClauses(OpEditor &editor) {
  const OpText &op = editor.op;
  for (StringRef clause : {"private", "firstprivate", "reduction"})
    if (op[op.find(clause) + 2].is(Symbol))
      return editor.makeOpaque();
  for (StringRef key :
       {"privatizations", "privatizationRecipes", "firstprivatizations",
        "firstprivatizationRecipes", "reductionRecipes"})
    if (op.findAttribute(key) < op.size())
      return editor.makeOpaque();
  return false;
}

bool hideWithoutRecipe(OpEditor &editor) {
  const OpText &op = editor.op;
  return std::min(op.find("recipe"), op.findAttribute("recipe")) == op.size() &&
         editor.makeOpaque();
}

/// Only the generic form spells out the optional regions that are empty.
bool addReductionRegions(OpEditor &editor) {
  const OpText &op = editor.op;
  llvm::ArrayRef<syntax::Region> regions = op.statement.regions;
  size_t count = regions.size();
  bool isOpenMp = op[0].getName().starts_with("omp.");
  if (!op.isGeneric() || (isOpenMp ? count != 4 && count != 5 : count != 2))
    return false;
  if (count == 4)
    editor.insertBefore(op.findAt(regions.front().range.begin), "{}, ");
  return editor.insertBefore(op.findAt(regions.back().range.end), ", {}");
}

bool dropWrapperTerminator(OpEditor &editor) {
  llvm::ArrayRef<syntax::Region> regions = editor.op.statement.regions;
  if (regions.size() != 1 || regions[0].blocks.size() != 1)
    return false;
  llvm::ArrayRef<syntax::Statement> body = regions[0].blocks[0].statements;
  if (body.size() != 2 ||
      editor.tree.getName(body.back()).getName() != "omp.terminator")
    return false;
  editor.edits.push_back({body.back().range, ""});
  return true;
}

/// The groups were also put in another order, so no operand is guessed.
bool hideFewerOperandGroups(OpEditor &editor) {
  const OpText &op = editor.op;
  size_t older = llvm::StringSwitch<size_t>(op[0].getName())
                     .Case("nvvm.barrier", 2)
                     .Case("omp.wsloop", 4)
                     .Cases({"omp.task", "omp.teams"}, 7)
                     .Cases({"acc.kernels", "omp.target"}, 8)
                     .Case("omp.taskloop", 9)
                     .Case("acc.loop", 10)
                     .Default(3);
  size_t key = op.findAttribute(segmentsKey), end = op.skipAngles(key + 2);
  return op.isGeneric() && op.getText(key, end).count(',') + 1 == older &&
         editor.makeOpaque();
}

} // namespace memlint
