// The `expected-error` comments of a lit test, as `-verify-diagnostics` reads
// them.

#ifndef MEMLINT_ANALYSES_SYNTAX_EXPECTEDERRORS_H
#define MEMLINT_ANALYSES_SYNTAX_EXPECTEDERRORS_H

#include "analyses/syntax/SourceFile.h"

#include <map>
#include <optional>
#include <string>

namespace memlint {

class ExpectedErrors {
public:
  explicit ExpectedErrors(const SourceFile &file);

  /// Whether a comment announces this parse or verify error, whose range counts
  /// from the start of the file.
  bool covers(const Finding &error) const;

private:
  struct Expectation {
    std::string text;
    /// `{{...}}` in the text holds a regular expression.
    bool hasPatterns = false;
  };

  SourceFile file;
  /// By line. `@unknown` has none.
  std::multimap<std::optional<unsigned>, Expectation> expectations;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_SYNTAX_EXPECTEDERRORS_H
