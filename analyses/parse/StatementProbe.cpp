#include "analyses/parse/StatementProbe.h"

#include "analyses/parse/MlirMessages.h"
#include "analyses/syntax/OpText.h"

#include <set>

using memlint::syntax::OpText;
using memlint::syntax::Statement;

namespace memlint {

/// The definitions of the aliases that an op needs, in text order.
static std::set<TextRange> findAliases(const syntax::Tree &tree,
                                       const Statement &user) {
  std::set<TextRange> found;
  for (llvm::SmallVector<const Statement *> pending{&user}; !pending.empty();) {
    OpText op(tree, *pending.pop_back_val());
    for (size_t index = 1; index < op.size(); ++index)
      if (const Statement *alias =
              op[index].mayBeAlias() ? tree.findAlias(op[index].text) : nullptr;
          alias && found.insert(alias->range).second)
        pending.push_back(alias);
  }
  return found;
}

static void leaveOutBulk(const OpText &op, std::vector<TextEdit> &edits) {
  for (const syntax::Region &region : op.statement.regions)
    if (!region.blocks.empty())
      edits.push_back({region.range, ("{ " + placeholderOp + " }").str()});
  for (size_t index = 0; index < op.size(); ++index) {
    if (!op[index].isWord("dense"))
      continue;
    TextRange range = op.getRange(index, op.skipAngles(index));
    if (range.size() >= largeConstantBytes)
      edits.push_back({range, elidedConstant.str()});
  }
}

std::optional<RawError>
StatementProbe::findError(const Statement &statement,
                          llvm::ArrayRef<TextEdit> edits) const {
  llvm::StringRef text = tree.getText();
  auto assembly = std::make_shared<Assembly>();
  MappedText &alone = assembly->text;
  for (TextRange alias : findAliases(tree, statement)) {
    alone.append(alias.slice(text));
    alone.append("\n");
  }

  std::vector<TextEdit> all = edits.vec();
  leaveOutBulk(OpText(tree, statement), all);
  llvm::stable_sort(all, [](const TextEdit &lhs, const TextEdit &rhs) {
    return lhs.range < rhs.range;
  });
  Offset copied = statement.range.begin;
  auto copyUpTo = [&](Offset end) {
    alone.append(text.slice(copied, end), {copied, end});
  };
  for (const TextEdit &edit : all) {
    if (edit.range.begin < copied)
      continue;
    copyUpTo(edit.range.begin);
    alone.append(edit.text, edit.range);
    copied = edit.range.end;
  }
  copyUpTo(statement.endBeforeLoc);

  Reading reading = readAssembly(assembly, {}, survey, contexts, {});
  if (reading.errors.empty())
    return std::nullopt;
  RawError::Message error = std::move(reading.errors.front().message);
  if (says(error.text, Complaint::UndefinedValue) ||
      says(error.text, Complaint::UndefinedBlock))
    return std::nullopt;
  error.offset =
      alone.mapBegin(error.offset.value_or(0)).value_or(statement.endBeforeLoc);
  return RawError{std::move(error)};
}

} // namespace memlint
