// What the user has told us about ops and functions whose code we cannot see.

#ifndef MEMLINT_ANALYSES_OPS_DECLARATIONS_H
#define MEMLINT_ANALYSES_OPS_DECLARATIONS_H

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace memlint {

/// Operands that no list names are only borrowed, so an empty declaration says
/// that the op reads and writes its buffers, and neither keeps nor frees them.
struct Declaration {
  struct View {
    unsigned result = 0;
    unsigned operand = 0;
    bool operator==(const View &) const = default;
  };

  /// Results that are fresh heap buffers.
  std::vector<unsigned> allocates;
  /// Operands that are freed.
  std::vector<unsigned> frees;
  /// Operands that may be kept or freed.
  std::vector<unsigned> captures;
  /// Results that alias an operand.
  std::vector<View> views;
  /// Results that someone else will free.
  std::vector<unsigned> lends;
  bool neverReturns = false;

  bool operator==(const Declaration &) const = default;
};

struct Declarations {
  using Table = std::map<std::string, Declaration, std::less<>>;

  /// By full name, such as `my.alloc`. An entry here overrides its dialect's.
  Table ops;
  /// By namespace, such as `my`.
  Table dialects;
  /// By symbol name, without the `@`.
  Table functions;
  /// The size of the stack that the code will run on.
  uint64_t stackBudget = 8 << 20;

  bool operator==(const Declarations &) const = default;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_OPS_DECLARATIONS_H
