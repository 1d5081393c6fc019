// Collects what the analysis finds, and the story that goes with each fault.

#ifndef MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_REPORTER_H
#define MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_REPORTER_H

#include "analyses/buffers/ownership/Heap.h"
#include "analyses/buffers/ownership/Judge.h"
#include "analyses/buffers/ownership/Ownership.h"

namespace memlint::ownership {

class Reporter {
public:
  Reporter(Conditions &conditions, Heap &heap, const AliasGraph &aliases)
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
  void decide(Circumstance circumstance, Node condition);

  /// Reports an error on whichever object `value` is, if `bad` is certain to
  /// hold somewhere on the current path. Returns whether it did.
  bool reportError(Fault fault, Node value, Node bad);

  /// Reports the object if it may be neither freed nor handed on where `ends`
  /// holds. Returns false if that stays undecided.
  bool checkLeak(ObjectId id, Node ends);

  /// Notes whether the call sets off one of its callee's latent faults, which
  /// it does where `bad` holds.
  void checkCall(mlir::Operation *call, unsigned fault, bool isUnconditional,
                 Node bad);

  /// When a fault may happen at an op, whether or not that was proved.
  struct Suspicion {
    FaultKind kind;
    mlir::Operation *op;
    Node when;
  };
  llvm::ArrayRef<Suspicion> getSuspicions() const { return suspicions; }

  struct FaultyCall {
    mlir::Operation *op;
    unsigned fault;
    Node when;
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
    Node condition;
  };
  struct Doubt {
    mlir::Operation *op;
    Node site;
  };

  Judgement weigh(Node reach, Node bad);
  void record(Fault fault, ObjectId id, const Judgement &judgement);
  void markSites(Node site, llvm::DenseSet<Node> &seen, Ownership &result,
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
  std::vector<Node> survivors;
  std::vector<Suspicion> suspicions;
  std::vector<FaultyCall> calls;
  size_t openLeaks = 0;
};

} // namespace memlint::ownership

#endif // MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_REPORTER_H
