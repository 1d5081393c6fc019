#include "analyses/parse/Advice.h"

#include "analyses/parse/MlirMessages.h"
#include "analyses/syntax/Lexer.h"
#include "mlir/IR/OperationSupport.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace memlint {

constexpr StringRef didYouMean = "; did you mean '";

/// Pasted text brings characters that look like ASCII, or like nothing at all.
static StringRef nameStrayCharacter(StringRef rest) {
  return llvm::StringSwitch<StringRef>(rest)
      .StartsWith("\x1b", ": a terminal colour code")
      .StartsWith("\u00a0", ": a no-break space")
      .StartsWith("\u200b", ": a zero-width space")
      .StartsWith("\ufeff", ": a byte order mark")
      .StartsWith("\u201c", ": a curly quote")
      .StartsWith("\u201d", ": a curly quote")
      .Default(llvm::isASCII(rest.take_front()) ? "" : ": it is not ASCII");
}

/// An op whose name is a slip of the fingers away, or nothing.
static StringRef suggestOp(StringRef name, MLIRContext &context) {
  bool isBare = !name.contains('.');
  size_t ownSize = name.size() - getDialectName(name).size();
  unsigned limit = std::min<size_t>((ownSize + 1) / 3, 3);
  StringRef best;
  for (RegisteredOperationName known : context.getRegisteredOperations()) {
    StringRef other = known.getStringRef();
    if (isBare && !other.consume_front("func."))
      continue;
    unsigned distance = name.edit_distance(other, true, limit + 1);
    if (distance == 0)
      return known.getStringRef();
    if (distance <= limit && (best.empty() || distance < limit)) {
      best = other;
      limit = distance;
    }
  }
  return best;
}

void addAdvice(Finding &error, StringRef text, MLIRContext &context) {
  if (says(error.message, Complaint::StrayCharacter))
    error.message += nameStrayCharacter(text.substr(error.range.begin));
  if (!says(error.message, Complaint::UnknownOp))
    return;
  StringRef meant =
      suggestOp(Lexer(text, error.range.begin).next().getName(), context);
  if (!meant.empty())
    error.message += (didYouMean + meant + "'?").str();
}

Finding removeAdvice(Finding error) {
  StringRef message = error.message;
  bool isStray = says(message, Complaint::StrayCharacter);
  error.message = message.split(isStray ? ":" : didYouMean).first.str();
  llvm::erase_if(error.notes, [](const Note &note) {
    return StringRef(note.message).contains(inSpellingOf);
  });
  return error;
}

} // namespace memlint
