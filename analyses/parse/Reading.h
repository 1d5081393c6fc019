// One run of MLIR's parser over an assembly, with its opaque ops.

#ifndef MEMLINT_ANALYSES_PARSE_READING_H
#define MEMLINT_ANALYSES_PARSE_READING_H

#include "analyses/parse/Contexts.h"
#include "analyses/parse/OpaqueOps.h"
#include "analyses/parse/Parser.h"
#include "analyses/parse/RawUnit.h"
#include "analyses/parse/Survey.h"

namespace memlint {

/// One of MLIR's errors, with its places in the assembly.
struct RawError {
  struct Message {
    std::optional<Offset> offset;
    std::string text;
  };
  Message message;
  std::vector<Message> notes;
};

RawError convertError(const RawUnit &unit, mlir::Diagnostic &error);

/// Moves an error into the unit. One from outside goes to the nearer end.
Finding placeError(const RawUnit &unit, Code code, const RawError &error);

struct Reading {
  /// Its `module` is null if there are errors.
  std::unique_ptr<RawUnit> unit;
  std::vector<RawError> errors;
  /// The errors in opaque ops, which MLIR never sees.
  std::vector<RawError> opaqueErrors;
};

struct ReadOptions {
  /// Corrects the syntax tree.
  syntax::KnownStarts starts;
  /// Where the names of ops start that are opaque whatever their dialect.
  llvm::DenseSet<Offset> forced;
  /// Opaque ops need this, so they turn it on.
  bool recordsNames = false;
  /// It has the survey's dialects. If it is null, one is picked.
  std::shared_ptr<mlir::MLIRContext> context;
  /// The one that is picked must have read no other text.
  bool needsNewContext = false;
  /// Called before the parser goes on.
  llvm::function_ref<void(const RawUnit &, const RawError &)> onError;
  /// For completion: the cursor in the assembly, and its callbacks.
  Offset cursor = 0;
  Parser::CompletionFactory completion;
};

Reading readAssembly(std::shared_ptr<const Assembly> assembly, SharedText text,
                     const Survey &survey, Contexts &contexts,
                     const ReadOptions &options);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_READING_H
