#include "server/cli/TraceFormats.h"

#include "analyses/checks/Rules.h"
#include "analyses/engine/report/PeakText.h"
#include "server/cli/Terminal.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatAdapters.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace memlint::cli {
namespace {

struct Row : PassHistory::Run {
  /// Faults. Those that are `inherited` have no earlier dump to compare with.
  std::vector<unsigned> inherited, introduced, cured;
};

} // namespace

static std::vector<Row> makeRows(const PassHistory &history) {
  std::vector<Row> rows;
  for (PassHistory::Run &run : history.getRuns())
    rows.push_back({std::move(run)});
  for (auto [id, fault] : enumerate(history.getFaults())) {
    Row &row = rows[fault.introducedBy];
    (fault.isBlamed ? row.introduced : row.inherited).push_back(id);
    if (fault.curedBy)
      rows[*fault.curedBy].cured.push_back(id);
  }
  return rows;
}

static std::string describeFaults(const PassHistory &history, const Row &row) {
  std::vector<std::string> clauses;
  auto add = [&](StringRef verb, ArrayRef<unsigned> ids) {
    std::map<Code, size_t> counts;
    for (unsigned id : ids)
      ++counts[history.getFaults()[id].diagnostic.code];
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (auto [code, count] : counts)
      parts.push_back(formatv("{0} {1}", count, getRule(code).name));
    if (!parts.empty())
      clauses.push_back((verb + " " + join(parts, ", ")).str());
  };
  add("starts with", row.inherited);
  add("introduced", row.introduced);
  add("cured", row.cured);
  return join(clauses, "; ");
}

std::string formatTraceAsText(const Pipeline &pipeline) {
  std::vector<std::array<std::string, 4>> table = {
      {"pass", "peak", "change", "faults"}};
  std::optional<Peak> before;
  for (const Row &row : makeRows(pipeline.history)) {
    if (row.startsInput) {
      table.emplace_back();
      before.reset();
    }
    table.push_back({makePrintable(row.pass), describePeak(row.peak),
                     describeChange(std::exchange(before, row.peak), row.peak),
                     describeFaults(pipeline.history, row)});
  }
  std::array<size_t, 4> widths = {};
  for (const auto &cells : table)
    for (auto [cell, width] : zip_equal(cells, widths))
      width = std::max(width, cell.size());

  std::string out;
  for (const auto &[pass, peak, change, faults] : table) {
    std::string line = formatv(
        "{0}  {1}  {2}  {3}", fmt_align(pass, AlignStyle::Left, widths[0]),
        fmt_align(peak, AlignStyle::Right, widths[1]),
        fmt_align(change, AlignStyle::Right, widths[2]), faults);
    out += StringRef(line).rtrim().str() + "\n";
  }
  StringRef gap = "\n";
  for (Severity severity : {Severity::Error, Severity::Warning})
    for (auto [fault, text] :
         zip_equal(pipeline.history.getFaults(), pipeline.diagnostics))
      if (!fault.isExcused() && fault.diagnostic.severity == severity)
        out += std::exchange(gap, "").str() + text;
  return out;
}

static json::Value makeString(const std::string &text) {
  return json::isUTF8(text) ? text : json::fixUTF8(text);
}

std::string formatTraceAsJson(const Pipeline &pipeline, ArrayRef<Skip> skips) {
  std::string text;
  raw_string_ostream stream(text);
  json::OStream out(stream);
  auto addFaults = [&](StringRef key, auto &&ids) {
    out.attributeArray(key, [&] {
      for (unsigned id : ids)
        out.rawValue(pipeline.diagnostics[id]);
    });
  };
  auto addRow = [&](const Row &row) {
    const auto &[file, line] = pipeline.places[row.firstDump];
    out.attribute("pass", makeString(row.pass));
    out.attribute("file", makeString(file));
    out.attribute("line", line);
    out.attribute("peakBytes", row.peak ? json::Value(row.peak->bytes)
                                        : json::Value(nullptr));
    out.attribute("bounded", row.peak && row.peak->isBounded);
    out.attribute("startsInput", row.startsInput);
    out.attribute("inherited", row.inherited.size());
    addFaults("introduced",
              concat<const unsigned>(row.inherited, row.introduced));
    addFaults("cured", row.cured);
  };
  out.object([&] {
    out.attributeArray("passes", [&] {
      for (const Row &row : makeRows(pipeline.history))
        out.object([&] { addRow(row); });
    });
    out.attributeBegin("skippedFunctions");
    out.rawValue(formatAsJson(skips));
    out.attributeEnd();
  });
  return text + "\n";
}

} // namespace memlint::cli
