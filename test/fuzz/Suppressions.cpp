// Reads any bytes as a suppression comment.

#include "analyses/syntax/SuppressionComment.h"
#include "test/fuzz/Require.h"

using namespace memlint;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  llvm::StringRef text(reinterpret_cast<const char *>(data), size);
  std::optional<SuppressionComment> comment = parseSuppressionComment(text);
  if (!comment)
    return 0;
  require(comment->range.end <= size &&
              comment->range.slice(text).starts_with("//"),
          "the directive is not a comment in the input");
  Offset end = comment->range.begin;
  for (TextRange name : comment->names) {
    require(end <= name.begin && name.begin <= name.end &&
                comment->range.contains(name),
            "a name is out of place");
    end = name.end;
  }
  return 0;
}
