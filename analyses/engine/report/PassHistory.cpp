#include "analyses/engine/report/PassHistory.h"

#include <map>

using namespace llvm;

namespace memlint {

static std::string describeMoment(const Section &dump, const Section *last) {
  if (!dump.isBeforePass)
    return "first seen after pass '" + dump.passName + "'";
  // Between two dumps that each precede a pass, the first of those passes ran.
  if (last && last->isBeforePass)
    return "first seen after pass '" + last->passName + "'";
  return "first seen before pass '" + dump.passName + "'";
}

void PassHistory::annotate(const Section &dump, StringRef name,
                           ArrayRef<Finding *> faults) {
  Function &function = functions[name];
  std::vector<const Fault *> ancestors(faults.size());
  for (bool byMessage : {true, false}) {
    auto getKey = [&](Code code, StringRef message) {
      return std::pair(code, byMessage ? message : StringRef());
    };
    std::multimap<std::pair<Code, StringRef>, Fault *> unclaimed;
    for (Fault &old : function.faults)
      if (!old.isClaimed)
        unclaimed.emplace(getKey(old.code, old.message), &old);
    for (auto [fault, ancestor] : zip_equal(faults, ancestors)) {
      auto key = getKey(fault->code, fault->message);
      auto found = unclaimed.lower_bound(key);
      if (ancestor || found == unclaimed.end() || found->first != key)
        continue;
      found->second->isClaimed = true;
      ancestor = found->second;
      unclaimed.erase(found);
    }
  }

  std::string moment = describeMoment(dump, function.lastDump);
  std::vector<Fault> current;
  for (auto [fault, ancestor] : zip_equal(faults, ancestors)) {
    current.push_back(
        {fault->code, fault->message,
         ancestor ? ancestor->firstSeen : Note{fault->range, moment}});
    if (ancestor)
      fault->notes.push_back(ancestor->firstSeen);
    else
      fault->message += " (" + moment + ")";
  }
  function = {&dump, std::move(current)};
}

} // namespace memlint
