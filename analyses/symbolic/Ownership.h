// The path-sensitive ownership analysis, and what it proves.
//
// It runs the unit once on symbolic inputs. Each fact, such as "this buffer is
// freed", is a boolean function of the program's conditions, so paths merge and
// are never listed. docs/analysis.md says what it assumes.

#ifndef MEMLINT_ANALYSES_SYMBOLIC_OWNERSHIP_H
#define MEMLINT_ANALYSES_SYMBOLIC_OWNERSHIP_H

#include "analyses/common/Code.h"
#include "analyses/model/AliasGraph.h"

namespace memlint {

struct CheckerKind;

namespace symbolic {
class Checker;
class Machine;
using MakeChecker = std::unique_ptr<Checker> (*)(Machine &,
                                                 const CheckerKind &);

/// For debugging: prints the state after each op that changes it, until it is
/// given null. Call it while no analysis runs.
void traceTo(llvm::raw_ostream *out);
} // namespace symbolic

struct CheckerKind {
  Code code;
  /// No fix may rewrite a buffer that has such a fault, or may have one.
  bool blocksRewrites;
  symbolic::MakeChecker make;
};

/// What the program was doing to the buffer.
enum class Event : uint8_t { Access, Return, Free, Escape, Drop };

/// One thing that happens on the way to a fault.
struct Circumstance {
  mlir::Operation *op = nullptr;
  /// The op's condition; null if the op is a loop or has no single condition.
  mlir::Value condition;
  /// For a loop, `holds` says whether it runs more than this many times.
  std::optional<unsigned> iterations;
  /// For a switch, `holds` says whether `condition` has this value.
  std::optional<int64_t> label;
  bool holds = false;
};

/// A fault on a feasible path.
struct Fault {
  Code code;
  Event event;
  bool blocksRewrites;
  /// Where to report it.
  mlir::Operation *op;
  /// The name through which `op` reaches the buffer.
  mlir::Value value;
  /// Null if the analysis lost track of where it came from.
  const Buffer *buffer = nullptr;
  /// What freed the buffer, if that is known.
  mlir::Operation *freedBy = nullptr;
  /// The loop op or header terminator, if it takes a later iteration.
  mlir::Operation *loop = nullptr;
  unsigned iteration = 0;
  std::vector<Circumstance> circumstances;
  /// It happens whenever `op` runs.
  bool isUnconditional = false;
  /// `op` is in a task that has not been awaited when the buffer is freed.
  bool isRace = false;
  /// For a race that is reported at the free: the call that starts the task.
  mlir::Operation *holder = nullptr;
  /// Its position in the summary's `latentFaults`, if it is one.
  std::optional<unsigned> latent;
};

struct BufferVerdict {
  /// Some path frees it or hands it on.
  bool isReleased = false;
  /// Some path may leave the unit without freeing it.
  bool mayOutliveUnit = false;
  bool isAllocated = false;
  bool leaks = false;
  bool hasError = false;
  /// An error is possible, or the analysis did not follow the buffer.
  bool isUndecided = false;
};

/// Something that the analysis left out.
struct Gap {
  mlir::Operation *op;
  std::string reason;
};

struct Ownership {
  /// In the order in which they were found.
  std::vector<Fault> faults;
  /// By buffer id.
  std::vector<BufferVerdict> verdicts;
  /// Frees that are right on some path, or may be.
  llvm::DenseSet<mlir::Operation *> usefulFrees;
  /// The ops at which an error is possible but not certain.
  llvm::DenseMap<mlir::Operation *, Code> doubts;
  std::vector<Gap> gaps;
  /// Null unless the root is a function with a body.
  SummaryRef summary;
  Triggers triggers;
  /// The floating-point constants whose values were read. No other's matters.
  llvm::DenseSet<mlir::Operation *> readReals;
};

Ownership analyseOwnership(const Timeline &timeline, const EffectModel &model,
                           const AliasGraph &aliases,
                           llvm::ArrayRef<CheckerKind> checkers);

} // namespace memlint

#endif // MEMLINT_ANALYSES_SYMBOLIC_OWNERSHIP_H
