// Pairs of accesses to one element that nothing puts in order.

#include "analyses/access/Faults.h"

#include "llvm/ADT/MapVector.h"

#include <set>

using namespace llvm;

namespace memlint::access {

/// For one write: how many other accesses it looks at, and how many of those it
/// asks the solver about.
constexpr size_t maxPartners = 256;
constexpr unsigned maxQuestions = 32;

using AccessList = SmallVector<const Access *>;

static bool mayMeet(const AccessModel &model, const Access &lhs,
                    const Access &rhs) {
  return none_of(zip(*lhs.element, *rhs.element), [&](auto pair) {
    auto &[left, right] = pair;
    return model.getRoughRange(left).meet(model.getRoughRange(right)).isEmpty();
  });
}

static std::optional<Conflict> findMeeting(Query &query, const Access &write,
                                           const Access &other, Query::Run run,
                                           Solution &solution) {
  solution =
      query.findSure(query.isSame(*write.element, 0, *other.element, run));
  if (!solution)
    return std::nullopt;
  return Conflict{&write, &other,
                  map_to_vector(*write.element, [&](const Linear &index) {
                    return Query::evaluate(query.read(index), solution);
                  })};
}

/// The accesses from `begin` to before `end` that might race, by memory.
static MapVector<unsigned, AccessList> group(const AccessModel &model,
                                             unsigned begin, unsigned end) {
  MapVector<unsigned, AccessList> groups;
  end = std::min<size_t>(end, model.accesses.size());
  for (const Access &access :
       ArrayRef(model.accesses).slice(begin, end - begin))
    if (access.element && !access.isSynchronised)
      groups[access.memory].push_back(&access);
  return groups;
}

/// The accesses around the one at that position.
static ArrayRef<const Access *> getNeighbours(ArrayRef<const Access *> list,
                                              size_t position) {
  return list.drop_front(position - std::min(position, maxPartners / 2))
      .take_front(maxPartners);
}

namespace {

/// Races between two iterations of one loop.
class LoopRaces {
public:
  LoopRaces(const AccessModel &model, ScopeId id)
      : model(model), id(id), loop(model.scopes[id]) {}

  std::optional<Conflict> find(ArrayRef<const Access *> accesses) const;

private:
  bool isSliced(ArrayRef<const Access *> accesses) const;
  bool mayHoldLock(const Access &access) const;
  bool mayDependOnThread(const Access &access) const;
  bool hasBarrier(ScopeId scope) const {
    return model.scopes[scope].counter != none &&
           model.scopes[scope].firstPhase != model.scopes[scope].lastPhase;
  }
  Formula isBetweenBarriers(Query &query, const Access &early, Query::Run first,
                            const Access &late, Query::Run second) const;
  std::optional<Conflict> check(const Access &write, const Access &other) const;

