// Reads one of a fixed set of words, and helps whoever misspells it.

#ifndef MEMLINT_SERVER_CONFIG_NAMES_H
#define MEMLINT_SERVER_CONFIG_NAMES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/GlobPattern.h"

namespace memlint {

/// "unknown KIND 'NAME'", then the nearest valid name, or else all of them.
llvm::Error makeUnknownNameError(llvm::StringRef kind, llvm::StringRef name,
                                 llvm::ArrayRef<llvm::StringRef> valid);

template <typename T>
llvm::Expected<T>
parseName(llvm::StringRef kind, llvm::StringRef name,
          std::initializer_list<std::pair<llvm::StringRef, T>> choices) {
  llvm::SmallVector<llvm::StringRef> valid;
  for (const auto &[choice, value] : choices) {
    if (choice == name)
      return value;
    valid.push_back(choice);
  }
  return makeUnknownNameError(kind, name, valid);
}

/// One part of an `exclude` pattern, between slashes.
llvm::Expected<llvm::GlobPattern> compileGlob(llvm::StringRef part);

} // namespace memlint

#endif // MEMLINT_SERVER_CONFIG_NAMES_H
