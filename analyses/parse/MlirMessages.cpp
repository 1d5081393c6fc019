#include "analyses/parse/MlirMessages.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint {

llvm::ArrayRef<MessageFragment> getMessageFragments() {
  using enum Complaint;
  static constexpr MessageFragment table[] = {
      {StrayCharacter, "unexpected character", true},
      {MissingToken, "expected", true},
      {MissingOpName, "expected operation name in quotes", true},
      {MissingEqual, "expected '=' after SSA name", true},
      {UnknownOp, "' is unknown"},
      {UnknownOp, "not found for custom op"},
      {UnknownOp, "unregistered operation '", true},
      {FromCustomParser, "custom op", true},
      {WrongKind, "invalid kind of"},
      {UndefinedValue, "use of undeclared SSA value name", true},
      {UndefinedBlock, "reference to an undefined block", true},
      {UndefinedLocation, "location alias was never defined"},
      {DifferentType, "different type"},
      {MisreadType, "multiple memory spaces"},
      {MisreadType, "memory space to be last"},
      {MisreadType, "expected string token", true},
      {UnreadableResource, "dialect '"},
      {ReusedTypeName, "identified type already used with a different body"},
      {DialectList, "Available dialects: ", true},
      {BadAttribute, "attribute"},
      {BadAttribute, "dense"},
      {NotAffine, "dimension"},
      {NotAffine, "symbol"},
      {NotLast, "must be the last operation"},
      {WrongParent, "parent"},
      {WrongParent, "enclosing"},
      {WrongParent, "nested"},
      {WrongParent, "inside"},
      {WrongParent, "within"},
      {WrongParent, "surrounding"},
      {WrongChildren, "terminat"},
      {WrongChildren, "yield"},
      {WrongChildren, "to end with"},
      {WrongChildren, "only"},
      {WrongChildren, "contain"},
      {WrongChildren, "children"},
      {WrongType, "must be"},
      {WrongType, "space"},
      {WrongType, "layout"},
      {WrongType, "strid"},
      {WrongType, "incompatible"},
      {WrongType, "element"},
      {BrokenConstraint, "must be"},
      {BrokenConstraint, "constraint"},
      {BrokenConstraint, "unsupported"},
      {TypeMismatch, "type mismatch"},
      {TypeMismatch, "same type"},
  };
  return table;
}

bool says(llvm::StringRef message, Complaint complaint) {
  return llvm::any_of(getMessageFragments(), [&](const MessageFragment &each) {
    return each.complaint == complaint &&
           (each.startsMessage ? message.starts_with(each.text)
                               : message.contains(each.text));
  });
}

} // namespace memlint
