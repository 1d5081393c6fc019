// Boxes rule out most reads. For the rest, a few runs of the read are suspects,
// and one is a fault if no earlier run of any write touches its element.

#include "analyses/access/Boxes.h"
#include "analyses/access/Faults.h"
#include "analyses/access/Spread.h"
#include "analyses/access/Updates.h"

#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace memlint::access {

constexpr size_t maxSuspectBoxes = 4;
constexpr size_t maxRecentWrites = 32, maxFlags = 2;
/// For one read: how many writes it may ask the solver about.
constexpr unsigned maxQuestions = 256;

namespace {

class UnwrittenReadFinder {
public:
  UnwrittenReadFinder(const AccessModel &model, bool findsEach);
  std::vector<UnwrittenRead> run();

private:
  struct State {
    bool isChecked = false;
    /// What the writes so far leave out, but for the `recent` ones.
    std::vector<Box> unwritten;
    /// Writes that fill their box only as a loop that is still open goes on.
    std::vector<unsigned> recent;
    /// All of them, later ones too.
    std::vector<unsigned> writes;
  };

  void findCheckedSlots();
  bool fillsItsBox(const Access &write) const;
  bool movesWith(const Access &write, ScopeId scope) const;
  bool staysWithin(const Access &read, const Access &write) const;
  std::vector<Box> findGaps(const Access &read);
  ScopeId getLifetime(const Access &access) const;
  std::vector<std::vector<Formula>>
  listSuspects(Query &query, const Access &read, ArrayRef<Box> gaps) const;
  bool mayBeWritten(const Query &query, unsigned position, Query::Run run);
  std::optional<UnwrittenRead> examine(unsigned position, ArrayRef<Box> gaps);
  void visitRead(unsigned position, bool isUse);

  const AccessModel &model;
  const bool findsEach;
  std::optional<Spread> spread;
  std::vector<State> states;
  /// By access: whether it is a read that boxes did not rule out.
  std::vector<bool> isDoubtful;
  std::vector<UnwrittenRead> faults;
  /// Of the read in hand.
  unsigned questions = 0;
  const Access *lastCopy = nullptr;
};

} // namespace

UnwrittenReadFinder::UnwrittenReadFinder(const AccessModel &model,
                                         bool findsEach)
    : model(model), findsEach(findsEach), states(model.memories.size()),
      isDoubtful(model.accesses.size()) {
  for (auto [position, access] : enumerate(model.accesses))
    if (access.mayWrite())
      states[access.memory].writes.push_back(position);
  for (auto [id, memory] : enumerate(model.memories)) {
    states[id].isChecked = memory.kind == Memory::Local;
    states[id].unwritten = {model.getHull({Access::Read, unsigned(id)})};
  }
  findCheckedSlots();
  // Scopes lose the order of blocks that are nested too deeply.
  for (const Access &access : model.accesses) {
    const Memory &memory = model.memories[access.memory];
    if (memory.pool == none && !model.encloses(memory.scope, access.scope))
      states[access.memory].isChecked = false;
  }
}

/// A slot starts unwritten if nothing else in its pool can reach its bytes.
void UnwrittenReadFinder::findCheckedSlots() {
  std::map<unsigned, std::vector<std::pair<Interval, unsigned>>> pools;
  for (auto [id, slot] : enumerate(model.memories))
    if (slot.pool != none)
      pools[slot.pool].emplace_back(model.getByteRange(slot), id);
  for (auto &[pool, slots] : pools) {
    bool isFresh = states[pool].isChecked && states[pool].writes.empty();
    states[pool].isChecked = false;
    sort(slots,
         [](auto lhs, auto rhs) { return lhs.first.low < rhs.first.low; });
    int64_t reached = -infinity;
    for (auto [index, slot] : enumerate(slots)) {
      auto [bytes, id] = slot;
      states[id].isChecked = isFresh &&
                             model.memories[id].offset.getConstant() &&
                             reached < bytes.low &&
                             (index + 1 == slots.size() ||
                              bytes.high < slots[index + 1].first.low);
      reached = std::max(reached, bytes.high);
    }
  }
}

/// The scope in one run of which the access's memory keeps its contents.
ScopeId UnwrittenReadFinder::getLifetime(const Access &access) const {
  const Memory &memory = model.memories[access.memory];
  return model.findCommonScope(
      (memory.pool == none ? memory : model.memories[memory.pool]).scope,
      access.scope);
}