  const AccessModel &model;
  ScopeId id;
  const Scope &loop;
};

} // namespace

/// Whether each iteration keeps to a slice of its own, along some dimension or
/// in row-major order.
bool LoopRaces::isSliced(ArrayRef<const Access *> accesses) const {
  const Memory &memory = model.memories[accesses[0]->memory];
  auto isSlicedBy = [&](size_t dimension) {
    std::optional<Linear> start;
    Interval reach{infinity, -infinity};
    for (const Access *access : accesses) {
      std::optional<Linear> index =
          dimension < memory.sizes.size()
              ? (*access->element)[dimension]
              : model.flatten(memory, *access->element);
      if (!index)
        return false;
      Linear within = *index;
      erase_if(within.terms, [&](Linear::Term term) {
        return term.variable == loop.counter ||
               model.getDepth(term.variable) < loop.depth;
      });
      if (start && start != *index - within)
        return false;
      start = *index - within;
      Interval range = model.getRoughRange(within);
      reach = {std::min(reach.low, range.low),
               std::max(reach.high, range.high)};
    }
    return reach.isBounded() && any_of(start->terms, [&](Linear::Term term) {
             return term.variable == loop.counter &&
                    reach.high - reach.low < std::abs(term.factor);
           });
  };
  return any_of(seq(memory.sizes.size() + 1), isSlicedBy);
}

bool LoopRaces::mayHoldLock(const Access &access) const {
  auto next = upper_bound(model.lockPhases, access.phase);
  return next != model.lockPhases.end() && *next <= loop.lastPhase &&
         next != model.lockPhases.begin() && next[-1] > loop.firstPhase;
}

/// Each thread of a team has its own copy of what the team computes before the
/// loop, such as its number. Only the loop's bounds are the same in all.
bool LoopRaces::mayDependOnThread(const Access &access) const {
  if (loop.privateDepth >= loop.depth)
    return false;
  bool depends = false;
  auto check = [&](const Linear &value) {
    model.forEachLeaf(value, [&](unsigned leaf) {
      // A team is an unordered scope, and a guard within that.
      depends |= model.variables[leaf].kind == Variable::Unknown &&
                 leaf >= model.inputCount &&
                 model.getDepth(leaf) + 1 >= loop.privateDepth;
    });
  };
  for_each(*access.element, check);
  for (ScopeId each : model.getPath(id, access.scope)) {
    const Scope &scope = model.scopes[each];
    if (scope.op != loop.op)
      check(scope.limit);
    for (const Conjunction &rows : scope.guard)
      for_each(rows, check);
  }
  return depends;
}

/// When a thread gets from `early` to `late` without passing a barrier.
Formula LoopRaces::isBetweenBarriers(Query &query, const Access &early,
                                     Query::Run first, const Access &late,
                                     Query::Run second) const {
  auto leavesAndEnters = [&](ScopeId within) {
    Formula formula = always();
    for (ScopeId each : model.getPath(within, early.scope))
      if (hasBarrier(each))
        formula = both(formula, query.isLastIteration(each, first));
    for (ScopeId each : model.getPath(within, late.scope))
      if (hasBarrier(each))
        formula = both(formula, equal(query.readCounter(each, second), 0));
    return formula;
  };
  ScopeId common = model.findCommonScope(early.scope, late.scope);
  Formula result, isTied = always();
  for (ScopeId each : model.getPath(id, common)) {
    const Scope &scope = model.scopes[each];
    if (!hasBarrier(each) || scope.isParallel())
      continue;
    Linear before = query.readCounter(each, first);
    Linear after = query.readCounter(each, second);
    if (early.phase == scope.lastPhase && late.phase == scope.firstPhase)
      result = either(result, both(both(isTied, equal(before + 1, after)),
                                   leavesAndEnters(each)));
    isTied = both(isTied, equal(before, after));
  }
  if (early.phase == late.phase && &early <= &late)
    result = either(result, both(isTied, leavesAndEnters(common)));
  return result;
}

std::optional<Conflict> LoopRaces::check(const Access &write,
                                         const Access &other) const {
  Query query(model, write.scope);
  Query::Run run = query.addRun(other.scope, 0, loop.parent);
  Linear one = query.readCounter(id), two = query.readCounter(id, run);
  query.require(&write == &other ? less(one, two) : differ(one, two));
  bool isLockBetween = upper_bound(model.lockPhases, write.phase) !=
                       upper_bound(model.lockPhases, other.phase);
  if (loop.kind != Scope::Workgroups || isLockBetween)
    query.require(either(isBetweenBarriers(query, write, 0, other, run),
                         isBetweenBarriers(query, other, run, write, 0)));
  const Linear &variable = model.getInductionValue(id);
  Linear mine = query.read(variable), theirs = query.read(variable, run);

  Solution solution;
  std::optional<Conflict> race =
      findMeeting(query, write, other, run, solution);
  // An unknown test may well choose one thread.
  if (!race || query.hasUnknownWithin(loop.parent) ||
      mayDependOnThread(write) || mayDependOnThread(other))
    return std::nullopt;
  race->loop = &loop;
  race->iteration = Query::evaluate(mine, solution);
  race->otherIteration = Query::evaluate(theirs, solution);
  return race;
}

std::optional<Conflict>
LoopRaces::find(ArrayRef<const Access *> accesses) const {
  if (all_of(accesses, std::mem_fn(&Access::reads)) || isSliced(accesses))
    return std::nullopt;
  for (auto [position, write] : enumerate(accesses)) {
    if (write->reads() || mayHoldLock(*write))
      continue;
    if (!isSliced(write))
      if (std::optional<Conflict> race = check(*write, *write))
        return race;
    unsigned questions = 0;
    for (const Access *other : getNeighbours(accesses, position)) {
      if ((!other->reads() && other <= write) || mayHoldLock(*other) ||
          !mayMeet(model, *write, *other) || isSliced({write, other}))
        continue;
      if (++questions > maxQuestions)
        break;
      if (std::optional<Conflict> race = check(*write, *other))
        return race;
    }
  }
  return std::nullopt;
}

static bool isShared(const AccessModel &model, const Memory &memory,
                     const Scope &loop, unsigned privateDepth) {
  if (memory.visibility == Visibility::Thread ||
      (memory.visibility == Visibility::Workgroup &&
       (loop.kind == Scope::Workgroups || !isDeviceOp(loop.op))))
    return false;
  // A slot is made anew in each iteration, but its bytes are not.
  const Memory &owner = memory.pool != none && memory.offset.getConstant()
                            ? model.memories[memory.pool]
                            : memory;
  return model.scopes[owner.scope].depth < privateDepth;
}

namespace {

class RaceSearch {
public:
  explicit RaceSearch(const AccessModel &model) : model(model) {}

