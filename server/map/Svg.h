// Writes SVG elements. Everything that goes in comes out as text, never markup.

#ifndef MEMLINT_SERVER_MAP_SVG_H
#define MEMLINT_SERVER_MAP_SVG_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <concepts>
#include <string>
#include <vector>

namespace memlint::svg {

struct Attribute {
  Attribute(llvm::StringRef name, llvm::StringRef value);
  Attribute(llvm::StringRef name, double value);
  Attribute(llvm::StringRef name, std::integral auto value)
      : Attribute(name, std::to_string(value)) {}

  std::string markup;
};

/// A coordinate, to two decimals at most.
std::string formatNumber(double value);

class Writer {
public:
  void open(llvm::StringRef tag, llvm::ArrayRef<Attribute> attributes);
  /// Ends the element that was opened last.
  void close();
  /// Writes a whole element.
  void add(llvm::StringRef tag, llvm::ArrayRef<Attribute> attributes,
           llvm::StringRef content = "");
  void addText(llvm::StringRef classes, double x, double y,
               llvm::StringRef content);
  void addRect(llvm::StringRef classes, double x, double y, double width,
               double height);
  void addLine(llvm::StringRef classes, double x1, double y1, double x2,
               double y2);
  void append(const Writer &other) { markup += other.markup; }

  std::string take() { return std::move(markup); }

private:
  void startTag(llvm::StringRef tag, llvm::ArrayRef<Attribute> attributes);

  std::string markup;
  std::vector<llvm::StringRef> openTags;
};

} // namespace memlint::svg

#endif // MEMLINT_SERVER_MAP_SVG_H
