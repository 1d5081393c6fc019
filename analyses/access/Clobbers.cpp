// Checks a memory plan: between a write and a read through one slot of a pool,
// no write through another slot may touch the byte that is read.

#include "analyses/access/Faults.h"

#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace memlint::access {

/// For one read.
constexpr size_t maxWritesBetween = 4096;
constexpr unsigned maxQuestions = 32;

namespace {

class SlotSearch {
public:
  explicit SlotSearch(const AccessModel &model);
  std::vector<Clobber> run();

private:
  std::optional<Linear> getByte(const Access &access) const;
  std::optional<Clobber> check(unsigned stored, unsigned write, unsigned read,
                               ScopeId shared) const;
  void checkRead(unsigned position);

  const AccessModel &model;
  /// By memory: the writes through a slot, or through all slots of a pool.
  std::vector<std::vector<unsigned>> writes;
  std::vector<Interval> bytes;
  DenseSet<unsigned> reported;
  std::vector<Clobber> clobbers;
};

} // namespace

SlotSearch::SlotSearch(const AccessModel &model)
    : model(model), writes(model.memories.size()) {
  for (const Memory &memory : model.memories)
    bytes.push_back(memory.pool == none ? Interval()
                                        : model.getByteRange(memory));
  for (auto [position, access] : enumerate(model.accesses))
    if (unsigned pool = model.memories[access.memory].pool;
        pool != none && access.mayWrite()) {
      writes[access.memory].push_back(position);
      if (access.kind == Access::Write)
        writes[pool].push_back(position);
    }
}

std::optional<Linear> SlotSearch::getByte(const Access &access) const {
  const Memory &slot = model.memories[access.memory];
  std::optional<Linear> place = access.element && slot.elementBytes != 0
                                    ? model.flatten(slot, *access.element)
                                    : std::nullopt;
  if (!place)
    return std::nullopt;
  return slot.offset + *place * slot.elementBytes;
}

/// The write and the read are in one run of `shared`.
std::optional<Clobber> SlotSearch::check(unsigned stored, unsigned write,
                                         unsigned read, ScopeId shared) const {
  const Access &writer = model.accesses[write], &reader = model.accesses[read];
  std::optional<Linear> written = getByte(writer), wanted = getByte(reader);
  if (!written || !wanted)
    return std::nullopt;
  Query query(model, reader.scope);
  Query::Run run = query.addRun(writer.scope, 0, shared);
  query.requireInside(reader);
  query.requireInside(writer, run);
  query.require(query.mayPrecede(write, run, read, 0, shared));
  Linear mine = query.read(*wanted), theirs = query.read(*written, run);
  Solution solution = query.findSure(
      both(less(mine, theirs + model.memories[writer.memory].elementBytes),
           less(theirs, mine + model.memories[reader.memory].elementBytes)));
  if (!solution)
    return std::nullopt;
  return Clobber{&model.accesses[stored], &writer, &reader,
                 std::max(Query::evaluate(mine, solution),
                          Query::evaluate(theirs, solution))};
}

void SlotSearch::checkRead(unsigned position) {
  const Access &read = model.accesses[position];
  const std::vector<unsigned> &own = writes[read.memory];
  auto next = upper_bound(own, position);
  if (next == own.begin())
    return;
  unsigned stored = next[-1];
  ScopeId shared =
      model.findCommonScope(model.accesses[stored].scope, read.scope);

  // Later writes come round too, in the loops that the slot is not renewed in.
  unsigned end = position;
  for (ScopeId id : model.getPath(shared, read.scope))
    if (const Scope &loop = model.scopes[id];
        loop.counter != none && loop.end != none &&
        (next == own.end() || *next >= loop.end))
      end = std::max(end, loop.end);

  const std::vector<unsigned> &all = writes[model.memories[read.memory].pool];
  unsigned questions = 0;
  for (unsigned write : ArrayRef(all)
                            .drop_front(upper_bound(all, stored) - all.begin())
                            .take_front(maxWritesBetween)) {
    unsigned slot = model.accesses[write].memory;
    unsigned later = std::max(slot, read.memory);
    if (write >= end || questions == maxQuestions)
      return;
    if (slot == read.memory || reported.contains(later) ||
        bytes[slot].meet(bytes[read.memory]).isEmpty())
      continue;
    ++questions;
    if (std::optional<Clobber> clobber =
            check(stored, write, position, shared)) {
      reported.insert(later);
      clobbers.push_back(*clobber);
    }
  }
}

std::vector<Clobber> SlotSearch::run() {
  for (auto [position, access] : enumerate(model.accesses))
    if (access.reads() && model.memories[access.memory].pool != none)
      checkRead(position);
  return std::move(clobbers);
}

std::vector<Clobber> findClobbers(const AccessModel &model) {
  return SlotSearch(model).run();
}

} // namespace memlint::access