/// Whether a counter's stride is more than the smaller ones can bridge.
static bool skipsElements(const AccessModel &model, Linear index) {
  sort(index.terms, [](Linear::Term lhs, Linear::Term rhs) {
    return std::abs(lhs.factor) < std::abs(rhs.factor);
  });
  double reach = 1;
  for (auto [id, factor] : index.terms) {
    const Variable &variable = model.variables[id];
    if (variable.kind != Variable::Counter)
      return false;
    if (variable.range.high > 0 && std::abs(factor) > reach)
      return true;
    reach += double(variable.range.high) * std::abs(factor);
  }
  return false;
}

/// A guess, which errs towards yes: that can only hide a fault.
bool UnwrittenReadFinder::fillsItsBox(const Access &write) const {
  bool isRegular = true;
  for (ScopeId id : model.getPath(getLifetime(write), write.scope)) {
    const Scope &scope = model.scopes[id];
    forEachVariable(scope.guard, [&](unsigned variable) {
      model.forEachLeaf(Linear::of(variable), [&](unsigned leaf) {
        isRegular &= model.variables[leaf].kind == Variable::Unknown;
      });
    });
    // A triangle, as opposed to a tile that a minimum clips.
    auto has = [&](Variable::Kind kind) {
      return any_of(scope.limit.terms, [&](Linear::Term term) {
        return model.variables[term.variable].kind == kind;
      });
    };
    isRegular &= !scope.guard.empty() && scope.limit.getConstant() != -1 &&
                 (!has(Variable::Counter) || has(Variable::Minimum));
  }
  if (!isRegular || !write.element)
    return isRegular;

  const Point &sizes = model.memories[write.memory].sizes;
  SmallSetVector<unsigned, 8> leaves;
  double volume = 1, runs = 1;
  for (auto [index, side, size] :
       zip(*write.element, model.getHull(write), sizes)) {
    if (skipsElements(model, index))
      return false;
    if (side.isBounded()) {
      volume *= side.high - side.low + 1;
      model.forEachLeaf(index, [&](unsigned leaf) { leaves.insert(leaf); });
      continue;
    }
    // With a symbolic size, only a loop over all of it will do.
    if (index.terms.size() != 1 || index != Linear::of(index.terms[0].variable))
      return false;
    const Variable &counter = model.variables[index.terms[0].variable];
    if (counter.kind != Variable::Counter ||
        model.scopes[counter.scope].limit != size - 1 ||
        !leaves.insert(index.terms[0].variable))
      return false;
  }
  unsigned lifetimeDepth = model.scopes[getLifetime(write)].depth;
  for (unsigned leaf : leaves) {
    const Variable &variable = model.variables[leaf];
    if (variable.kind == Variable::Flag)
      return false;
    if (variable.kind == Variable::Unknown)
      return true;
    // A loop around the allocation has a new buffer in each iteration.
    if (variable.range.isBounded() && model.getDepth(leaf) > lifetimeDepth)
      runs *= variable.range.high + 1.0;
  }
  return runs >= volume;
}

/// Whether its element differs between iterations of a loop around the scope.
bool UnwrittenReadFinder::movesWith(const Access &write, ScopeId scope) const {
  unsigned outer = model.scopes[getLifetime(write)].depth;
  unsigned inner =
      model.scopes[model.findCommonScope(write.scope, scope)].depth;
  bool moves = false;
  if (write.element && inner > outer)
    for (const Linear &index : *write.element)
      model.forEachLeaf(index, [&](unsigned leaf) {
        moves |= model.getDepth(leaf) > outer && model.getDepth(leaf) <= inner;
      });
  return moves;
}

/// Whether, in one run of the scope that they share, it reads within the box
/// of the write.
bool UnwrittenReadFinder::staysWithin(const Access &read,
                                      const Access &write) const {
  if (!read.element)
    return true;
  unsigned depth =
      model.scopes[model.findCommonScope(read.scope, write.scope)].depth;
  auto getOwnPart = [&](Linear index) {
    erase_if(index.terms, [&](Linear::Term term) {
      return model.getDepth(term.variable) <= depth;
    });
    return index;
  };
  for (auto [wanted, given] : zip(*read.element, *write.element)) {
    Linear ownWanted = getOwnPart(wanted), ownGiven = getOwnPart(given);
    if (wanted - ownWanted != given - ownGiven ||
        !model.getRoughRange(ownGiven).contains(model.getRoughRange(ownWanted)))
      return false;
  }
  return true;
}

