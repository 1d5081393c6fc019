// What a call does to buffers, as a list of the ways in which it can end.

#ifndef MEMLINT_ANALYSES_MODEL_CALLSUMMARY_H
#define MEMLINT_ANALYSES_MODEL_CALLSUMMARY_H

#include "analyses/model/Effects.h"
#include "analyses/model/InputCondition.h"

#include <vector>

namespace memlint {

/// Which elements a function touches. Only analyses/access looks inside.
struct AccessSummary {
  virtual ~AccessSummary() = default;
  virtual bool equals(const AccessSummary &other) const = 0;
};

struct CallSummary {
  struct Result {
    enum Kind : uint8_t {
      /// Neither a buffer nor a flag.
      Untracked,
      /// Likewise, but read from memory, so that a test of it goes both ways.
      Data,
      False,
      True,
      /// The argument at `index`.
      Argument,
      /// The same new buffer as the earlier result at `index`.
      Sibling,
      Fresh,
      Global,
      Lent,
      Foreign,
    };
    Kind kind = Untracked;
    Allocator allocator = Allocator::MemRef;
    unsigned index = 0;
    /// For a global: `@name : type`, as `memref.get_global` takes it.
    std::string global;
    auto operator<=>(const Result &) const = default;
  };

  struct Outcome {
    std::vector<Result> results;
    /// By argument index.
    std::vector<unsigned> freed, captured;
    /// Where several outcomes are possible, the caller cannot tell which.
    InputCondition possibleIf;
    bool operator==(const Outcome &) const = default;
  };

  /// What the callee has done with a buffer that its caller must respect.
  struct Exposure {
    /// It may still be in use after the call.
    bool isHeld = false;
    /// The result that is ready once that use has ended.
    std::optional<unsigned> heldUntil;
    bool isAddressTaken = false;
    bool isIsolated = false;
    /// A test of what it holds may not go both ways.
    bool mayHoldConstants = false;
    /// For a result: it may not have the aligned pointer of its buffer.
    bool isShifted = false;
    /// As `EffectModel::getPresumed` gives it; or empty.
    std::string presumed;
    bool operator==(const Exposure &) const = default;
  };

  struct Argument : Exposure {
    InputCondition readIf, writtenIf;
    /// For a token: the call waits for it before its own work is done.
    bool isAwaited = false;
    bool operator==(const Argument &) const = default;
  };

  /// It uses one argument after it has freed another, so they must differ.
  struct Hazard {
    unsigned freed, used;
    InputCondition happensIf;
    bool operator==(const Hazard &) const = default;
  };

  /// A cell of a global, or of an argument, that holds a buffer.
  struct Slot {
    /// By `getGlobalName`; empty for a cell of `argument`.
    std::string global;
    unsigned argument = 0;
    int64_t cell = 0;
    /// What every call does to the buffer that is there when it starts.
    bool usesOld = false, freesOld = false;
    /// Some calls free it, or keep it elsewhere.
    bool mayTakeOld = false;
    /// What is there afterwards: `Untracked` if it is the same.
    Result content;
    /// Nothing but the cell knows of a fresh content.
    bool isExclusive = false;
    bool operator==(const Slot &) const = default;
  };

  /// A fault that only some arguments set off.
  struct LatentFault {
    InputCondition happensIf;
    /// The code is wrong whenever it runs, so a call that may run it is enough.
    bool isUnconditional = false;
    bool operator==(const LatentFault &) const = default;
  };

  struct Accesses {
    /// Null in a cycle of calls.
    std::shared_ptr<const AccessSummary> summary;
    bool operator==(const Accesses &other) const {
      return summary == other.summary ||
             (summary && other.summary && summary->equals(*other.summary));
    }
  };

  /// Set if the function could not be summarised; then the rest is empty.
  bool isUnknown = false;
  /// None if the function never returns.
  std::vector<Outcome> outcomes;
  std::vector<Argument> arguments;
  std::vector<Exposure> results;
  /// Where several outcomes are possible, data decides, and each can happen.
  bool isDecidedByData = false;
  std::vector<Hazard> hazards;
  std::vector<Slot> slots;
  /// It may change cells that `slots` does not list.
  bool changesOtherSlots = false;
  /// For other arguments it ends the program.
  InputCondition returnsIf{.root = 1};
  /// Its work goes on after it has returned.
  bool isCoroutine = false;
  /// For a coroutine: the results that are ready only once its work is done.
  std::vector<unsigned> completions;
  /// Set if it may run code outside the file, to an `OutsideCall`'s function.
  std::optional<std::string> callsOutside;
  /// Only a private function has any.
  std::vector<LatentFault> latentFaults;
  /// It is given to a function in the same cycle of calls.
  bool isWithinCycle = false;
  Accesses accesses;

  bool operator==(const CallSummary &) const = default;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_MODEL_CALLSUMMARY_H
