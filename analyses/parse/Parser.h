// Parses and verifies one unit at a time, with the errors that MLIR gives for
// it as part of the whole file.

#ifndef MEMLINT_ANALYSES_PARSE_PARSER_H
#define MEMLINT_ANALYSES_PARSE_PARSER_H

#include "analyses/common/SideJob.h"
#include "analyses/ops/OpChange.h"
#include "analyses/parse/MlirRelease.h"
#include "analyses/parse/ParsedUnit.h"
#include "analyses/parse/UpstreamDialects.h"
#include "analyses/syntax/SourceFile.h"
#include "analyses/syntax/Tree.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/SMLoc.h"

#include <memory>
#include <string>
#include <vector>

namespace mlir {
class AsmParserCodeCompleteContext;
class DialectRegistry;
} // namespace mlir

namespace memlint {

/// Hears of a parse while it runs, on the thread that runs it. MLIR can report
/// the right error and then crash, so a supervised process passes these on at
/// once.
class ParseObserver {
public:
  virtual ~ParseObserver() = default;
  virtual void onBegin(UnitKey key) {}
  /// A parse error, with ranges that count from the start of the unit.
  virtual void onError(UnitKey key, const Finding &error) {}
  virtual void onEnd(UnitKey key) {}
};

/// The first op of a dialect that the parser does not know.
struct UnknownDialect {
  std::string name;
  TextRange range;

  bool operator==(const UnknownDialect &) const = default;
};

/// What the user has said about how to read a file.
struct ParseSettings {
  /// A spelling that none of these accepts is an error.
  MlirReleases releases;
  /// Whether an op that a known dialect lacks exists all the same. May be null.
  llvm::function_ref<bool(llvm::StringRef)> isDeclared;
  /// It has no bearing on the result.
  bool hasSpareCore = false;
};

/// Ranges count from the start of the unit.
struct ParseResult {
  /// Null if the text cannot be read, or holds no op. An op with an error is
  /// read as an opaque one, so there may be both verified IR and errors.
  std::shared_ptr<const ParsedUnit> unit;
  /// `ParseError`, `VerifyError`, `NotAnalysed` and one `OtherVersion`.
  std::vector<Finding> findings;
  /// Each dialect once. The caller reports the first of each in the file.
  std::vector<UnknownDialect> unknownDialects;
  /// The newest release that accepts the spellings that MLIR 22 lacks, if any.
  std::optional<MlirRelease> release;
  /// The unit was refused for its nesting, as `findings` says.
  bool exceedsLimit = false;
  /// Set if `unit` is the earlier one, changed in place.
  std::optional<OpChange> change;
};

/// Every method may be called from several threads at once. Units share an
/// MLIR context, which never frees attributes, so it is replaced from time to
/// time. A `ParsedUnit` keeps its context alive: cache results, and few units.
class Parser {
public:
  /// Knows the upstream dialects.
  Parser();
  /// Knows the dialects in `registry`, and no others.
  explicit Parser(const mlir::DialectRegistry &registry);
  ~Parser();

  /// Adds the dialects that IRDL text defines. Call it before the first parse.
  /// An error starts with `name:line:column:`.
  llvm::Error addIrdlDialects(llvm::StringRef text, llvm::StringRef name);

  /// Null for none. It must outlive the parses that it observes.
  void setObserver(ParseObserver *observer);
  ParseObserver *getObserver() const;

  /// Never parses this unit again. Its result is `errors`, those that it gave
  /// before it crashed or hung, or one `NotAnalysed` note if there are none.
  void quarantine(UnitKey key, std::vector<Finding> errors = {});
  bool isQuarantined(UnitKey key) const;

  /// `unit` is one of `file.getUnits()`. The root's ancestors are the modules
  /// around it. Beside the root stand the symbols that it names, with their
  /// real signatures and placeholder bodies.
  ParseResult parse(const SourceFile &file, const Unit &unit,
                    const ParseSettings &settings = {});

  /// Gives what `parse` would, by reading only the statements that differ from
  /// those of `earlier`, and changing that in place. It must be an earlier
  /// version under the same settings, which nothing else reads. If that cannot
  /// be done it gives nothing, and `earlier` is of no more use.
  std::optional<ParseResult> graft(std::shared_ptr<const ParsedUnit> earlier,
                                   const SourceFile &file, const Unit &unit,
                                   const ParseSettings &settings);

  /// Whether it is a large function that was read with no doubt.
  static bool takesGrafts(const ParsedUnit &parsed);

  /// Whether it does, and differs from the unit in its body alone.
  static bool isEarlierVersion(const ParsedUnit &parsed, const SourceFile &file,
                               const Unit &unit);

  /// Makes the callbacks for a cursor in the buffer that is about to be parsed.
  using CompletionFactory =
      llvm::function_ref<std::unique_ptr<mlir::AsmParserCodeCompleteContext>(
          llvm::SMLoc cursor, mlir::MLIRContext &context)>;

  /// Parses up to a cursor anywhere in the file, with the section's aliases in
  /// scope. The context is private, so the callbacks may load dialects.
  void complete(const SourceFile &file, Offset cursor,
                CompletionFactory factory);

  /// Prints bytecode as text, with its locations. `elideConstants` leaves out
  /// large ones, for a caller that only analyses the text.
  llvm::Expected<std::string> convertFromBytecode(llvm::StringRef bytecode,
                                                  bool elideConstants = false);

  /// The text must be one section that verifies. `name` goes into locations.
  llvm::Expected<std::string> convertToBytecode(llvm::StringRef text,
                                                llvm::StringRef name);

  struct Impl;

private:
  std::unique_ptr<Impl> impl;
};

bool isBytecode(llvm::StringRef bytes);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_PARSER_H
