// Collects what the analysis finds, and the story that goes with each fault.

#ifndef MEMLINT_ANALYSES_SYMBOLIC_FAULTLOG_H
#define MEMLINT_ANALYSES_SYMBOLIC_FAULTLOG_H

#include "analyses/symbolic/Heap.h"
#include "analyses/symbolic/Judge.h"
#include "analyses/symbolic/Ownership.h"

namespace memlint::symbolic {

class FaultLog {
public:
  FaultLog(Conditions &conditions, Heap &heap, const AliasGraph &aliases)
      : conditions(conditions), heap(heap), aliases(aliases) {}

  struct Context {
    /// The innermost loop that is past its first iteration.
    mlir::Operation *loop = nullptr;
    unsigned iteration = 0;
    /// An op that we cannot see into may test anything before it runs its
    /// region, so only an unconditional fault is certain there.
    bool isUnderUnknownOp = false;
  } context;

  /// Notes that the program tests `condition`, to explain faults by.
  void decide(Circumstance circumstance, Condition condition);

  /// Reports an error on whichever object `value` is, if `bad` is certain to
  /// hold somewhere on the current path. Returns whether it did.
  bool reportError(Fault fault, Pointer value, Condition bad);

  /// The steps of `reportError`, for a fault that is not about the current
  /// path.
  Judgement weigh(Condition reach, Condition bad);
  void suspect(Code code, mlir::Operation *op, Condition when) {
    suspicions.push_back({code, op, when});
  }
  void record(Fault fault, ObjectId id, const Judgement &judgement);

  /// The object may never be freed. `isDecided` says whether that was settled.
  void markSurvivor(ObjectId id, bool isDecided) {
    survivors.push_back(heap[id].site);
    openLeaks += !isDecided;
  }

  /// Notes whether the call sets off one of its callee's latent faults, which
  /// it does where `bad` holds.
  void checkCall(mlir::Operation *call, unsigned fault, bool isUnconditional,
                 Condition bad);

  /// When a fault may happen at an op, whether or not that was proved.
  struct Suspicion {
    Code code;
    mlir::Operation *op;
    Condition when;
  };
  llvm::ArrayRef<Suspicion> getSuspicions() const { return suspicions; }

  struct FaultyCall {
    mlir::Operation *op;
    unsigned fault;
    Condition when;
    bool isUnconditional;
    /// False if it is only possible, where the fault needs more.
    bool isShown;
  };
  llvm::ArrayRef<FaultyCall> getFaultyCalls() const { return calls; }

  void markUndecided(ObjectId id) {
    doubts.push_back({nullptr, heap[id].site});
  }
  void markUseful(mlir::Operation *free) { usefulFrees.push_back(free); }
  void addGap(mlir::Operation *op, std::string reason);

  /// The buffer of a leaf in an object's `site`, or null.
  const Buffer *getBuffer(Node site) const;

  struct Mark {
    size_t faults, doubts, gaps, usefulFrees, survivors, suspicions, calls,
        openLeaks;
  };
  Mark getMark() const;
  bool hasDoubtsSince(Mark mark) const { return doubts.size() > mark.doubts; }
  bool hasOpenLeaksSince(Mark mark) const { return openLeaks > mark.openLeaks; }
  bool hasOpenCallsSince(Mark mark) const;
  void rollBack(Mark to);

  /// If the analysis stopped early, no buffer is called clean.
  Ownership finish(bool isComplete);

private:
  struct Decision {
    Circumstance circumstance;
    Condition condition;
  };
  struct Doubt {
    mlir::Operation *op;
    Integer site;
    Code code;
  };

  void markSites(Integer site, llvm::DenseSet<Node> &seen, Ownership &result,
                 bool BufferVerdict::*flag);

  Conditions &conditions;
  Heap &heap;
  const AliasGraph &aliases;
  std::vector<Decision> decisions;
  /// The first decision that depended on each variable.
  llvm::DenseMap<Variable, unsigned> firstDecisions;
  llvm::DenseSet<Node> decided;
  std::vector<Fault> faults;
  std::vector<Doubt> doubts;
  std::vector<Gap> gaps;
  std::vector<mlir::Operation *> usefulFrees;
  /// The sites of objects that may never be freed.
  std::vector<Integer> survivors;
  std::vector<Suspicion> suspicions;
  std::vector<FaultyCall> calls;
  size_t openLeaks = 0;
};

} // namespace memlint::symbolic

#endif // MEMLINT_ANALYSES_SYMBOLIC_FAULTLOG_H
