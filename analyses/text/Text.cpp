#include "analyses/text/Text.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint {

std::string applyEdits(llvm::StringRef text, llvm::ArrayRef<TextEdit> edits) {
  auto ordered = llvm::to_vector(llvm::make_pointer_range(edits));
  llvm::stable_sort(ordered, [](const TextEdit *lhs, const TextEdit *rhs) {
    return lhs->range < rhs->range;
  });

  std::string result;
  result.reserve(text.size());
  Offset copied = 0;
  for (const TextEdit *edit : ordered) {
    result += text.slice(copied, edit->range.begin);
    result += edit->text;
    copied = edit->range.end;
  }
  result += text.substr(copied);
  return result;
}

} // namespace memlint
