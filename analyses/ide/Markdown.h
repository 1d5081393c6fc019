// Puts text from the user's file into Markdown so that it stays text.

#ifndef MEMLINT_ANALYSES_IDE_MARKDOWN_H
#define MEMLINT_ANALYSES_IDE_MARKDOWN_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace memlint::ide {

/// A code span on one line.
std::string inlineCode(llvm::StringRef text);

/// A fenced `mlir` block, cut short if it is too long for a tooltip.
std::string codeBlock(llvm::StringRef text);

/// Prose on one line, with nothing in it that Markdown would act on.
std::string escapeProse(llvm::StringRef text);

/// For an editor that shows no Markdown.
std::string toPlainText(llvm::StringRef markdown);

} // namespace memlint::ide

#endif // MEMLINT_ANALYSES_IDE_MARKDOWN_H