/// The parts of the read's box that earlier writes do not plainly fill.
std::vector<Box> UnwrittenReadFinder::findGaps(const Access &read) {
  State &state = states[read.memory];
  erase_if(state.recent, [&](unsigned position) {
    const Access &write = model.accesses[position];
    if (movesWith(write, read.scope))
      return false;
    subtract(state.unwritten, model.getHull(write));
    return true;
  });
  if (state.unwritten.empty() || any_of(state.recent, [&](unsigned position) {
        return staysWithin(read, model.accesses[position]);
      }))
    return {};
  Box hull = model.getHull(read);
  std::vector<Box> gaps;
  for (const Box &box : state.unwritten)
    if (overlap(box, hull))
      gaps.push_back(box);
  return gaps;
}

/// Each suspect is a set of conditions on the read's run.
std::vector<std::vector<Formula>>
UnwrittenReadFinder::listSuspects(Query &query, const Access &read,
                                  ArrayRef<Box> gaps) const {
  std::vector<Formula> first, second, last;
  for (ScopeId id : model.getPath(getLifetime(read), read.scope)) {
    if (model.scopes[id].counter == none)
      continue;
    first.push_back(equal(query.readCounter(id), 0));
    second.push_back(equal(query.readCounter(id), 1));
    last.push_back(query.isLastIteration(id));
  }
  std::vector<std::vector<Formula>> suspects{first};
  if (!first.empty()) {
    suspects.push_back(last);
    // Guards may keep both of those from running.
    suspects.emplace_back();
  }
  if (read.element)
    for (const Box &gap : gaps.take_front(maxSuspectBoxes)) {
      std::vector<Formula> &inGap = suspects.emplace_back();
      for (auto [index, side] : zip(*read.element, gap))
        if (Linear own = query.read(index); side.isBounded())
          inGap.push_back(
              both(atLeast(own, side.low), atLeast(side.high, own)));
    }
  for (size_t loop : seq(first.size()))
    for (const std::vector<Formula> *other : {&last, &second})
      suspects.emplace_back(first)[loop] = (*other)[loop];
  // A loop around the allocation may write only some of its buffers.
  for (ScopeId id : model.getPath(0, getLifetime(read)))
    if (model.scopes[id].counter != none)
      for (const Formula &when :
           {equal(query.readCounter(id), 1), query.isLastIteration(id)})
        suspects.emplace_back(first).push_back(when);

  SmallSetVector<unsigned, 4> flags;
  for (unsigned position :
       ArrayRef(states[read.memory].writes).take_front(maxRecentWrites))
    for (ScopeId id : model.getPath(0, model.accesses[position].scope))
      forEachVariable(model.scopes[id].guard, [&](unsigned variable) {
        if (model.variables[variable].kind == Variable::Flag)
          flags.insert(variable);
      });
  for (unsigned flag : flags.getArrayRef().take_front(maxFlags)) {
    Linear own = query.read(Linear::of(flag));
    for (const std::vector<Formula> &suspect : std::exchange(suspects, {}))
      for (int64_t value : {0, 1})
        suspects.emplace_back(suspect).push_back(equal(own, value));
  }
  return suspects;
}

/// Whether some run of a write gives that run of the read a value.
bool UnwrittenReadFinder::mayBeWritten(const Query &query, unsigned position,
                                       Query::Run run) {
  const Access &read = model.accesses[position];
  ScopeId lifetime = getLifetime(read);
  Box hull = model.getHull(read);
  for (unsigned other : states[read.memory].writes) {
    const Access &write = model.accesses[other];
    ScopeId common = model.findCommonScope(read.scope, write.scope);
    bool mayWait = any_of(model.getPath(common, read.scope), [&](ScopeId id) {
      return model.scopes[id].kind == Scope::Task;
    });
    if ((other > position && !mayWait &&
         model.scopes[common].loop <= lifetime) ||
        !overlap(hull, model.getHull(write)) ||
        (run == 0 && other > position &&
         followsRead(model, write, read, lifetime)))
      continue;
    if (++questions > maxQuestions)
      return true;

    Query joint = query;
    ScopeId shared = model.findCommonScope(lifetime, common);
    Query::Run writing = joint.addRun(write.scope, run, shared);
    if (!mayWait)
      joint.require(joint.mayPrecede(other, writing, position, run, shared));
    if (read.element && write.element)
      for (Formula &same :
           joint.isSame(*read.element, run, *write.element, writing))
        joint.require(std::move(same));
    if (!joint.isPossible())
      continue;
    if (write.source == none || !isDoubtful[write.source] ||
        mayBeWritten(joint, write.source, writing))
      return true;
    lastCopy = &write;
  }
  return false;
}

