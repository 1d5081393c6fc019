// Builds small edits to a unit's text, in the layout of the text around them.

#ifndef MEMLINT_ANALYSES_FIXES_EDIT_EDITOR_H
#define MEMLINT_ANALYSES_FIXES_EDIT_EDITOR_H

#include "analyses/eligibility/Obstacles.h"
#include "analyses/fixes/edit/FixContext.h"
#include "analyses/placing/UnitAnalysis.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Error.h"

namespace memlint {

/// Lines of code, indented relative to wherever they go.
using Lines = std::vector<std::string>;

/// `head {`, the body indented, and `}`.
Lines wrapInBraces(llvm::StringRef head, const Lines &body);

llvm::Error refuse(const llvm::Twine &reason);

class Editor {
public:
  Editor(const UnitAnalysis &analysis, FixContext &context)
      : analysis(analysis), facts(analysis.getFacts()),
        unit(analysis.getUnit()), context(context), text(unit.getText()) {}

  const UnitAnalysis &analysis;
  const BufferFacts &facts;
  const ParsedUnit &unit;
  FixContext &context;

  std::string getName(mlir::Value value) const {
    return unit.getValueName(value);
  }
  /// The value's type, as its alloc spells it if it has one.
  std::string getType(mlir::Value value) const;
  /// `%a : memref<...>`.
  std::string getOperand(mlir::Value value) const {
    return getName(value) + " : " + getType(value);
  }
  llvm::StringRef getText(mlir::Operation *op) const;
  /// The op's `loc(...)` after a space, or nothing.
  std::string getLoc(mlir::Operation *op) const;
  /// The op's discardable attributes after a space, or nothing.
  static std::string getAttributes(mlir::Operation *op);
  /// `prefix`, such as `%ptr`, and the value's name if there is one, made so
  /// that no name in the unit starts with it.
  std::string reserveName(llvm::StringRef prefix, mlir::Value value = {});
  /// Whether a definition of the value's name before `op` would clash.
  bool wouldClash(mlir::Value value, mlir::Operation *op);

  void replace(TextRange range, std::string replacement) {
    edits.push_back({range, std::move(replacement)});
  }
  /// Replaces all of the op but its result names and its `loc()`.
  void rewrite(mlir::Operation *op, std::string replacement);
  void rename(mlir::Value value, llvm::StringRef name);
  /// Only the uses within the range.
  void rename(mlir::Value value, llvm::StringRef name, TextRange within);
  /// An `scf.if` that this leaves empty goes too. Comments stay.
  void erase(mlir::Operation *op) { erased.insert(op); }
  /// Erases the frees, or just their entries in a `bufferization.dealloc`.
  void eraseFrees(llvm::ArrayRef<const FreeSite *> frees);

  /// Above the comments that stand directly above the op.
  void insertBefore(mlir::Operation *op, const Lines &lines);
  void insertAfter(mlir::Operation *op, const Lines &lines);
  /// Above the unit, in its module.
  void insertDeclaration(const llvm::Twine &line);
  /// At the start of a region of an `scf.if`, which may be an absent else.
  void insertInBranch(mlir::Region &region, const Lines &lines);
  /// Sends one of the terminator's edges through a new block with these lines.
  void splitEdge(mlir::Operation *terminator, unsigned successor,
                 const Lines &lines);
  /// Sends the edge to another label, with the operands that it has. Returns
  /// the old label.
  llvm::StringRef redirectEdge(mlir::Operation *terminator, unsigned successor,
                               std::string label);
  /// A new block after the terminator's. `head` is its label and arguments.
  void insertBlock(mlir::Operation *terminator, llvm::StringRef head,
                   const Lines &lines);

  void clear();
  bool isEmpty() const {
    return edits.empty() && erased.empty() && droppedEntries.empty();
  }
  llvm::Expected<std::vector<TextEdit>> finish();

private:
  NameIndex &getNames();
  TextRange getRange(mlir::Operation *op);
  const syntax::Statement *getBranch(mlir::Operation *terminator,
                                     unsigned successor);
  Offset getLineStart(Offset offset) const;
  std::optional<llvm::StringRef> getIndent(Offset offset) const;
  std::string getIndentOfLine(Offset offset) const;
  std::optional<Offset> getNextLine(Offset offset, bool skipsComment) const;
  std::string join(const Lines &lines, llvm::StringRef indent) const;

  void rewriteDealloc(mlir::Operation *op,
                      const llvm::DenseSet<mlir::Value> &dropped);
  void eraseEmptiedBranches();
  void eraseText(TextRange range);

  llvm::StringRef text;
  std::vector<TextEdit> edits, renamings;
  llvm::SetVector<mlir::Operation *> erased;
  llvm::MapVector<mlir::Operation *, llvm::DenseSet<mlir::Value>>
      droppedEntries;

  std::string failure;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_FIXES_EDIT_EDITOR_H
