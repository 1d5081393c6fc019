// The only place that knows the wording of MLIR's error messages. They have no
// codes, so a test makes MLIR say each fragment, and fails when one changes.

#ifndef MEMLINT_ANALYSES_PARSE_MLIRMESSAGES_H
#define MEMLINT_ANALYSES_PARSE_MLIRMESSAGES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace memlint {

/// What a message may be about.
enum class Complaint {
  // From the parser.
  StrayCharacter,
  MissingToken,
  MissingOpName,
  MissingEqual,
  UnknownOp,
  FromCustomParser,
  WrongKind,
  UndefinedValue,
  UndefinedBlock,
  UndefinedLocation,
  DifferentType,
  /// An unknown layout passes for a memory space, unless a real one follows,
  /// and a `dense` constant takes an unknown element type for a string.
  MisreadType,
  UnreadableResource,
  /// The context keeps the body that a named type was first given.
  ReusedTypeName,
  /// A note.
  DialectList,
  // From a verifier, or from either.
  BadAttribute,
  NotAffine,
  NotLast,
  WrongParent,
  WrongChildren,
  WrongType,
  BrokenConstraint,
  TypeMismatch,
};

struct MessageFragment {
  Complaint complaint;
  llvm::StringRef text;
  bool startsMessage = false;
};

llvm::ArrayRef<MessageFragment> getMessageFragments();

bool says(llvm::StringRef message, Complaint complaint);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_MLIRMESSAGES_H
