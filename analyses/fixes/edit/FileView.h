// What the engine lends to a fix that edits several functions.

#ifndef MEMLINT_ANALYSES_FIXES_EDIT_FILEVIEW_H
#define MEMLINT_ANALYSES_FIXES_EDIT_FILEVIEW_H

#include "analyses/fixes/edit/FixContext.h"
#include "analyses/placing/UnitAnalysis.h"
#include "llvm/Support/Error.h"

namespace memlint {

/// A function, and the private ones that allocate and that only it can reach.
struct Program {
  /// Units, with callees before their callers and the entry last.
  std::vector<unsigned> functions;
  /// Why they cannot share an arena; or empty.
  std::string refusal;
  /// Some op in the file names the entry.
  bool isEntryNamed = false;
};

class FileView {
public:
  virtual ~FileView() = default;

  /// Null unless the unit is the entry of a program that allocates.
  virtual const Program *findProgram(unsigned unit) = 0;

  /// Null if the unit has an error of syntax.
  virtual std::shared_ptr<const UnitAnalysis> getAnalysis(unsigned unit) = 0;
  virtual FixContext makeContext(unsigned unit) = 0;
  /// The budget of the whole program, which a context's options have narrowed.
  virtual const MemoryBudget &getBudget() const = 0;

  /// Adds edits of another unit to the proposal that is being built.
  virtual llvm::Error addEdits(unsigned unit, const ParsedUnit &parsed,
                               std::vector<TextEdit> edits) = 0;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_FIXES_EDIT_FILEVIEW_H
