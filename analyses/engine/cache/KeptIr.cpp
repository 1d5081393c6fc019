#include "analyses/engine/cache/KeptIr.h"

#include "analyses/parse/Parser.h"

using namespace llvm;

namespace memlint {

constexpr size_t maxCurrent = 4;
/// IR keeps its whole MLIR context alive, so none stays for long unused.
constexpr unsigned maxAge = 8;

void KeptIr::share(const KeptIr &previous, IsPresent isPresent) {
  for (Entry entry : previous.current)
    if (isPresent(entry.key) && ++entry.age <= maxAge)
      current.push_back(std::move(entry));
}

void KeptIr::inherit(KeptIr &previous, const SourceFile &file,
                     IsPresent isPresent) {
  auto hasSuccessor = [&](const ParsedUnit &parsed) {
    return Parser::takesGrafts(parsed) &&
           any_of(file.getUnits(), [&](const Unit &unit) {
             return Parser::isEarlierVersion(parsed, file, unit);
           });
  };
  for (std::vector<Entry> *entries : {&previous.earlier, &previous.current})
    for (Entry &entry : *entries) {
      bool isShared = entries == &previous.current && isPresent(entry.key) &&
                      entry.age < maxAge;
      if (isShared)
        entry = {};
      else if (entry.parsed && hasSuccessor(*entry.parsed) &&
               ++entry.age <= maxAge)
        earlier.push_back(std::move(entry));
    }
}

std::optional<KeptIr::Entry> KeptIr::find(UnitKey key) {
  std::lock_guard lock(mutex);
  auto found = std::ranges::find(current, key, &Entry::key);
  if (found == current.end())
    return std::nullopt;
  found->age = 0;
  std::rotate(found, found + 1, current.end());
  return current.back();
}

void KeptIr::remember(Entry entry) {
  // Freeing IR is slow, so it happens after the lock is released.
  Entry evicted;
  std::lock_guard lock(mutex);
  auto old = std::ranges::find(current, entry.key, &Entry::key);
  // A model's one function must outlast the many globals around it.
  if (old == current.end() && current.size() == maxCurrent) {
    old = find_if(current, [](const Entry &each) {
      return !each.parsed || !Parser::takesGrafts(*each.parsed);
    });
    if (old == current.end())
      old = current.begin();
  }
  if (old != current.end()) {
    evicted = std::move(*old);
    current.erase(old);
  }
  current.push_back(std::move(entry));
}

KeptIr::Entry KeptIr::takeEarlierVersion(const SourceFile &file,
                                         const Unit &unit) {
  std::lock_guard lock(mutex);
  auto found = find_if(earlier, [&](const Entry &entry) {
    return entry.parsed.use_count() == (entry.analysis ? 2 : 1) &&
           entry.analysis.use_count() <= 1 &&
           Parser::isEarlierVersion(*entry.parsed, file, unit);
  });
  if (found == earlier.end())
    return {};
  Entry entry = std::move(*found);
  earlier.erase(found);
  return entry;
}

std::optional<std::pair<std::shared_ptr<UnitAnalysis>, OpChange>>
KeptIr::takeOutdated(const ParsedUnit &parsed) {
  std::lock_guard lock(mutex);
  for (Entry &entry : current)
    if (entry.parsed.get() == &parsed && entry.change &&
        entry.analysis.use_count() == 1) {
      std::pair taken(std::move(entry.analysis), std::move(*entry.change));
      entry.change.reset();
      return taken;
    }
  return std::nullopt;
}

} // namespace memlint