std::optional<UnwrittenRead> UnwrittenReadFinder::examine(unsigned position,
                                                          ArrayRef<Box> gaps) {
  const Access &read = model.accesses[position];
  Query query(model, read.scope);
  Point element = query.requireInside(read);

  questions = 0;
  for (std::vector<Formula> &suspect : listSuspects(query, read, gaps)) {
    Solution solution = query.findAny(suspect);
    if (!solution)
      continue;
    // With no unknown in play, one run is as good a witness as many.
    Query narrowed = query;
    if (!query.hasUnknown())
      narrowed.fix(solution);
    for (const Formula &formula : suspect)
      narrowed.require(formula);
    lastCopy = nullptr;
    if (mayBeWritten(narrowed, position, 0))
      continue;
    if (query.hasUnknown())
      solution = query.findSure(suspect);
    if (!solution)
      continue;

    const std::vector<unsigned> &writes = states[read.memory].writes;
    UnwrittenRead fault{.read = &read,
                        .copy = lastCopy,
                        .isFirstTouch = writes.empty() || writes[0] > position};
    if (!fault.isFirstTouch && !spread)
      spread.emplace(model);
    if (!fault.isFirstTouch && spread->isDropped(narrowed, position))
      continue;
    if (read.element) {
      fault.element = map_to_vector(element, [&](const Linear &index) {
        return Query::evaluate(index, solution);
      });
      fault.witness = query.getWitness(*read.element, solution);
    }
    for (auto flag : query.getFlags(solution))
      if (!is_contained(fault.witness, flag))
        fault.witness.push_back(flag);
    return fault;
  }
  return std::nullopt;
}

void UnwrittenReadFinder::visitRead(unsigned position, bool isUse) {
  const Access &read = model.accesses[position];
  State &state = states[read.memory];
  if (!state.isChecked)
    return;
  std::vector<Box> gaps = findGaps(read);
  isDoubtful[position] = !gaps.empty();
  if (gaps.empty() || !isUse)
    return;
  if (std::optional<UnwrittenRead> fault = examine(position, gaps)) {
    faults.push_back(std::move(*fault));
    state.isChecked = findsEach;
  }
}

/// By access: whether it fetches what is then copied into memory that outlives
/// the function, and is not written again.
static std::vector<bool> findLeavingFetches(const AccessModel &model) {
  std::vector<bool> leaves(model.accesses.size());
  std::vector<bool> isReturned(model.memories.size());
  std::vector<SmallVector<const Access *, 2>> later(model.memories.size());
  for (const Access &access : reverse(model.accesses)) {
    Memory::Kind kind = model.memories[access.memory].kind;
    if (access.kind == Access::Return)
      isReturned[access.memory] = true;
    if (!access.mayWrite() || later[access.memory].size() > maxRecentWrites)
      continue;
    if (access.source != none &&
        (isReturned[access.memory] || kind == Memory::Argument ||
         kind == Memory::Global))
      leaves[access.source] =
          none_of(later[access.memory], [&](const Access *write) {
            return overlap(model.getHull(access), model.getHull(*write));
          });
    later[access.memory].push_back(&access);
  }
  return leaves;
}

std::vector<UnwrittenRead> UnwrittenReadFinder::run() {
  std::vector<bool> leaves = findLeavingFetches(model);
  for (auto [position, access] : enumerate(model.accesses)) {
    State &state = states[access.memory];
    if (access.reads()) {
      visitRead(position, access.kind == Access::Read || leaves[position]);
      continue;
    }
    bool isDoubtfulCopy =
        access.source != none && isDoubtful[access.source] &&
        states[model.accesses[access.source].memory].isChecked;
    if (access.source != none)
      isDoubtful[access.source] = isDoubtfulCopy;
    if (!access.mayWrite() || !state.isChecked || state.unwritten.empty() ||
        isDoubtfulCopy || !fillsItsBox(access))
      continue;
    state.recent.push_back(position);
    if (state.recent.size() > maxRecentWrites) {
      subtract(state.unwritten,
               model.getHull(model.accesses[state.recent.front()]));
      state.recent.erase(state.recent.begin());
    }
  }
  return std::move(faults);
}

std::vector<UnwrittenRead> findUnwrittenReads(const AccessModel &model,
                                              bool findsEach) {
  return UnwrittenReadFinder(model, findsEach).run();
}

} // namespace memlint::access
