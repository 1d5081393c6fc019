// A module as text for the engine, and the way back from that text to IR.
//
// The text has a number in place of each location, and a name in place of each
// large constant and distinct attribute, so that all of them come back intact.

#ifndef MEMLINT_SERVER_PASSES_PRINTEDMODULE_H
#define MEMLINT_SERVER_PASSES_PRINTEDMODULE_H

#include "analyses/engine/Document.h"
#include "mlir/IR/BuiltinOps.h"

namespace memlint::passes {

class PrintedModule {
public:
  /// Prints with the host's dialects, which must be in its context's registry.
  /// Use it on a stack of `parserStackBytes`.
  PrintedModule(mlir::ModuleOp module, const Settings &settings);

  Document &getDocument() { return *document; }

  /// Prints again in the generic form if the ops' own syntax leaves something
  /// out, such as the attributes of an implicit terminator. Call it first.
  void makeLossless();

  /// The location of the innermost op that was printed at this offset.
  mlir::Location getLocation(Offset offset);

  /// Parses the edited text. A new op gets the location of its first operand.
  /// Null after an error, which goes to the context.
  mlir::OwningOpRef<mlir::ModuleOp> parse(llvm::ArrayRef<TextEdit> edits);

private:
  void hideLocations();
  void hideConstants();
  void restore(mlir::ModuleOp parsed);

  mlir::ModuleOp module;
  /// What is printed.
  mlir::OwningOpRef<mlir::ModuleOp> copy;
  std::vector<mlir::Location> locations;
  std::vector<mlir::Attribute> constants;
  std::optional<Document> document;

  /// The ops of the units that were asked about, outer ones first: each one's
  /// range in its unit, and its number.
  llvm::DenseMap<const Unit *, std::vector<std::pair<TextRange, unsigned>>>
      opsByUnit;
};

} // namespace memlint::passes

#endif // MEMLINT_SERVER_PASSES_PRINTEDMODULE_H