  std::vector<Conflict> run() {
    for (auto [id, scope] : enumerate(model.scopes))
      if (scope.isParallel() && scope.op)
        checkLoop(id, scope, scope.privateDepth);
    for (size_t task : seq(model.tasks.size())) {
      checkLaterAccesses(task);
      checkRelaunch(model.tasks[task]);
    }
    return std::move(races);
  }

private:
  /// The outermost parallel loop around the scope, or 0.
  ScopeId getNest(ScopeId id) const {
    for (ScopeId each : model.getPath(0, id))
      if (model.scopes[each].isParallel())
        return each;
    return 0;
  }

  /// Looks at the accesses in `body`, across the iterations of the loop.
  void checkLoop(ScopeId id, const Scope &body, unsigned privateDepth) {
    const Scope &loop = model.scopes[id];
    if (model.variables[loop.counter].range.high < 1)
      return;
    for (auto &[memory, accesses] : group(model, body.begin, body.end)) {
      std::pair key(getNest(id), memory);
      if (reported.contains(key) ||
          !isShared(model, model.memories[memory], loop, privateDepth))
        continue;
      if (std::optional<Conflict> race = LoopRaces(model, id).find(accesses)) {
        reported.insert(key);
        races.push_back(std::move(*race));
      }
    }
  }

  /// A loop that starts a task and waits for none is parallel in that task.
  void checkRelaunch(const Task &task) {
    const Scope &body = model.scopes[task.scope];
    for (ScopeId id = body.loop; id != 0 && !task.isAfterAll;
         id = model.scopes[model.scopes[id].parent].loop) {
      const Scope &loop = model.scopes[id];
      if (loop.kind == Scope::Sequential && loop.firstPhase == loop.lastPhase)
        checkLoop(id, body, loop.depth);
    }
  }

  bool isOrderedAfter(const Access &access, unsigned task) const {
    for (ScopeId id : model.getPath(0, access.scope)) {
      if (model.scopes[id].kind != Scope::Task)
        continue;
      auto own = partition_point(
          model.tasks, [&](const Task &each) { return each.scope < id; });
      if (own == model.tasks.end() || own->scope != id ||
          (id > model.tasks[task].scope &&
           (own->isAfterAll || binary_search(own->after, task))))
        return true;
    }
    return false;
  }

