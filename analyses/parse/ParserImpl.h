// The state that the parts of Parser share. Only they include this.

#ifndef MEMLINT_ANALYSES_PARSE_PARSERIMPL_H
#define MEMLINT_ANALYSES_PARSE_PARSERIMPL_H

#include "analyses/parse/Contexts.h"
#include "analyses/parse/Parser.h"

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

/// Parses and verifies a unit that is within the limits and not in quarantine.
ParseResult parseUnit(Parser::Impl &parser, const SourceFile &file,
                      const Unit &unit, const ParseSettings &settings);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_PARSERIMPL_H
