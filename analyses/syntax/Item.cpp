#include "analyses/syntax/Item.h"

#include "llvm/ADT/StableHashing.h"
#include "llvm/Support/xxhash.h"

namespace memlint {

/// Reads no large constant, since each has its hash already.
static uint64_t hashText(const Item &item, TextRange range) {
  uint64_t hash = 0;
  for (const LargeConstant &constant : item.largeConstants) {
    if (!range.contains(constant.range))
      continue;
    llvm::StringRef before = item.text.slice(range.begin, constant.range.begin);
    hash = llvm::stable_hash_combine(hash, llvm::xxh3_64bits(before),
                                     constant.hash);
    range.begin = constant.range.end;
  }
  return hash ^ llvm::xxh3_64bits(range.slice(item.text));
}

void computeHashes(Item &item) {
  // The type that a constant must fit stands just before or after it.
  constexpr Offset typeBytes = 512;
  for (LargeConstant &constant : item.largeConstants) {
    llvm::StringRef before = item.text.take_front(constant.range.begin);
    llvm::StringRef after = item.text.substr(constant.range.end, typeBytes);
    before = before.take_back(typeBytes);
    constant.hash = llvm::stable_hash_combine(
        llvm::xxh3_64bits(before.substr(before.rfind('\n') + 1)),
        llvm::xxh3_64bits(constant.range.slice(item.text)),
        llvm::xxh3_64bits(after.split('\n').first));
  }

  for (AliasDefinition &alias : item.aliases)
    alias.hash = hashText(item, alias.range);
  Offset size = item.text.size();
  item.hash = item.interfaceHash = hashText(item, {0, size});
  if (item.body) {
    item.interfaceHash =
        llvm::stable_hash_combine(hashText(item, {0, item.body->begin}),
                                  hashText(item, {item.body->end, size}));
  }
}

} // namespace memlint
