// Finds the op behind one of MLIR's errors and makes it opaque, so that the
// next reading gets past it. Offsets are in the assembly.

#ifndef MEMLINT_ANALYSES_PARSE_RECOVERY_H
#define MEMLINT_ANALYSES_PARSE_RECOVERY_H

#include "analyses/parse/Reading.h"
#include "analyses/syntax/Bindings.h"

namespace memlint {

class Recovery {
public:
  Recovery(const Assembly &assembly, const Survey &survey, Contexts &contexts)
      : assembly(assembly), survey(survey), contexts(contexts) {}

  /// The prefixes under which a project has added ops to `transform`.
  std::vector<UnknownDialect> extensions;

  /// What the next reading must do to get past the errors so far.
  ReadOptions startReading();

  /// Takes where the names of ops start.
  void hideAll(llvm::ArrayRef<Offset> names) {
    options.forced.insert_range(names);
  }

  /// Whether the real dialect of an unknown type might make the error go away.
  bool isAboutUnknownType(const RawError::Message &error) const;

  /// Hides the op if a missing dialect explains its parse error, which is then
  /// no error. Returns whether it did.
  bool excuse(const RawError::Message &error, mlir::MLIRContext &context);

  /// Hides an op that is wrong. Returns false if that cannot help.
  bool hideBroken(const RawError::Message &error, Code code);

  /// Whether a verifier's error may only be due to an op that was hidden.
  bool followsFromBroken(const RawError::Message &error);

  /// The parse errors of the unit's ops that are not hidden yet, each by
  /// itself.
  std::vector<RawError> screen();

private:
  /// A statement, perhaps one that the tree lacks until the next reading.
  struct Culprit {
    Offset name = 0;
    TextRange range;
  };

  static std::optional<Culprit> blame(const syntax::Statement *statement);
  const syntax::Tree &getTree();
  std::optional<Culprit> startStatementAt(Offset offset);
  std::optional<Culprit> findCulprit(const RawError::Message &error);
  bool isProbeable(const syntax::Statement &statement);
  bool hide(std::optional<Culprit> culprit);
  void hideOtherUsers(const RawError::Message &error);

  const Assembly &assembly;
  const Survey &survey;
  Contexts &contexts;
  ReadOptions options;
  std::vector<Offset> newStarts;
  /// Built on first use.
  std::optional<syntax::Tree> tree;
  std::optional<syntax::Bindings> bindings;
  /// The ops that have had an error.
  std::vector<TextRange> broken;
  llvm::StringMap<unsigned> typeErrorsByValue;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_RECOVERY_H
