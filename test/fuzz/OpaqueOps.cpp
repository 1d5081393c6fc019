// Rewrites the opaque ops in any text, and checks where the result came from.

#include "analyses/parse/OpaqueOps.h"
#include "test/fuzz/Require.h"

using namespace memlint;

static void checkOrigins(const MappedText &rewritten, llvm::StringRef text) {
  for (Offset offset = 0; offset < rewritten.getText().size(); ++offset) {
    std::optional<Offset> origin = rewritten.mapBegin(offset);
    require(origin && *origin <= text.size(), "a byte comes from nowhere");
  }
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  llvm::StringRef text(reinterpret_cast<const char *>(data), size);
  llvm::DenseSet<Offset> forced;
  syntax::Tree tree(text);
  if (const auto *broken = tree.findPlace(size / 2).statement;
      size % 2 && broken)
    forced.insert(broken->name.begin);

  OpaqueText found = findOpaqueOps(tree, isUpstreamDialect, forced);
  for (const OpaqueOp &op : found.ops) {
    require(op.name.end <= op.end && op.end <= size, "an op leaves the text");
    for (unsigned index : op.operands) {
      const ValueMention &mention = found.mentions[index];
      llvm::StringRef name = mention.range.slice(text);
      require(name.starts_with("%"), "an operand is not a value");
      require(!mention.definition ||
                  text.substr(*mention.definition).starts_with(name),
              "an operand has another value's definition");
    }
  }

  llvm::DenseMap<ValueId, std::string> types;
  MappedText rewritten = rewriteOpaqueOps(text, found, &types);
  require(!found.ops.empty() || rewritten.getText() == text,
          "text without opaque ops has changed");
  checkOrigins(rewritten, text);
  checkOrigins(rewriteOpaqueOps(text, found, nullptr), text);
  restoreValueNames(text, text);
  return 0;
}
