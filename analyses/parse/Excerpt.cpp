#include "analyses/parse/Excerpt.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InterleavedRange.h"

using namespace mlir;
using memlint::syntax::Statement;

namespace memlint {
namespace {

constexpr llvm::StringLiteral standIn = "\"memlint.given\"";

class ExcerptWriter {
public:
  ExcerptWriter(const ParsedUnit::Impl &unit, const Site &site,
                const Boundary &boundary, StringRef edited)
      : unit(unit), site(site), boundary(boundary), edited(edited),
        change(site.getChange(unit, edited)) {}

  MappedText run() && {
    writeStatement(*site.levels.front().owner, site.levels);
    return std::move(text);
  }

private:
  void writeStatement(const Statement &statement, ArrayRef<Site::Level> levels);
  void writeBlock(ArrayRef<Site::Level> levels);
  void writeInputs(const Site::Level &level);
  void writeRun(const Site::Level &level);
  void writeWithLead(const Site::Level &level, const Statement &statement,
                     ArrayRef<Site::Level> inner);
  void copyNew(TextRange range) { text.append(range.slice(edited), range); }
  void copy(TextRange old) { copyNew(change.map(old)); }

  const ParsedUnit::Impl &unit;
  const Site &site;
  const Boundary &boundary;
  StringRef edited;
  TextChange change;
  MappedText text;
};

/// Of its regions, only the one that `levels` starts with is kept.
void ExcerptWriter::writeStatement(const Statement &statement,
                                   ArrayRef<Site::Level> levels) {
  Offset copied = statement.range.begin;
  for (const syntax::Region &region : statement.regions) {
    if (region.blocks.empty())
      continue;
    copy({copied, region.range.begin + 1});
    if (!levels.empty() && levels.front().region == &region)
      writeBlock(levels);
    else
      text.append(("\n" + placeholderOp + "\n").str());
    copied = region.range.end - 1;
  }
  copy({copied, statement.range.end});
}

/// The tree reads a statement's indentation.
void ExcerptWriter::writeWithLead(const Site::Level &level,
                                  const Statement &statement,
                                  ArrayRef<Site::Level> inner) {
  copy({&statement == &level.block->statements.front()
            ? getBodyBegin(*level.region, *level.block)
            : (&statement - 1)->range.end,
        statement.range.begin});
  writeStatement(statement, inner);
}

void ExcerptWriter::writeBlock(ArrayRef<Site::Level> levels) {
  const Site::Level &level = levels.front();
  TextRange header = level.block->header;
  bool isEntry = level.ops->isEntryBlock();
  if (isEntry && header.size() != 0)
    copy({level.region->range.begin + 1, header.end});
  writeInputs(level);
  if (!isEntry) {
    text.append(("\n" + placeholderOp + "\n").str());
    copy(header);
  }
  if (levels.size() == 1)
    return writeRun(level);
  writeWithLead(level, *levels[1].owner, levels.drop_front());
  text.append("\n");
}

void ExcerptWriter::writeInputs(const Site::Level &level) {
  DenseSet<Offset> written;
  for (Value value : boundary.needed) {
    auto name = unit.names.values.find(value);
    if (value.getParentRegion() != level.ops->getParent() ||
        name == unit.names.values.end())
      continue;
    TextRange range = name->second.range;
    Operation *op = value.getDefiningOp();
    bool isInExcerpt = op ? op == site.before.op || op == site.after.op
                          : value.getParentBlock() == level.ops ||
                                range.begin < level.region->range.begin;
    if (isInExcerpt || !written.insert(range.begin).second)
      continue;

    SmallVector<Type, 1> types;
    for (Value other : op ? ValueRange(op->getResults()) : ValueRange(value))
      if (unit.names.values.lookup(other).range == range)
        types.push_back(other.getType());
    text.append("\n");
    copy(range);
    text.append(llvm::formatv(":{0} = {1}() : () -> ({2})", types.size(),
                              standIn, llvm::interleaved(types).str())
                    .str());
  }
}

void ExcerptWriter::writeRun(const Site::Level &level) {
  if (site.before.op)
    writeWithLead(level, *site.before.statement, {});
  copyNew(change.getReplacement());
  if (!site.after.op)
    return;
  writeStatement(*site.after.statement, {});
  text.append("\n");
  // An op that has become opaque takes the types of its results from these.
  for (const Boundary::Output &output : boundary.outputs)
    if (output.type)
      text.append(llvm::formatv("{0}({1}) : ({2}) -> ()\n", standIn,
                                output.name, output.type)
                      .str());
  llvm::SmallSetVector<StringRef, 2> labels;
  for (TextRange successor : site.after.statement->successors)
    labels.insert(successor.slice(unit.text.text));
  labels.remove(level.block->label.slice(unit.text.text));
  for (StringRef label : labels)
    text.append((label + ": " + placeholderOp + "\n").str());
}

} // namespace

MappedText writeExcerpt(const ParsedUnit::Impl &unit, const Site &site,
                        const Boundary &boundary, StringRef edited) {
  return ExcerptWriter(unit, site, boundary, edited).run();
}

} // namespace memlint
