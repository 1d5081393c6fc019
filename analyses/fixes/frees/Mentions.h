// The ops that decide where an owner's buffer can be freed.

#ifndef MEMLINT_ANALYSES_FIXES_FREES_MENTIONS_H
#define MEMLINT_ANALYSES_FIXES_FREES_MENTIONS_H

#include "analyses/symbolic/BufferFacts.h"

#include <map>

namespace memlint {

class Owners;
struct Owner;

/// An op that names the owner's buffer, or that waits for one that does.
struct Mention {
  /// Of the owner's region.
  mlir::Block *block;
  /// Null if the block receives an alias as an argument.
  mlir::Operation *op;
  /// Null for a wait.
  mlir::Value alias;
};

struct Mentions {
  /// It may lack plain uses that a later op of the same block follows.
  llvm::SmallVector<Mention> list;
  /// Why the buffer cannot be freed after them; or empty.
  std::string refusal;
};

/// In a chain of branches or selects, every later name is an alias of every
/// earlier one. So what follows from each such name is worked out only once.
class MentionFinder {
public:
  MentionFinder(const BufferFacts &facts, const Owners &owners)
      : facts(facts), owners(owners) {}

  /// The frees that are there count only if they stay.
  Mentions find(const Owner &owner, bool keepsFrees);

  bool isFree(const Mention &mention) const;
  /// Whether the op passes the buffer out of the owner's scope.
  bool handsOn(mlir::Value owner, const Mention &mention) const;

private:
  Mentions follow(mlir::ValueRange names, bool keepsFrees);
  const Mentions &summarise(mlir::Value choice, bool keepsFrees);
  bool isStillOurs(mlir::Value owner, mlir::Value alias) const;
  bool isLaterChoice(mlir::Value owner, mlir::Value alias) const;
  void add(mlir::Block *home, mlir::Operation *user, mlir::Value alias,
           Mentions &found) const;

  const BufferFacts &facts;
  const Owners &owners;
  /// By name, and whether the frees stay.
  std::map<std::pair<void *, bool>, Mentions> summaries;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_FIXES_FREES_MENTIONS_H
