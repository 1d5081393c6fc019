#include "server/cli/Terminal.h"

#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace memlint::cli {

constexpr StringLiteral eraseLine = "\r\x1b[K";

std::string makePrintable(StringRef text) {
  std::string valid = json::isUTF8(text) ? text.str() : json::fixUTF8(text);
  std::string printable;
  for (size_t at = 0; at < valid.size(); ++at) {
    auto byte = static_cast<unsigned char>(valid[at]);
    // U+0080 to U+009F are control characters too.
    bool isWideControl =
        byte == 0xc2 && static_cast<unsigned char>(valid[at + 1]) < 0xa0;
    at += isWideControl;
    if (byte == '\t' || byte == '\n' || byte == '\r')
      printable += ' ';
    else if (byte < ' ' || byte == 0x7f || isWideControl)
      printable += "\uFFFD";
    else
      printable += valid[at];
  }
  return printable;
}

std::string countOf(size_t count, StringRef noun) {
  return (Twine(count) + " " + noun + (count == 1 ? "" : "s")).str();
}

std::string formatError(const Twine &message) {
  return "mlir-memlint: error: " + makePrintable(message.str()) + "\n";
}

void ProgressLine::show(const Twine &text) {
  if (Clock::now() < nextUpdate || !errs().is_displayed())
    return;
  nextUpdate = Clock::now() + std::chrono::milliseconds(100);
  isShown = true;
  // With wrapping turned off, so that a long line can still be written over.
  errs() << (eraseLine + "\x1b[?7l" + makePrintable(text.str()) + "\x1b[?7h")
                .str();
}

void ProgressLine::clear() {
  if (std::exchange(isShown, false))
    errs() << eraseLine;
}

} // namespace memlint::cli