  std::optional<Conflict> checkPair(const Access &early, const Access &late) {
    const Access &write = late.reads() ? early : late;
    const Access &other = late.reads() ? late : early;
    Query query(model, write.scope);
    Query::Run run = query.addRun(
        other.scope, 0, model.findCommonScope(early.scope, late.scope));
    Solution solution;
    std::optional<Conflict> race =
        findMeeting(query, write, other, run, solution);
    return query.hasUnknownWithin(0) ? std::nullopt : race;
  }

  /// Against all that comes after the task, until it is waited for.
  void checkLaterAccesses(unsigned position) {
    const Task &task = model.tasks[position];
    const Scope &body = model.scopes[task.scope];
    if (task.end <= body.end)
      return;
    MapVector<unsigned, AccessList> later =
        group(model, body.end,
              std::min<size_t>(task.end, body.end + 4 * maxPartners));
    for (auto &[memory, accesses] : group(model, body.begin, body.end))
      for (const Access *late : later[memory]) {
        if (isOrderedAfter(*late, position))
          continue;
        unsigned questions = 0;
        for (const Access *early : ArrayRef(accesses).take_front(maxPartners)) {
          if ((early->reads() && late->reads()) ||
              reported.contains({0, memory}) ||
              !mayMeet(model, *early, *late) || ++questions > maxQuestions)
            continue;
          if (std::optional<Conflict> race = checkPair(*early, *late)) {
            reported.emplace(0, memory);
            races.push_back(std::move(*race));
          }
        }
      }
  }

  const AccessModel &model;
  std::set<std::pair<ScopeId, unsigned>> reported;
  std::vector<Conflict> races;
};

} // namespace

std::vector<Conflict> findRaces(const AccessModel &model) {
  return RaceSearch(model).run();
}

static std::optional<Conflict> checkOperands(const AccessModel &model,
                                             const Access &write,
                                             const Access &read) {
  // The same elements in the same order are an update in place.
  if (!read.reads() || read.memory != write.memory || !read.element ||
      read.element == write.element || !mayMeet(model, write, read))
    return std::nullopt;
  ScopeId outer = write.scope;
  while (model.scopes[outer].kind == Scope::Lanes &&
         model.scopes[outer].op == model.scopes[write.scope].op)
    outer = model.scopes[outer].parent;
  Query query(model, write.scope);
  Query::Run run = query.addRun(read.scope, 0, outer);
  Formula isAnother;
  for (ScopeId id : model.getPath(outer, write.scope)) {
    Linear own = query.readCounter(id);
    isAnother = either(isAnother, differ(own, query.readCounter(id, run)));
  }
  query.require(std::move(isAnother));
  Solution solution;
  return findMeeting(query, write, read, run, solution);
}

std::vector<Conflict> findOperandOverlaps(const AccessModel &model) {
  std::vector<Conflict> overlaps;
  for (auto [position, write] : enumerate(model.accesses)) {
    const Scope &scope = model.scopes[write.scope];
    // The lanes of a callee's op have none.
    if (write.kind != Access::Write || !write.element ||
        scope.kind != Scope::Lanes || (scope.op && scope.op != write.op))
      continue;
    size_t begin = scope.op ? scope.begin : position;
    while (!scope.op && begin != 0 &&
           model.accesses[begin - 1].scope == write.scope)
      --begin;
    for (const Access &read :
         ArrayRef(model.accesses).slice(begin, position - begin))
      if (read.op == write.op &&
          (scope.op || read.view != write.view ||
           count(write.op->getOperands(), write.view) > 1) &&
          (overlaps.empty() || overlaps.back().access->op != write.op))
        if (std::optional<Conflict> overlap = checkOperands(model, write, read))
          overlaps.push_back(std::move(*overlap));
  }
  return overlaps;
}

} // namespace memlint::access
