// What a fix is told about the request, and about the file around its unit.

#ifndef MEMLINT_ANALYSES_FIXES_EDIT_FIXCONTEXT_H
#define MEMLINT_ANALYSES_FIXES_EDIT_FIXCONTEXT_H

#include "analyses/parse/MlirRelease.h"
#include "analyses/placing/MemoryPlan.h"

#include <functional>
#include <memory>
#include <string>

namespace memlint {

class FileView;
class NameIndex;

struct FixOptions {
  PlanOptions plan;
  /// Allows `elevate` on a buffer that escapes, and `program-arena` to add an
  /// argument to a public function.
  bool unsafe = false;
  /// Allows the repairs that rest on a presumption.
  bool presumes = false;
  /// Lets a fix of the whole unit also repair `cross-block-dealloc`. That code
  /// is correct, so it changes only if the user names the fix or raises the
  /// diagnostic to a warning or an error.
  bool repairsCrossBlock = false;
};

/// What a fix must know about the file around its unit.
struct FixContext {
  FixOptions options;
  /// For a fix that edits several functions: the file, and this unit in it.
  FileView *file = nullptr;
  unsigned unit = 0;
  /// The unit's line end, and the white space before its first token.
  std::string newline = "\n";
  std::string indent;
  /// The release whose spelling the file has.
  MlirRelease release = nativeRelease;
  /// The nearest symbol table is a `builtin.module`, written or implied.
  bool isInBuiltinModule = true;
  /// The function may be called again while it runs.
  bool canReenter = false;
  /// A parallel region in this file calls it, directly or not.
  bool isCalledConcurrently = false;
  /// Code outside the file can reach the function.
  bool isCallableFromOutside = true;
  /// Why a call in the file cannot give up its argument 0 for an arena of this
  /// size and alignment; or empty.
  std::function<std::string(uint64_t bytes, uint64_t alignment)>
      findObstacleInCallers;
  /// Returns `base`, or else `base_0`, `base_1`, ...: a name that the symbol
  /// table lacks and that no earlier call returned.
  std::function<std::string(llvm::StringRef base)> reserveSymbol;
  /// Made when it is first needed. It has the names that the edits built so far
  /// define, so that proposals for one unit can be applied together.
  std::shared_ptr<NameIndex> names;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_FIXES_EDIT_FIXCONTEXT_H
