#include "analyses/parse/OpEditor.h"

#include "analyses/parse/OpaqueOps.h"

using llvm::StringRef;

namespace memlint {

using enum TokenKind;

static TypeText takeApart(StringRef type) {
  auto [kind, rest] = type.split('<');
  if (kind != "memref" && kind != "tensor" && kind != "vector")
    return {.element = type};
  StringRef element = rest;
  while (true) {
    StringRef next = element.ltrim("0123456789?*[] ");
    if (next.size() == element.size() || !next.consume_front("x"))
      break;
    element = next;
  }
  BracketStack brackets;
  Lexer lexer(element);
  Token token = lexer.next();
  for (; !token.is(End) && !(brackets.empty() && token.is(Comma, Greater));
       token = lexer.next())
    brackets.add(token.kind);
  return {rest.drop_back(element.size()), element.take_front(token.begin), true,
          kind == "vector"};
}

TypeText OpEditor::readType(size_t index) const {
  StringRef type = op.getText(index, op.skipAngles(index));
  // An alias names only earlier ones, which also ends a cycle.
  Offset user = op.statement.range.begin;
  while (const syntax::Statement *alias = tree.findAlias(type)) {
    if (alias->range.begin >= std::exchange(user, alias->range.begin))
      break;
    syntax::OpText definition(tree, *alias);
    type = definition.getText(2, definition.skipAngles(2));
  }
  return takeApart(type);
}

llvm::SmallVector<TypeText> OpEditor::readTypeList(size_t bracket) const {
  llvm::SmallVector<TypeText> types;
  if (!op[bracket].is(LeftParen))
    return types;
  for (size_t before = op.find(":", bracket + 1); before < op.size();
       before = op.find(",", before + 1))
    types.push_back(readType(before + 1));
  return types;
}

bool OpEditor::replace(size_t begin, size_t end, const llvm::Twine &text) {
  edits.push_back({op.getRange(begin, end), text.str()});
  return true;
}

bool OpEditor::insertAfter(size_t index, const llvm::Twine &text) {
  edits.push_back({{op[index].end(), op[index].end()}, text.str()});
  return true;
}

bool OpEditor::replaceWithEntries(size_t begin, size_t end,
                                  const llvm::Twine &entries) {
  if (!op[end].is(LeftBrace))
    return replace(begin, end, "{" + entries + "}");
  return replace(begin, end + 1,
                 "{" + entries + (op[end + 1].is(RightBrace) ? "" : ", "));
}

bool OpEditor::addProperties(const llvm::Twine &entries) {
  size_t list = op.skip(1);
  if (op[list].is(LeftSquare))
    list = op.skip(list);
  if (op[list].text != "<")
    return insertAfter(list - 1, " <{" + entries + "}>");
  return insertAfter(list + 1,
                     entries + (op[list + 2].is(RightBrace) ? "" : ", "));
}

bool OpEditor::rename(const llvm::Twine &name) {
  return op.isGeneric() ? replace(0, 1, "\"" + name + "\"")
                        : replace(0, 1, name);
}

bool OpEditor::makeOpaque() {
  return rename(syntheticDialect + "." + op[0].getName());
}

} // namespace memlint
