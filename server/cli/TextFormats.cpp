#include "analyses/checks/Rules.h"
#include "server/cli/Formats.h"
#include "server/cli/Terminal.h"
#include "server/config/Config.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;

namespace memlint::cli {

/// A longer line is clipped to this many columns around the caret.
constexpr unsigned maxShownColumns = 160;
constexpr unsigned columnsBeforeCaret = 40;
/// The JSON and SARIF formats have them all.
constexpr size_t maxShownNotes = 12;

std::string NamedText::describe(Offset offset) const {
  LineColumn at = locate(offset);
  return formatv("{0}:{1}:{2}", makePrintable(name), at.line, at.column);
}

std::string Skip::getMessage() const {
  return (function.empty() ? "this code" : "@" + function) +
         " was skipped: " + reason;
}

std::string Skip::describe() const {
  return formatv("{0}:{1}:{2}: {3}", file, at.line, at.column, getMessage());
}

static std::string describe(const Origin &origin) {
  return formatv("{0}:{1}:{2}", makePrintable(origin.file), origin.line,
                 origin.column);
}

static size_t getWidth(StringRef printable) {
  int width = sys::unicode::columnWidthUTF8(printable);
  return width >= 0 ? width : count_if(printable, [](char byte) {
    return (byte & 0xc0) != 0x80;
  });
}

namespace {

class TextPrinter {
public:
  TextPrinter(const NamedText &file, bool color) : file(file), color(color) {}

  void print(const Diagnostic &diagnostic);

  std::string out;

private:
  // ANSI styles.
  static constexpr StringLiteral bold = "1", red = "1;31", green = "1;32",
                                 blue = "1;34", magenta = "1;35", cyan = "1;36";

  std::string paint(StringRef style, const Twine &text) const {
    return (color ? "\x1b[" + style + "m" + text + "\x1b[0m" : text).str();
  }

  void printNote(StringRef place, const Twine &message);
  void printSource(TextRange range);

  const NamedText &file;
  bool color;
};

} // namespace

void TextPrinter::printSource(TextRange range) {
  const SourceText &text = file.text;
  LineColumn caret = text.getPosition(range.begin, ColumnUnit::CodePoint);
  TextRange line = text.getLineRange(caret.line);
  auto getOffset = [&](unsigned column) {
    return text.getOffset({caret.line, column}, ColumnUnit::CodePoint);
  };
  bool isCaretFar = getOffset(maxShownColumns) < line.end &&
                    caret.column > maxShownColumns - columnsBeforeCaret;
  unsigned first = isCaretFar ? caret.column - columnsBeforeCaret : 0;
  TextRange shown = {getOffset(first), getOffset(first + maxShownColumns)};
  Offset begin = std::clamp(range.begin, shown.begin, shown.end);
  Offset end = std::clamp(range.end, begin, shown.end);

  std::string lead = text.copy({shown.begin, begin});
  StringRef visible = lead;
  visible.consume_front("\uFEFF");
  std::string before = (isCaretFar ? "..." : "") + makePrintable(visible);
  std::string marked = makePrintable(text.copy({begin, end}));
  std::string after = makePrintable(text.copy({end, shown.end})) +
                      (shown.end < line.end ? "..." : "");

  std::string number = formatv("{0,5}", file.locate(range.begin).line);
  out += number + " | " + before + marked + after + "\n";
  out += std::string(number.size(), ' ') + " | " +
         std::string(getWidth(before), ' ');
  size_t width = std::max<size_t>(getWidth(marked), 1);
  out += paint(green, "^" + std::string(width - 1, '~')) + "\n";
}

void TextPrinter::printNote(StringRef place, const Twine &message) {
  out += paint(bold, place + ":") + " " + paint(cyan, "note:") + " " +
         makePrintable(message.str()) + "\n";
}

void TextPrinter::print(const Diagnostic &diagnostic) {
  Severity severity = diagnostic.severity;
  StringRef style = severity == Severity::Error     ? red
                    : severity == Severity::Warning ? magenta
                                                    : blue;
  out += paint(bold, file.describe(diagnostic.range.begin) + ":") + " " +
         paint(style, getSeverityName(severity) + ":") + " " +
         paint(bold, makePrintable(diagnostic.message) + " [" +
                         getRule(diagnostic.code).name + "]") +
         "\n";
  printSource(diagnostic.range);

  ArrayRef<Note> notes = diagnostic.notes;
  for (const Note &note : notes.take_front(maxShownNotes)) {
    printNote(note.origin ? describe(*note.origin)
                          : file.describe(note.range.begin),
              note.message);
    if (!note.origin)
      printSource(note.range);
  }
  if (notes.size() > maxShownNotes)
    printNote(file.describe(notes[maxShownNotes].range.begin),
              countOf(notes.size() - maxShownNotes, "more note") +
                  " from here on; --format json lists them all");
}

std::string formatAsText(const NamedText &file,
                         ArrayRef<Diagnostic> diagnostics, bool color) {
  TextPrinter printer(file, color);
  for (const Diagnostic &diagnostic : diagnostics)
    printer.print(diagnostic);
  return std::move(printer.out);
}

/// `special` holds the characters that would end the field.
static std::string escapeForGithub(StringRef text, StringRef special = "") {
  std::string escaped;
  for (char c : makePrintable(text))
    if (c == '%' || special.contains(c))
      escaped += formatv("%{0:X-2}", static_cast<unsigned>(c));
    else
      escaped += c;
  return escaped;
}

// The log shows only a command's message, and most commands get no annotation.
// So each message starts with its place.

std::string formatForGithub(const NamedText &file,
                            const Diagnostic &diagnostic) {
  bool isProblem = diagnostic.severity <= Severity::Warning;
  LineColumn begin = file.locate(diagnostic.range.begin);
  LineColumn end = file.locate(diagnostic.range.end);
  std::string out =
      formatv("::{0} file={1},line={2},endLine={3}",
              isProblem ? getSeverityName(diagnostic.severity) : "notice",
              escapeForGithub(file.name, ":,"), begin.line, end.line);
  // GitHub takes columns only for a single line.
  if (begin.line == end.line)
    out += formatv(",col={0},endColumn={1}", begin.column, end.column);
  out += formatv(",title={0}::{1} [{0}]", getRule(diagnostic.code).name,
                 escapeForGithub(file.describe(diagnostic.range.begin) + ": " +
                                 diagnostic.message));
  for (const Note &note : ArrayRef(diagnostic.notes).take_front(maxShownNotes))
    out += "%0A" +
           escapeForGithub((note.origin ? describe(*note.origin)
                                        : file.describe(note.range.begin)) +
                           ": " + note.message);
  return out + "\n";
}

std::string formatForGithub(const Skip &skip, bool isError) {
  return formatv("::{0} file={1},line={2},title=skipped function::{3}\n",
                 isError ? "error" : "notice", escapeForGithub(skip.file, ":,"),
                 skip.at.line, escapeForGithub(skip.describe()));
}

} // namespace memlint::cli
