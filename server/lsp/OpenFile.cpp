#include "server/lsp/OpenFile.h"

#include "server/lsp/protocol/Params.h"

#include "analyses/text/TextChange.h"

using namespace llvm;

namespace memlint::lsp {

/// The smallest single edit, so that an editor that always sends the whole text
/// still has only one function checked again.
static TextEdit findDifference(StringRef before, StringRef after) {
  TextChange change = TextChange::between(before, after);
  return {change.replaced, change.getReplacement().slice(after).str()};
}

Expected<TextEdit> OpenFile::readChange(const json::Value &value,
                                        ColumnUnit unit) {
  const SourceText &text = current.text;
  Expected<ContentChange> change = readParams<ContentChange>(value, "change");
  if (!change)
    return change.takeError();
  if (!change->range) {
    inSync = true;
    return findDifference(text.share({0, text.size()}).text, change->text);
  }

  auto [start, end] = *change->range;
  return TextEdit{{text.getOffset(start, unit), text.getOffset(end, unit)},
                  std::move(change->text)};
}

Error OpenFile::change(int64_t version, const json::Value &changes,
                       ColumnUnit unit) {
  auto refuse = [&](Error error) {
    inSync = false;
    return error;
  };
  current.number = version;
  takenFix = false;
  if (!changes.getAsArray())
    return refuse(createStringError("'contentChanges' must be a list"));

  for (const json::Value &change : *changes.getAsArray()) {
    Expected<TextEdit> edit = readChange(change, unit);
    if (!edit)
      return refuse(edit.takeError());
    if (Error error = checkFileSize(current.text.size() - edit->range.size() +
                                    edit->text.size()))
      return refuse(std::move(error));
    current.text = current.text.withEdit(*edit);
    ++current.editCount;
    untakenEdits.push_back(std::move(*edit));
  }
  return Error::success();
}

std::vector<TextEdit> OpenFile::takeEditsUpTo(const FileVersion &version) {
  std::vector<TextEdit> edits;
  while (untakenEdits.size() > current.editCount - version.editCount) {
    edits.push_back(std::move(untakenEdits.front()));
    untakenEdits.pop_front();
  }
  return edits;
}

} // namespace memlint::lsp
