#include "analyses/engine/report/LogVerdicts.h"

#include "analyses/engine/report/PassHistory.h"

using namespace llvm;

namespace memlint {

LogVerdicts::LogVerdicts(ArrayRef<Dump> dumps) {
  PassHistory history;
  std::vector<std::pair<const Diagnostic *, unsigned>> sightings;
  for (const Dump &dump : dumps) {
    PassHistory::Step step = history.add(dump);
    for (auto [function, ids] : zip_equal(dump.functions, step.faults))
      for (auto [fault, id] : zip_equal(function.faults, ids))
        sightings.emplace_back(&fault.diagnostic, id);
  }

  std::vector<PassHistory::Run> runs = history.getRuns();
  for (auto [seen, id] : sightings) {
    const PassHistory::Fault &fault = history.getFaults()[id];
    const Diagnostic &first = fault.diagnostic;
    Verdict &verdict = verdicts[getKey(*seen)];
    verdict.isShown = !fault.isExcused();
    if (first.range == seen->range)
      verdict.addition = first.message.substr(seen->message.size());
    else if (fault.isBlamed)
      verdict.note = {first.range, "first seen after pass '" +
                                       runs[fault.introducedBy].pass + "'"};
    else
      verdict.note = {first.range, "first seen here"};
  }
}

bool LogVerdicts::apply(Finding &finding) const {
  auto found = verdicts.find(getKey(finding));
  if (found == verdicts.end())
    return true;
  const Verdict &verdict = found->second;
  finding.message += verdict.addition;
  if (verdict.note)
    finding.notes.push_back(*verdict.note);
  return verdict.isShown;
}

} // namespace memlint
