#include "analyses/ide/BufferHover.h"

#include "analyses/eligibility/ArenaEligibility.h"
#include "analyses/ide/Markdown.h"
#include "analyses/model/Sizes.h"
#include "analyses/placing/UnitAnalysis.h"
#include "analyses/symbolic/BufferFacts.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;
using mlir::Operation;
using mlir::Value;

namespace memlint::ide {
namespace {

/// A tooltip has room for this many names or lines in a row.
constexpr size_t maxListed = 8;

template <typename Range, typename Describe>
std::string listSome(const Range &items, Describe describe) {
  std::string text = llvm::join(
      llvm::map_range(llvm::ArrayRef(items).take_front(maxListed), describe),
      ", ");
  if (items.size() > maxListed)
    text += formatv(" and {0} more", items.size() - maxListed);
  return text;
}

llvm::StringRef describeStorage(Storage storage) {
  switch (storage) {
  case Storage::Heap:
    return "heap";
  case Storage::Stack:
    return "stack";
  case Storage::Global:
    return "global";
  case Storage::Argument:
    return "argument";
  case Storage::Lent:
    return "lent by a call";
  case Storage::Foreign:
    break;
  }
  return "unknown origin";
}

struct Describer {
  const UnitAnalysis &analysis;
  const BufferFacts &facts;
  const SourceText &text;
  Offset unitBegin;
  std::string markdown;

  void addRow(llvm::StringRef title, const std::string &content) {
    if (!content.empty())
      markdown += formatv("- **{0}:** {1}\n", title, content);
  }

  /// An op that the text leaves implicit ends where its parent does.
  unsigned getLine(Operation *op, bool atEnd = false) const {
    for (; op; op = op->getParentOp(), atEnd = true)
      if (std::optional<TextRange> range = analysis.getUnit().getOpRange(op))
        return text.getLine(unitBegin + (atEnd ? range->end : range->begin)) +
               1;
    return text.getLine(unitBegin) + 1;
  }

  unsigned getLine(Time time, bool atEnd) const {
    llvm::ArrayRef<Operation *> ops = facts.timeline.getOps();
    return time < ops.size() ? getLine(ops[time], atEnd)
                             : getLine(facts.timeline.getRoot(), true);
  }

  std::string getName(Value value) const {
    return inlineCode(facts.getName(value));
  }

  void addOrigins(llvm::ArrayRef<const Buffer *> origins) {
    addRow(origins.size() == 1 ? "Points into" : "May point into",
           listSome(origins, [&](const Buffer *buffer) {
             return formatv("{0} ({1}, line {2})", getName(buffer->value),
                            describeStorage(buffer->storage),
                            getLine(buffer->op))
                 .str();
           }));
  }

  void addAliases(Value value, llvm::ArrayRef<const Buffer *> origins) {
    auto roots = llvm::map_to_vector(
        origins, [](const Buffer *buffer) { return buffer->value; });
    llvm::SmallVector<Value> aliases = facts.aliases.getAliases(roots);
    llvm::erase_if(aliases, [&](Value alias) {
      return alias == value || !isBufferType(alias.getType()) ||
             facts.aliases.findBuffer(alias) ||
             !analysis.getUnit().getDefinitionRange(alias);
    });
    llvm::stable_sort(aliases, [&](Value lhs, Value rhs) {
      return facts.timeline.getTime(lhs) < facts.timeline.getTime(rhs);
    });
    addRow("May alias",
           listSome(aliases, [&](Value alias) { return getName(alias); }));
  }

  void addFrees(llvm::ArrayRef<const Buffer *> origins) {
    llvm::SmallVector<unsigned> lines;
    // Each search is linear, and a chain of selects has thousands of origins.
    for (const Buffer *buffer : origins.take_front(maxListed * maxListed))
      for (const FreeSite *free : facts.aliases.getFrees(*buffer))
        lines.push_back(getLine(free->op));
    llvm::sort(lines);
    lines.erase(llvm::unique(lines), lines.end());
    if (!lines.empty())
      return addRow("Freed", (lines.size() == 1 ? "line " : "lines ") +
                                 listSome(lines, [](unsigned line) {
                                   return std::to_string(line);
                                 }));
    if (origins.size() != 1 || origins[0]->storage != Storage::Heap)
      return;
    const Reach &reach = origins[0]->reach;
    if (reach.returned)
      addRow("Freed", formatv("not here; it is returned on line {0}",
                              getLine(reach.returned)));
    else if (reach.capture)
      addRow("Freed", formatv("not here; it is handed on at line {0}",
                              getLine(reach.capture)));
    else
      addRow("Freed", "never");
  }

  void addLifetime(llvm::ArrayRef<const Buffer *> origins) {
    std::optional<Span> whole;
    for (const Buffer *buffer : origins) {
      if (buffer->storage != Storage::Heap && buffer->storage != Storage::Stack)
        return;
      if (!buffer->reach.firstUse.op && !facts.findUntimedUse(*buffer))
        continue;
      Span span = facts.getLifetime(*buffer), known = whole.value_or(span);
      whole = {std::min(span.begin, known.begin),
               std::max(span.end, known.end)};
    }
    if (!whole)
      return addRow("Lifetime", "never used");
    // Blocks need not be written in the order in which they run.
    auto [first, last] =
        std::minmax({getLine(whole->begin, false), getLine(whole->end, true)});
    addRow("Lifetime", first == last
                           ? formatv("line {0}", first).str()
                           : formatv("lines {0} to {1}", first, last).str());
  }

  void addEligibility(const Buffer &buffer) {
    const std::optional<Obstacle> &obstacle =
        analysis.getArenaEligibility().getObstacle(buffer);
    addRow("Arena", obstacle
                        ? "ineligible, since " +
                              escapeProse(describe(facts, buffer, *obstacle))
                        : "eligible");
  }
};

} // namespace

std::string describeSize(std::optional<uint64_t> bytes) {
  if (!bytes)
    return "not known statically";
  return formatBytes(*bytes) +
         (*bytes < 1024 ? "" : formatv(" ({0} bytes)", *bytes).str());
}

std::string describeBuffer(const UnitAnalysis &analysis, Value value,
                           const SourceText &text, Offset unitBegin) {
  const BufferFacts &facts = analysis.getFacts();
  Describer describer{analysis, facts, text, unitBegin};
  describer.addRow("Size", describeSize(getByteSize(value)));
  llvm::SmallVector<const Buffer *> origins = facts.aliases.getOrigins(value);
  if (origins.empty())
    return describer.markdown;
  if (origins.size() == 1 && origins[0]->value == value)
    describer.addRow("Storage", describeStorage(origins[0]->storage).str());
  else
    describer.addOrigins(origins);
  describer.addAliases(value, origins);
  describer.addFrees(origins);
  describer.addLifetime(origins);
  if (origins.size() == 1 && BufferFacts::isHeapAlloc(*origins[0]))
    describer.addEligibility(*origins[0]);
  return describer.markdown;
}

} // namespace memlint::ide
