#include "analyses/engine/report/CalledFaults.h"

#include "analyses/checks/BrokenBounds.h"
#include "analyses/engine/cache/FileAnalysis.h"

#include <set>

using namespace llvm;

namespace memlint {

static unsigned findCallee(const FileAnalysis &file, unsigned caller,
                           const std::string &name) {
  ArrayRef<std::string> mentions = file.getRecord(caller).mentions;
  return *file.getGraph().getTargets(
      caller)[lower_bound(mentions, name) - mentions.begin()];
}

/// This ends, as a cycle of calls has no summary of its accesses.
static Finding followCall(const FileAnalysis &file, unsigned unit,
                          const BreakingCall &fault) {
  StringRef caller = file.getUnit(unit).symbol;
  Finding finding{fault.code};
  const BoundSite *site = &fault.call;
  while (!site->callee.empty()) {
    finding.notes.push_back(
        {site->range.shifted(file.getUnit(unit).range.begin),
         finding.notes.empty()
             ? "with the arguments of this call, " + fault.evidence
             : "through this call to @" + site->callee});
    unit = findCallee(file, unit, site->callee);
    site = &file.getResult(unit).callBounds.open[site->origin];
  }
  finding.range = site->range.shifted(file.getUnit(unit).range.begin);
  finding.message = rules::BoundWording{fault.code, fault.complaint}.getMessage(
                        site->actor, site->buffer) +
                    ", in a call" +
                    (caller.empty() ? "" : " from @" + caller.str());
  return finding;
}

std::vector<Finding> findCalledFaults(const FileAnalysis &file, unsigned unit) {
  std::vector<Finding> findings;
  std::set<std::tuple<Code, TextRange, TextRange>> seen;
  for (const BreakingCall &fault : file.getResult(unit).callBounds.broken) {
    Finding finding = followCall(file, unit, fault);
    if (seen.emplace(fault.code, fault.call.range, finding.range).second)
      findings.push_back(std::move(finding));
  }
  return findings;
}

} // namespace memlint
