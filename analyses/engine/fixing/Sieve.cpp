#include "analyses/engine/fixing/Sieve.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace memlint {

using CandidateSet = std::vector<Candidate *>;

/// Takes out of `pending` as many candidates as do not overlap.
static CandidateSet takeDisjoint(CandidateSet &pending) {
  std::set<TextRange> taken;
  auto overlaps = [&](const TextEdit &edit) {
    auto next = taken.lower_bound({edit.range.end, 0});
    return next != taken.begin() && std::prev(next)->end > edit.range.begin;
  };
  CandidateSet batch;
  erase_if(pending, [&](Candidate *candidate) {
    if (any_of(candidate->edits, overlaps))
      return false;
    for (const TextEdit &edit : candidate->edits)
      taken.insert(edit.range);
    batch.push_back(candidate);
    return true;
  });
  return batch;
}

static CandidateSet findUnrefused(MutableArrayRef<Candidate> candidates) {
  CandidateSet batch;
  for (Candidate &candidate : candidates)
    if (candidate.refusal.empty())
      batch.push_back(&candidate);
  return batch;
}

static void refuse(Candidate &candidate, const Regression &regression) {
  if (!candidate.refusal.empty())
    return;
  candidate.refusal = regression.reason;
  candidate.isRefusedForOtherUnit = regression.unit != candidate.unit;
  candidate.edits.clear();
}

namespace {

/// Splits a batch that fails until each part passes or is refused.
class Sieve {
public:
  Sieve(const FileAnalysis &file, const IsCancelled &isCancelled)
      : file(file), isCancelled(isCancelled) {}

  void sift(CandidateSet batch);

  /// Each passed on its own.
  std::vector<CandidateSet> passed;
  /// The trial of the first.
  std::optional<Trial> firstTrial;

private:
  std::vector<CandidateSet> split(CandidateSet batch,
                                  ArrayRef<Regression> regressions);
  bool mayTryAgain(unsigned unit);

  const FileAnalysis &file;
  const IsCancelled &isCancelled;
  DenseMap<unsigned, size_t> failuresByUnit;
};

} // namespace

/// Bounds the work on a large function in which most candidates fail.
bool Sieve::mayTryAgain(unsigned unit) {
  constexpr size_t minFailures = 32, maxFailedBytes = 32 << 20;
  size_t failures = ++failuresByUnit[unit];
  return failures <= minFailures ||
         failures * file.getUnit(unit).range.size() <= maxFailedBytes;
}

std::vector<CandidateSet> Sieve::split(CandidateSet batch,
                                       ArrayRef<Regression> regressions) {
  DenseSet<unsigned> worseUnits;
  for (const Regression &regression : regressions) {
    worseUnits.insert(regression.unit);
    if (batch.size() == 1 || regression.culprit)
      refuse(batch.size() == 1 ? *batch[0] : *regression.culprit, regression);
  }
  size_t size = batch.size();
  erase_if(batch, [](Candidate *each) { return !each->refusal.empty(); });
  if (batch.size() < size)
    return {batch};

  // One part for each unit that got worse, and one for all the others.
  MapVector<int64_t, CandidateSet> byUnit;
  for (Candidate *each : batch)
    byUnit[worseUnits.contains(each->unit) ? int64_t{each->unit} : -1]
        .push_back(each);
  if (byUnit.size() > 1) {
    auto parts = make_second_range(byUnit);
    return {parts.begin(), parts.end()};
  }

  if (batch.front()->unit == batch.back()->unit &&
      !mayTryAgain(batch.front()->unit)) {
    for (Candidate *each : batch)
      refuse(*each, {each->unit, "too many fixes in this function failed their "
                                 "check to try each one alone"});
    return {};
  }
  // A caller's fault can be traced to a callee that has just one candidate.
  if (byUnit.contains(-1) && batch.front()->unit != batch.back()->unit) {
    std::vector<CandidateSet> parts(2);
    DenseMap<unsigned, size_t> counts;
    for (Candidate *each : batch)
      parts[counts[each->unit]++ % 2].push_back(each);
    if (!parts[1].empty())
      return parts;
  }
  auto middle = batch.begin() + size / 2;
  return {CandidateSet(batch.begin(), middle),
          CandidateSet(middle, batch.end())};
}

void Sieve::sift(CandidateSet batch) {
  std::vector<CandidateSet> stack = {std::move(batch)};
  while (!stack.empty()) {
    batch = std::move(stack.back());
    stack.pop_back();
    if (batch.empty())
      continue;
    if (isCancelled && isCancelled()) {
      for (Candidate *each : batch)
        refuse(*each, {each->unit, cancelledCheck.str()});
      continue;
    }
    Trial trial(file, batch, isCancelled);
    if (!trial.regressions.empty()) {
      std::vector<CandidateSet> parts =
          split(std::move(batch), trial.regressions);
      append_range(stack, reverse(parts));
      continue;
    }
    passed.push_back(std::move(batch));
    if (!firstTrial)
      firstTrial = std::move(trial);
  }
}

void validateEach(const FileAnalysis &file,
                  MutableArrayRef<Candidate> candidates,
                  const IsCancelled &isCancelled) {
  Sieve sieve(file, isCancelled);
  for (CandidateSet pending = findUnrefused(candidates); !pending.empty();)
    sieve.sift(takeDisjoint(pending));
}

Round validateTogether(const FileAnalysis &file,
                       MutableArrayRef<Candidate> candidates,
                       const IsCancelled &isCancelled) {
  Sieve sieve(file, isCancelled);
  CandidateSet pending = findUnrefused(candidates);
  while (sieve.passed.empty() && !pending.empty())
    sieve.sift(takeDisjoint(pending));
  if (sieve.passed.empty())
    return {};

  // Parts that pass one by one may still fail together.
  if (sieve.passed.size() > 1) {
    CandidateSet all;
    for (const CandidateSet &part : sieve.passed)
      append_range(all, part);
    if (Trial trial(file, all, isCancelled); trial.regressions.empty())
      return {std::move(all), std::move(trial)};
  }
  return {std::move(sieve.passed[0]), std::move(sieve.firstTrial)};
}

} // namespace memlint
