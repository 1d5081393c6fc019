// Small programs for the engine's tests, and a short way to state diagnostics.

#ifndef MEMLINT_TEST_UNIT_ENGINE_PROGRAMS_H
#define MEMLINT_TEST_UNIT_ENGINE_PROGRAMS_H

#include "analyses/checks/Rules.h"
#include "analyses/engine/Document.h"

#include <gmock/gmock.h>

namespace memlint::programs {

// One line each.
inline const std::string allocate = "  %a = memref.alloc() : memref<4xf32>\n";
inline const std::string use =
    "  memref.copy %a, %a : memref<4xf32> to memref<4xf32>\n";
inline const std::string release = "  memref.dealloc %a : memref<4xf32>\n";
inline const std::string releaseArgument =
    "  memref.dealloc %p : memref<4xf32>\n";

inline std::string call(const std::string &callee, const std::string &buffer) {
  return "  func.call @" + callee + "(" + buffer +
         ") : (memref<4xf32>) -> ()\n";
}

/// Three lines more than its body, which starts on the second.
inline std::string function(const std::string &name, const std::string &body) {
  return "func.func @" + name + "(%p: memref<4xf32>) {\n" + body +
         "  return\n}\n";
}

inline Environment getEnvironment(unsigned threads = 1) {
  static const auto parser = std::make_shared<Parser>();
  return {parser, threads};
}

inline Document open(std::string text, Settings settings = {}) {
  return Document(SourceFile(std::move(text)), std::move(settings),
                  getEnvironment());
}

inline TextRange findText(const Document &document, llvm::StringRef part) {
  size_t begin = document.getSource().getText().str().find(part);
  EXPECT_NE(begin, std::string::npos) << part.str();
  return {static_cast<Offset>(begin), static_cast<Offset>(begin + part.size())};
}

/// "CODE:LINE" for each diagnostic, with spaces between.
inline std::string summarise(Document &document,
                             const FindingSet &hidden = {}) {
  std::string summary;
  for (const Diagnostic &each : document.getDiagnostics(hidden))
    summary +=
        (summary.empty() ? "" : " ") + getRule(each.code).name.str() + ":" +
        std::to_string(
            document.getSource().getText().getLine(each.range.begin) + 1);
  return summary;
}

inline std::string check(std::string text, Settings settings = {}) {
  Document document = open(std::move(text), std::move(settings));
  return summarise(document);
}

} // namespace memlint::programs

#endif // MEMLINT_TEST_UNIT_ENGINE_PROGRAMS_H
