// Holds a syntax tree to its text, for the property test and the fuzzer.

#ifndef MEMLINT_TEST_FUZZ_TREEPRINTER_H
#define MEMLINT_TEST_FUZZ_TREEPRINTER_H

#include "analyses/syntax/OpText.h"

#include <string>

namespace memlint {

/// Prints the text again from its tree: each token from the node that owns it,
/// and between two tokens only blanks and comments. A byte that the tree has
/// lost, doubled or misplaced makes the result differ from the text.
class TreePrinter {
public:
  explicit TreePrinter(const syntax::Tree &tree) : tree(tree) {
    addBlocks(tree.getBody());
    addGap(tree.getText().size());
  }

  std::string text;
  /// Every node's kind and range, in order.
  std::string shape;

private:
  void note(char kind, TextRange range) {
    shape +=
        kind + std::to_string(range.begin) + "-" + std::to_string(range.end);
  }

  void addGap(Offset end) {
    llvm::StringRef source = tree.getText().take_front(end);
    if (end < position || !Lexer(source, position).next().is(TokenKind::End))
      text += "<lost>";
    text += source.substr(position);
  }

  void add(TextRange range) {
    addGap(range.begin);
    text += range.slice(tree.getText());
    position = range.end;
  }

  void addBlocks(const syntax::Region &region) {
    for (const syntax::Block &block : region.blocks) {
      note('b', block.header);
      if (block.header.size() != 0)
        add(block.header);
      for (const syntax::Statement &statement : block.statements)
        addStatement(statement);
    }
  }

  void addStatement(const syntax::Statement &statement) {
    note('s', statement.range);
    for (TextRange value : statement.values)
      note('v', value);
    add({statement.range.begin, statement.name.begin});
    syntax::OpText op(tree, statement);
    llvm::ArrayRef<syntax::Region> regions = statement.regions;
    for (size_t index = 0; index < op.size(); ++index) {
      // The last token of a region that is never closed is its last op's.
      if (op[index].end() <= position)
        continue;
      add(op[index].range());
      if (!regions.empty() && regions[0].range.begin == op[index].begin) {
        note('r', regions[0].range);
        addBlocks(regions.consume_front());
      }
    }
    if (statement.locBegin)
      add({*statement.locBegin, statement.range.end});
    if (position != statement.range.end || !regions.empty())
      text += "<misplaced>";
  }

  const syntax::Tree &tree;
  Offset position = 0;
};

} // namespace memlint

#endif // MEMLINT_TEST_FUZZ_TREEPRINTER_H
