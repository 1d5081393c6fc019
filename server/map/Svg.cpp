#include "server/map/Svg.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace memlint::svg {

/// A quoted symbol can hold any bytes, and XML forbids some even when escaped.
static std::string escape(llvm::StringRef text) {
  std::string valid =
      llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
  for (size_t at = 0; at < valid.size(); ++at) {
    llvm::StringRef rest = llvm::StringRef(valid).substr(at);
    if (rest.bytes_begin()[0] < ' ' && rest[0] != '\n')
      valid.replace(at, 1, "\uFFFD");
    else if (rest.starts_with("\uFFFE") || rest.starts_with("\uFFFF"))
      valid.replace(at, 3, "\uFFFD");
  }
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(valid, stream);
  return escaped;
}

std::string formatNumber(double value) {
  std::string digits = llvm::formatv("{0:F2}", value);
  return llvm::StringRef(digits).rtrim('0').rtrim('.').str();
}

Attribute::Attribute(llvm::StringRef name, llvm::StringRef value)
    : markup((" " + name + "=\"" + escape(value) + "\"").str()) {}

Attribute::Attribute(llvm::StringRef name, double value)
    : Attribute(name, formatNumber(value)) {}

void Writer::startTag(llvm::StringRef tag,
                      llvm::ArrayRef<Attribute> attributes) {
  markup += ("<" + tag).str();
  for (const Attribute &attribute : attributes)
    markup += attribute.markup;
}

void Writer::open(llvm::StringRef tag, llvm::ArrayRef<Attribute> attributes) {
  startTag(tag, attributes);
  markup += ">\n";
  openTags.push_back(tag);
}

void Writer::close() {
  markup += ("</" + openTags.back() + ">\n").str();
  openTags.pop_back();
}

void Writer::add(llvm::StringRef tag, llvm::ArrayRef<Attribute> attributes,
                 llvm::StringRef content) {
  startTag(tag, attributes);
  markup += content.empty()
                ? "/>\n"
                : (">" + escape(content) + "</" + tag + ">\n").str();
}

void Writer::addText(llvm::StringRef classes, double x, double y,
                     llvm::StringRef content) {
  add("text", {{"class", classes}, {"x", x}, {"y", y}}, content);
}

void Writer::addRect(llvm::StringRef classes, double x, double y, double width,
                     double height) {
  add("rect", {{"class", classes},
               {"x", x},
               {"y", y},
               {"width", width},
               {"height", height}});
}

void Writer::addLine(llvm::StringRef classes, double x1, double y1, double x2,
                     double y2) {
  add("line",
      {{"class", classes}, {"x1", x1}, {"y1", y1}, {"x2", x2}, {"y2", y2}});
}

} // namespace memlint::svg
