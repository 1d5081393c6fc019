#include "analyses/fixes/Signatures.h"

#include "analyses/syntax/OpText.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace memlint {

/// `open` is the token of the list's `(`.
static void addToList(Editor &editor, const syntax::OpText &op, size_t open,
                      ArrayRef<std::string> items, bool isFirst = false) {
  size_t close = op.skip(open) - 1;
  Offset at = op.getRange(open, isFirst ? open + 1 : close).end;
  std::string text = llvm::join(items, ", ");
  if (close != open + 1)
    text = isFirst ? text + ", " : ", " + text;
  editor.replace({at, at}, text);
}

static llvm::Error refuseForm(Operation *op) {
  return refuse(quote(op) + " would need new operands, and is not written in "
                            "its usual custom form");
}

llvm::Error addParameters(Editor &editor, ArrayRef<ArenaValue> parameters,
                          bool isFirst) {
  Operation *function = editor.facts.getRoot();
  const syntax::Statement *statement = editor.unit.getStatement(function);
  if (!statement)
    return refuseForm(function);
  syntax::OpText op(editor.unit.getTree(), *statement);
  size_t open = op.find("(");
  if (op.isGeneric() || open == op.size())
    return refuseForm(function);
  addToList(editor, op, open,
            llvm::map_to_vector(parameters,
                                [](const ArenaValue &parameter) {
                                  return parameter.name + ": " + parameter.type;
                                }),
            isFirst);
  return llvm::Error::success();
}

llvm::Error addArguments(Editor &editor, Operation *call,
                         ArrayRef<ArenaValue> arguments) {
  const syntax::Statement *statement = editor.unit.getStatement(call);
  if (!statement)
    return refuseForm(call);
  syntax::OpText op(editor.unit.getTree(), *statement);
  size_t types = op.find(":") + 1;
  if (!op[types].is(TokenKind::LeftParen))
    return refuseForm(call);
  addToList(editor, op, op.find("("),
            llvm::map_to_vector(arguments, std::mem_fn(&ArenaValue::name)));
  addToList(editor, op, types,
            llvm::map_to_vector(arguments, std::mem_fn(&ArenaValue::type)));
  return llvm::Error::success();
}

} // namespace memlint
