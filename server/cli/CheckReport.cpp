#include "server/cli/CheckReport.h"

#include "analyses/checks/Rules.h"
#include "server/cli/Terminal.h"
#include "server/config/Config.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace memlint::cli {

/// GitHub rejects a whole upload that has more.
constexpr size_t maxSarifResults = 25'000;

static void sortBySeverity(std::vector<Entry> &entries) {
  std::ranges::stable_sort(entries, {}, &Entry::severity);
}

std::string CheckReport::begin() const {
  return options.format == Format::Sarif  ? getSarifHead()
         : options.format == Format::Json ? jsonHead.str()
                                          : "";
}

std::string CheckReport::print(const Entry &entry) {
  if (options.format == Format::Json || options.format == Format::Sarif)
    return (std::exchange(hasPrinted, true) ? ",\n" : "\n") + entry.text;
  return options.format == Format::Text && options.statistics ? "" : entry.text;
}

std::string CheckReport::add(const Input &input, const Outcome &outcome) {
  if (const Baseline *baseline = input.baseline.get())
    checkedFiles[baseline].insert(baseline->getFileKey(input.name));
  accepted += outcome.accepted;
  stale += outcome.stale;

  for (const Skip &skip : outcome.skips) {
    skips.push_back(skip);
    if (!outcome.isIncomplete)
      omissions.push_back(skip.describe());
    if (options.format == Format::Github)
      heldBack.push_back(
          {.code = Code::NotAnalysed,
           .severity = outcome.isIncomplete ? Severity::Error : Severity::Info,
           .text = formatForGithub(skip, outcome.isIncomplete)});
  }

  std::string out;
  for (const Entry &entry : outcome.entries) {
    if (entry.onceKey != 0 && !seenKeys.insert(entry.onceKey).second)
      continue;
    ++counts[{entry.severity, entry.code}];
    if (options.format == Format::Github || options.format == Format::Sarif)
      heldBack.push_back(entry);
    else
      out += print(entry);
  }
  return out;
}

std::string CheckReport::endSarif(ArrayRef<std::string> failures) {
  if (heldBack.size() > maxSarifResults) {
    sortBySeverity(heldBack);
    droppedResults = heldBack.size() - maxSarifResults;
    heldBack.resize(maxSarifResults);
    omissions.push_back(formatv(
        "left out the {0} of the lowest severity, since GitHub takes {1}",
        countOf(droppedResults, "result"), maxSarifResults));
  }
  std::string out;
  for (const Entry &entry : heldBack)
    out += print(entry);
  return out + getSarifTail(failures, omissions);
}

std::string CheckReport::endJson() const {
  std::string out = "\n],\"skippedFunctions\":" + formatAsJson(skips);
  if (!checkedFiles.empty())
    out += formatv(
        ",\"baseline\":{0}",
        json::Value(json::Object{{"accepted", accepted}, {"stale", stale}}));
  if (options.statistics) {
    json::Array rows;
    for (auto [kind, count] : getSortedCounts())
      rows.push_back(json::Object{{"code", getRule(kind.second).name},
                                  {"severity", getSeverityName(kind.first)},
                                  {"count", count}});
    out += formatv(",\"statistics\":{0}", json::Value(std::move(rows)));
  }
  return out + "}\n";
}

std::string CheckReport::end(ArrayRef<std::string> failures) {
  // A file that is only absent from this run says nothing about its entries.
  for (const auto &[baseline, checked] : checkedFiles)
    for (const auto &[file, entries] : baseline->files)
      if (!checked.contains(file) && !baseline->fileExists(file))
        stale += entries.size();

  if (options.format == Format::Sarif)
    return endSarif(failures);
  if (options.format == Format::Json)
    return endJson();
  if (options.format == Format::Text)
    return options.statistics ? formatStatistics() : "";
  sortBySeverity(heldBack);
  std::string out;
  for (const Entry &entry : heldBack)
    out += entry.text;
  return out;
}

std::vector<std::pair<std::pair<Severity, Code>, size_t>>
CheckReport::getSortedCounts() const {
  std::vector<std::pair<std::pair<Severity, Code>, size_t>> sorted(
      counts.begin(), counts.end());
  stable_sort(sorted, [](const auto &lhs, const auto &rhs) {
    return lhs.second > rhs.second;
  });
  return sorted;
}

std::string CheckReport::formatStatistics() const {
  std::string out;
  for (auto [kind, count] : getSortedCounts())
    out += formatv("{0,7}  {1,-7}  {2}\n", count, getSeverityName(kind.first),
                   getRule(kind.second).name);
  return out;
}

std::string CheckReport::getNotes() const {
  std::string notes;
  if (options.statistics &&
      (options.format == Format::Github || options.format == Format::Sarif))
    notes += formatStatistics();
  if (droppedResults != 0)
    notes += "mlir-memlint: warning: " + omissions.back() + "\n";
  if (accepted + stale == 0)
    return notes;
  notes += "The baseline accepts " + countOf(accepted, "finding") + ".";
  if (stale != 0)
    notes +=
        formatv(" {0} stale {1}; --write-baseline removes {2}.", stale,
                stale == 1 ? "entry matches nothing" : "entries match nothing",
                stale == 1 ? "it" : "them");
  return notes + "\n";
}

std::string CheckReport::describeCounts() const {
  std::map<Severity, size_t> totals;
  for (auto [kind, count] : counts)
    totals[kind.first] += count;
  return countOf(totals[Severity::Error], "error") + " and " +
         countOf(totals[Severity::Warning], "warning");
}

} // namespace memlint::cli
