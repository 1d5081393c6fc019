// What a call does to buffers, as a list of the ways in which it can end.

#ifndef MEMLINT_ANALYSES_BUFFERS_CALLSUMMARY_H
#define MEMLINT_ANALYSES_BUFFERS_CALLSUMMARY_H

#include "analyses/buffers/Effects.h"

#include <vector>

namespace memlint {

/// A condition on a function's integer arguments, as a decision diagram.
struct InputCondition {
  /// Is `argument <= threshold`? A target is 0 for false, 1 for true, or 2 plus
  /// the index of an earlier test.
  struct Test {
    unsigned argument;
    int64_t threshold;
    unsigned ifTrue, ifFalse;
    bool operator==(const Test &) const = default;
  };

  std::vector<Test> tests;
  unsigned root = 0;

  bool operator==(const InputCondition &) const = default;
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

  struct Argument {
    InputCondition usedIf;
    /// It may still be in use after the call.
    bool isHeld = false;
    bool isAddressTaken = false;
    bool operator==(const Argument &) const = default;
  };

  /// Set if the function could not be summarised; then the rest is empty.
  bool isUnknown = false;
  /// None if the function never returns.
  std::vector<Outcome> outcomes;
  std::vector<Argument> arguments;
  unsigned resultCount = 0;

  bool operator==(const CallSummary &) const = default;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_BUFFERS_CALLSUMMARY_H
