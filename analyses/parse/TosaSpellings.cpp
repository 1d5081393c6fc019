#include "analyses/parse/TosaSpellings.h"

#include "llvm/ADT/StringSwitch.h"

using llvm::StringRef;
using memlint::syntax::OpText;

namespace memlint {

using enum TokenKind;

bool renameTosaOp(OpEditor &editor) {
  return editor.rename(editor.op[0].getName() == "tosa.int_div"
                           ? "tosa.intdiv"
                           : "tosa.reduce_product");
}

bool renameTosaValue(OpEditor &editor) {
  size_t key = editor.op.findAttribute("value");
  return key < editor.op.size() && editor.replace(key, key + 1, "values");
}

/// MLIR 22 has only the generic form of `tosa.const`.
bool spellConstantGenerically(OpEditor &editor) {
  const OpText &op = editor.op;
  if (op.isGeneric())
    return false;
  if (op[1].isWord("values") && op[2].is(LeftParen))
    editor.replaceWithEntries(1, op.skip(2),
                              "values = " + op.getText(3, op.skip(2) - 1));
  return editor.replace(0, 1, "\"tosa.const\"") && editor.insertAfter(0, "()");
}

/// Version 1.0 of TOSA turned many attributes into operands, and one back.
bool hideTosaDraft(OpEditor &editor) {
  const OpText &op = editor.op;
  StringRef name = op[0].getName().split('.').second;
  if (name == "clamp")
    return op.findAttribute("min_int") < op.size() && editor.makeOpaque();
  size_t operands = llvm::StringSwitch<size_t>(name)
                        .Cases({"matmul", "mul", "pad", "transpose"}, 2)
                        .Default(name.contains("conv") ? 3 : 1);
  return op.statement.values.size() == operands && editor.makeOpaque();
}

bool spellOutTosaModes(OpEditor &editor) {
  const OpText &op = editor.op;
  for (StringRef key : {"nan_mode", "rounding_mode", "mode"})
    if (size_t value = op.findAttribute(key) + 2; op[value].is(String))
      editor.replace(value, value + 1,
                     "#tosa." + (key == "mode" ? "resize_mode" : key) + "<" +
                         op[value].getName() + ">");
  return !editor.edits.empty();
}

} // namespace memlint
