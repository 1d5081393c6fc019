#include "analyses/engine/report/FunctionIndex.h"

using namespace llvm;

namespace memlint {

using Path = ArrayRef<std::string>;

static std::string getStep(const Dump &dump) {
  return (dump.isBeforePass ? "before " : "after ") + dump.pass;
}

/// Whether `inner`, which was dumped below `folders`, can be the end of `path`.
static bool isEndOf(Path inner, Path folders, Path path) {
  if (path.take_back(inner.size()) != inner)
    return false;
  for (auto [folder, name] :
       zip(reverse(folders), reverse(path.drop_back(inner.size()))))
    if (!folder.ends_with("_" + (name.empty() ? "no-symbol-name" : name)))
      return false;
  return true;
}

static std::vector<uint32_t> getSorted(std::vector<uint32_t> lines) {
  sort(lines);
  return lines;
}

static ptrdiff_t countDifferences(ArrayRef<uint32_t> lhs,
                                  ArrayRef<uint32_t> rhs) {
  std::vector<uint32_t> different;
  std::ranges::set_symmetric_difference(lhs, rhs,
                                        std::back_inserter(different));
  return std::ssize(different);
}

bool FunctionIndex::mayBe(const Known &known, const Dump &dump,
                          const DumpedFunction &function, Evidence evidence) {
  Path path = function.path;
  // A pass may give the outermost module a name, or take it away.
  if (evidence == Evidence::Name)
    return dump.module && !dump.isPartial && known.path.size() > 1 &&
           path.front().empty() != known.path.front().empty() &&
           path.drop_front() == Path(known.path).drop_front();

  bool hasSameSignature = known.signature == function.signature;
  if (evidence == Evidence::PathAndSignature && !hasSameSignature)
    return false;
  if (path.size() < known.path.size())
    return isEndOf(path, dump.outerFolders, known.path);
  if (path.size() > known.path.size())
    return isEndOf(known.path, known.outerFolders, path);
  // With no module in sight, a namesake shows by starting the passes anew.
  bool isNamesake = path.size() == 1 && dump.outerFolders.empty() &&
                    !hasSameSignature && known.firstPass == getStep(dump);
  return path == Path(known.path) && dump.outerFolders == known.outerFolders &&
         !isNamesake;
}

std::optional<unsigned>
FunctionIndex::findBest(const Dump &dump, const DumpedFunction &function,
                        Evidence evidence,
                        const std::vector<bool> &isTaken) const {
  SmallVector<unsigned> candidates;
  for (unsigned id : find(function.path.back()))
    if (!isTaken[id] && mayBe(functions[id], dump, function, evidence))
      candidates.push_back(id);
  if (candidates.size() <= 1)
    return candidates.empty() ? std::nullopt : std::optional(candidates[0]);

  std::vector<uint32_t> lines = getSorted(function.lines);
  return std::ranges::min(candidates, {}, [&](unsigned id) {
    const Known &known = functions[id];
    auto count = known.dumpCounts.find(getStep(dump));
    return std::tuple(known.path != function.path,
                      countDifferences(known.lines, lines),
                      count == known.dumpCounts.end() ? 0 : count->second);
  });
}

void FunctionIndex::update(Known &known, const Dump &dump,
                           const DumpedFunction &function) {
  known.signature = function.signature;
  ++known.dumpCounts[getStep(dump)];
  if (function.path.size() < known.path.size())
    return;
  known.path = function.path;
  known.outerFolders = dump.outerFolders;
  known.lines = getSorted(function.lines);
  known.dumpCounts.clear();
}

FunctionIndex::Match FunctionIndex::add(const Dump &dump) {
  std::vector<std::optional<unsigned>> found(dump.functions.size());
  std::vector<bool> isTaken(functions.size());
  // The path of the dumped module, as far as it is known.
  std::vector<std::string> scope = {dump.module.value_or("")};
  for (Evidence evidence :
       {Evidence::PathAndSignature, Evidence::Path, Evidence::Name})
    for (auto [function, id] : zip_equal(dump.functions, found)) {
      if (id)
        continue;
      id = findBest(dump, function, evidence, isTaken);
      if (!id)
        continue;
      isTaken[*id] = true;
      if (Path path = functions[*id].path; path.size() >= function.path.size())
        scope = path.drop_back(function.path.size() - 1).vec();
    }

  Match match{.isInner = dump.isPartial || scope.size() > 1 ||
                         !dump.outerFolders.empty()};
  for (auto [id, known] : enumerate(functions)) {
    if (!dump.module || isTaken[id] || known.isRemoved)
      continue;
    bool isOutermost = !match.isInner && dump.module->empty();
    if (isOutermost ||
        Path(known.path).take_front(scope.size()) == Path(scope)) {
      known.isRemoved = true;
      std::erase(idsByName[known.path.back()], id);
      match.removed.push_back(id);
    }
  }

  for (auto [function, id] : zip_equal(dump.functions, found)) {
    if (!id) {
      id = functions.size();
      idsByName[function.path.back()].push_back(*id);
      functions.push_back({.firstPass = getStep(dump)});
    }
    update(functions[*id], dump, function);
    match.ids.push_back(*id);
  }
  return match;
}

void FunctionIndex::forget() {
  for (const auto &namesakes : idsByName)
    for (unsigned id : namesakes.second)
      functions[id].isRemoved = true;
  idsByName.clear();
}

ArrayRef<unsigned> FunctionIndex::find(StringRef name) const {
  auto found = idsByName.find(name);
  if (found == idsByName.end())
    return {};
  return found->second;
}

} // namespace memlint
