// Cuts text into items.
//
// An item depends only on its own text and a little after it, never on what
// stands before. That is what lets an edit reuse all the items around it.

#ifndef MEMLINT_ANALYSES_SYNTAX_SCANNER_H
#define MEMLINT_ANALYSES_SYNTAX_SCANNER_H

#include "analyses/syntax/Item.h"
#include "analyses/syntax/Lexer.h"

namespace memlint {

/// Scans the item whose lead starts at `position`. If its size and reach pass
/// the end of a window that is not the end of the file, retry with more text.
ItemRef scanItem(const SharedText &window, Offset position, bool startsFile);

/// Whether a large item still ends where it did, now that `rest` follows it.
/// False means that only scanning it again can tell. Raises `reach`.
bool staysComplete(const Item &item, llvm::StringRef rest, Offset &reach);

/// Whether something starts here that does not belong in a function.
bool startsDefinition(const Token &token, const Lexer &rest);

/// Whether the token is `#name` or `!name`, as opposed to the `#1` of `%r#1`.
bool usesAlias(const Token &previous, const Token &token, const Lexer &rest);

/// Whether an item keeps nothing of the comment, and does not end at it.
bool isPlainComment(const Token &comment);

/// Whether the op is one of the modules whose body is always a scope.
bool isModuleName(llvm::StringRef opName);

} // namespace memlint

#endif // MEMLINT_ANALYSES_SYNTAX_SCANNER_H
