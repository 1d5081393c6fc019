// One replacement in a text, and where it moves the rest.

#ifndef MEMLINT_ANALYSES_TEXT_TEXTCHANGE_H
#define MEMLINT_ANALYSES_TEXT_TEXTCHANGE_H

#include "analyses/text/Text.h"

namespace memlint {

struct TextChange {
  /// In the old text.
  TextRange replaced;
  /// It wraps around if the text shrinks.
  Offset growth = 0;

  /// The smallest that turns one text into the other. Whole lines are preferred
  /// where there is a choice.
  static TextChange between(llvm::StringRef before, llvm::StringRef after);

  /// In the new text.
  TextRange getReplacement() const {
    return {replaced.begin, replaced.end + growth};
  }

  /// These take what lies before, after or around the replaced text.
  Offset mapBegin(Offset begin) const {
    return begin >= replaced.end ? begin + growth : begin;
  }
  Offset mapEnd(Offset end) const {
    return end > replaced.end ? end + growth : end;
  }
  TextRange map(TextRange range) const {
    return {mapBegin(range.begin), mapEnd(range.end)};
  }
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_TEXT_TEXTCHANGE_H
