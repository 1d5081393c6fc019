#include "analyses/access/Coverage.h"

#include "analyses/access/Boxes.h"
#include "analyses/access/Query.h"

#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace memlint::access {

constexpr size_t maxSources = 16;

namespace {
/// A write, within the same run of `shared` as the read.
struct Source {
  const Access *write;
  ScopeId shared;
  /// If it is in an earlier iteration: of which loop, just below `shared`.
  ScopeId loop = none;
};
} // namespace

/// Whether each run of `outer` has it write all of its memory.
static bool fillsAll(const AccessModel &model, const Access &write,
                     ScopeId outer) {
  SmallDenseMap<unsigned, Linear> limits;
  for (ScopeId id : model.getPath(outer, write.scope)) {
    const Scope &scope = model.scopes[id];
    if (scope.counter == none || scope.step != 1)
      return false;
    limits[scope.counter] = scope.limit;
  }
  for (auto [index, size] :
       zip(*write.element, model.memories[write.memory].sizes)) {
    if (index == 0 && size == 1)
      continue;
    unsigned counter = index.terms.empty() ? 0 : index.terms[0].variable;
    auto limit = limits.find(counter);
    if (index != Linear::of(counter) || limit == limits.end() ||
        limit->second != size - 1)
      return false;
    limits.erase(limit);
  }
  return limits.empty();
}

/// Adds to the query what the write depends on and shares with the read. False
/// if it also depends on an unknown of its own, which we may not choose.
static bool addSharedLeaves(const AccessModel &model, const Source &source,
                            Query &query) {
  bool isKnown = true;
  auto add = [&](const Linear &value) {
    model.forEachLeaf(value, [&](unsigned leaf) {
      if (model.getDepth(leaf) <= model.scopes[source.shared].depth)
        query.read(Linear::of(leaf));
      else
        isKnown &= model.variables[leaf].kind == Variable::Counter;
    });
  };
  for_each(*source.write->element, add);
  for (ScopeId id : model.getPath(source.shared, source.write->scope)) {
    add(model.scopes[id].limit);
    for (const Conjunction &rows : model.scopes[id].guard)
      for_each(rows, add);
  }
  return isKnown;
}

/// Whether all its runs are over once the scope has gone past it.
static bool isTimely(const AccessModel &model, const Access &write,
                     ScopeId outer) {
  return none_of(model.getPath(outer, write.scope), [&](ScopeId id) {
    return is_contained({Scope::Task, Scope::Unordered}, model.scopes[id].kind);
  });
}

static bool isCoveredBy(const AccessModel &model, const Access &read,
                        std::vector<Source> sources) {
  Query query(model, read.scope);
  query.requireInside(read);
  erase_if(sources, [&](const Source &source) {
    return !addSharedLeaves(model, source, query);
  });
  std::vector<Query> cases;
  for (auto [write, shared, loop] : sources) {
    Query &joint = cases.emplace_back(query);
    Query::Run run = joint.addRun(write->scope, 0, shared);
    if (loop != none) {
      Linear earlier = joint.readCounter(loop, run);
      joint.require(less(earlier, joint.readCounter(loop)));
    }
    for (Formula &same : joint.isSame(*read.element, 0, *write->element, run))
      joint.require(std::move(same));
  }
  return query.isCoveredBy(cases);
}

bool isSurelyWritten(const AccessModel &model, unsigned position) {
  const Access &read = model.accesses[position];
  ScopeId lifetime = model.memories[read.memory].scope;
  Box hull = model.getHull(read);
  std::vector<Source> sources, carried;
  for (auto [other, write] : enumerate(model.accesses)) {
    if (write.memory != read.memory || write.kind != Access::Write ||
        !write.element || write.isSynchronised ||
        !overlap(hull, model.getHull(write)))
      continue;
    ScopeId common = model.findCommonScope(write.scope, read.scope);
    if (other < position && isTimely(model, write, common)) {
      if ((write.scope == common && write.element == read.element) ||
          fillsAll(model, write, common))
        return true;
      sources.push_back({&write, common});
    }
    for (ScopeId id : model.getPath(lifetime, common))
      if (model.scopes[id].kind == Scope::Sequential &&
          isTimely(model, write, id))
        carried.push_back({&write, model.scopes[id].parent, id});
  }
  if (!read.element)
    return false;
  // Most reads need none but the first or the latest write.
  if (sources.size() > 1 && (isCoveredBy(model, read, {sources.front()}) ||
                             isCoveredBy(model, read, {sources.back()})))
    return true;
  sources.resize(std::min(sources.size(), maxSources));
  if (isCoveredBy(model, read, sources))
    return true;
  append_range(sources, ArrayRef(carried).take_front(maxSources));
  return !carried.empty() && isCoveredBy(model, read, std::move(sources));
}

} // namespace memlint::access
