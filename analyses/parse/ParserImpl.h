// The state that the parts of Parser share. Only they include this.

#ifndef MEMLINT_ANALYSES_PARSE_PARSERIMPL_H
#define MEMLINT_ANALYSES_PARSE_PARSERIMPL_H

#include "analyses/parse/Contexts.h"
#include "analyses/parse/ParsedUnitImpl.h"
#include "analyses/parse/Parser.h"
#include "analyses/parse/Verification.h"

#include <atomic>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

namespace memlint {

struct Parser::Impl {
  explicit Impl(const mlir::DialectRegistry &registry) : contexts(registry) {}

  Contexts contexts;
  std::atomic<ParseObserver *> observer = nullptr;

  std::mutex mutex;
  std::unordered_map<UnitKey, std::vector<Finding>> quarantined;
  /// The hashes of the large constants that MLIR has read without complaint.
  std::unordered_set<uint64_t> acceptedConstants;
};

// These take a unit that is within the limits and not in quarantine.

ParseResult parseUnit(Parser::Impl &parser, const SourceFile &file,
                      const Unit &unit, const ParseSettings &settings);

/// Changes `kept` into the unit. If that fails, `kept` is of no more use.
std::optional<OpChange> graftUnit(Parser::Impl &parser, const SourceFile &file,
                                  const Unit &unit,
                                  const ParseSettings &settings,
                                  ParsedUnit::Impl &kept);

struct ExcerptToParse {
  MappedText text;
  Dependencies dependencies;
  bool respells = false;
  /// That of the kept IR.
  std::shared_ptr<mlir::MLIRContext> context;
  /// Gets each reading that parses. Nothing ends the attempt.
  llvm::function_ref<std::optional<Verdict>(RawUnit &, const Surroundings &)>
      verify;
};

/// Null if it cannot be read. It lacks the ops that `verify` has taken.
std::unique_ptr<ParsedUnit::Impl>
parseExcerpt(Parser::Impl &parser, const SourceFile &file, const Unit &unit,
             const ParseSettings &settings, const ExcerptToParse &excerpt);

/// Of all that can bear on how the unit is read, but for its body. Nothing for
/// a unit that takes no grafts.
std::optional<uint64_t> hashSurroundings(const Layout &layout,
                                         const Unit &unit);

/// The first op of each unknown dialect, and of each prefix in the unit's own
/// list.
std::vector<UnknownDialect> findUnknownDialects(const ParsedUnit::Impl &unit,
                                                const Contexts &contexts);

/// What the unit has to say, with itself.
ParseResult describeUnit(std::shared_ptr<const ParsedUnit> unit,
                         const ParsedUnit::Impl &impl,
                         const ParseSettings &settings);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_PARSERIMPL_H
