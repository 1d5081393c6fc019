#include "analyses/syntax/OpText.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint::syntax {

OpText::OpText(const Tree &tree, const Statement &statement)
    : statement(statement), text(tree.getText()) {
  llvm::StringRef own = text.take_front(statement.endBeforeLoc);
  llvm::ArrayRef<Region> regions = statement.regions;
  BracketStack brackets;
  Lexer lexer(own, statement.name.begin);
  do {
    const Token &token = tokens.emplace_back(lexer.next());
    depths.push_back(brackets.size());
    brackets.add(token.kind);
    if (!regions.empty() && token.begin == regions.front().range.begin) {
      lexer = Lexer(own, std::max(token.end(), regions.front().range.end - 1),
                    /*startsLine=*/false);
      regions = regions.drop_front();
    }
  } while (!tokens.back().is(TokenKind::End));
}

size_t OpText::find(llvm::StringRef wanted, size_t from) const {
  size_t depth = getDepth(from);
  for (size_t index = from; index < size() && depths[index] >= depth; ++index)
    if (depths[index] == depth && tokens[index].text == wanted)
      return index;
  return size();
}

size_t OpText::findAt(Offset offset) const {
  auto own = llvm::ArrayRef(tokens).drop_back();
  return llvm::partition_point(
             own, [&](const Token &token) { return token.begin < offset; }) -
         own.begin();
}

size_t OpText::skip(size_t index) const {
  size_t depth = getDepth(index);
  do
    ++index;
  while (index < size() && depths[index] > depth);
  return std::min(index, size());
}

TextRange OpText::getRange(size_t begin, size_t end) const {
  Offset start = (*this)[begin].begin;
  return {start, end <= begin ? start : (*this)[end - 1].end()};
}

bool OpText::opensBody(size_t index) const {
  return llvm::any_of(statement.regions, [&](const Region &region) {
    return region.range.begin == (*this)[index].begin && !region.blocks.empty();
  });
}

size_t OpText::findAttribute(llvm::StringRef key) const {
  for (size_t index = 1; index < size(); index = skip(index)) {
    size_t brace = index + tokens[index].is(TokenKind::Less);
    if (!(*this)[brace].is(TokenKind::LeftBrace))
      continue;
    for (size_t entry = brace + 1; entry < size(); entry = find(",", entry) + 1)
      if (tokens[entry].getName() == key)
        return entry;
  }
  return size();
}

} // namespace memlint::syntax
