#include "server/lsp/handlers/Handlers.h"
#include "server/map/MemoryMap.h"
#include "server/map/Scene.h"

using namespace llvm;

namespace memlint::lsp {

namespace {

struct MapSubject {
  const Unit *unit = nullptr;
  /// The line of its first error, counted from 1; or 0.
  unsigned errorLine = 0;
};

} // namespace

/// The nearest unit that allocates, or that would perhaps but for an error.
/// With `staysInside`, any function that holds the offset.
static MapSubject findSubject(Document &document, Offset offset,
                              bool staysInside) {
  const SourceFile &file = document.getSource();
  DenseMap<const Unit *, unsigned> errorLines;
  for (const Diagnostic &error : document.getSyntaxErrors())
    errorLines.try_emplace(file.findUnit(error.range.begin),
                           file.getText().getLine(error.range.begin) + 1);
  auto getDistance = [&](const Unit &unit) {
    Offset nearest = std::clamp(offset, unit.range.begin, unit.range.end);
    return std::max(offset, nearest) - std::min(offset, nearest);
  };
  const Unit *best = nullptr;
  for (const Unit &unit : file.getUnits()) {
    if (unit.kind != UnitKind::Ops ||
        (best && getDistance(unit) >= getDistance(*best)))
      continue;
    bool isInside = getDistance(unit) == 0;
    bool isFunction = unit.opName.ends_with("func");
    if (document.allocates(unit) ||
        (errorLines.contains(&unit) && (isFunction || isInside)) ||
        (staysInside && isInside && isFunction))
      best = &unit;
  }
  return {best, best ? errorLines.lookup(best) : 0};
}

static std::string toUtf8(StringRef text) {
  return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
}

template <typename Pairs>
static void addPairs(json::OStream &out, StringRef key, const Pairs &pairs) {
  out.attributeArray(key, [&] {
    for (auto [first, second] : pairs)
      out.value(json::Array{first, second});
  });
}

static void addBuffer(json::OStream &out, const map::Buffer &buffer) {
  out.attribute("name", buffer.name);
  out.attribute("description", buffer.description);
  out.attribute("size", buffer.formatSize());
  if (buffer.bytes)
    out.attribute("bytes", *buffer.bytes);
  out.attribute("start", buffer.start);
  out.attribute("end", buffer.end);
  if (buffer.offset)
    out.attribute("offset", *buffer.offset);
  else
    out.attribute("reason", buffer.reason);
  out.attribute("isAtPeak", buffer.isAtPeak);
  out.attribute("overlaps", buffer.overlaps);
}

static void addChart(const Request &request, const map::Chart &chart) {
  json::OStream &out = request.out;
  out.attribute("space", chart.space);
  out.attribute("heading", chart.heading);
  out.attribute("verdict", chart.verdict);
  out.attribute("isAlarming", chart.isAlarming);
  request.addObjects("bars", chart.bars, [&](const map::Bar &bar) {
    out.attribute("name", bar.name);
    out.attribute("bytes", bar.bytes);
    out.attribute("text", bar.text);
  });
  if (chart.budget)
    out.attribute("budget", *chart.budget);
  out.attribute("times", json::Array{chart.firstTime, chart.lastTime});
  out.attribute("height", chart.height);
  request.addObjects("marks", chart.marks, [&](const map::Mark &mark) {
    out.attribute("offset", mark.offset);
    out.attribute("kind", mark.kind);
    out.attribute("name", mark.name);
  });
  addPairs(out, "live", chart.live);
  out.attribute("peakBytes", chart.peakBytes);
  addPairs(out, "peaks", chart.peaks);
}

static void addScene(const Request &request, ArrayRef<map::Chart> charts) {
  json::OStream &out = request.out;
  out.attributeArray("buffers", [&] {
    for (const map::Chart &chart : charts)
      for (const map::Buffer &buffer : chart.buffers)
        out.object([&] { addBuffer(out, buffer); });
  });
  size_t count = 0;
  request.addObjects("charts", charts, [&](const map::Chart &chart) {
    out.attribute("first", count);
    out.attribute("end", count += chart.buffers.size());
    addChart(request, chart);
  });
}

static void addPlan(const Request &request, const MemoryMapParams &params,
                    const MemoryPlan &plan) {
  json::OStream &out = request.out;
  auto getLine = [&](Offset offset) {
    return request.getText().getLine(offset) + 1;
  };
  std::vector<map::Chart> charts = map::makeCharts(plan, getLine);
  if (params.wantsScene)
    out.attributeObject("scene", [&] { addScene(request, charts); });
  else
    out.attribute("svg", drawMemoryMap(plan, getLine,
                                       params.width.value_or(defaultMapWidth)));
  out.attributeArray("buffers", [&] {
    for (const map::Chart &chart : charts)
      for (const map::Buffer &buffer : chart.buffers)
        out.object([&] {
          out.attribute("name", buffer.name);
          request.addRange("range", buffer.range);
        });
  });
}

static void addRefusal(const Request &request, const std::string &refusal) {
  request.out.attribute("apply", nullptr);
  request.out.attribute("refusal", refusal);
}

static void addApplyOrRefusal(const Request &request, const MemoryPlan &plan,
                              const FixOptions &options) {
  std::string refusal =
      plan.arenas.empty() && !plan.applied.empty()
          ? "this is the arena as it stands"
          : findArenaRefusal(request, plan.range.begin, options);
  if (!refusal.empty())
    return addRefusal(request, refusal);
  request.addArenaCommand("apply", "Apply arena plan", plan.range.begin);
  request.out.attribute("refusal", nullptr);
}

Error handleMemoryMap(Request &request, const MemoryMapParams &params) {
  Expected<FixOptions> options = request.getArenaOptions(/*willApply=*/false);
  if (!options)
    return options.takeError();
  if (Error error = request.analyse())
    return error;

  Document &document = request.getDocument();
  MapSubject subject = findSubject(
      document, request.getOffset(params.position.value_or(Position())),
      params.wantsScene);
  const Unit *unit = subject.unit;
  std::optional<MemoryPlan> plan;
  if (unit && subject.errorLine == 0) {
    if (Error error = request.expectWork(unit->range.size()))
      return error;
    plan = document.getPlan(*unit, options->plan);
  }
  json::OStream &out = request.out;
  if (!unit || (!plan && !params.wantsScene)) {
    out.value(nullptr);
    return Error::success();
  }

  // The search that was shown, even a stopped one, is the one to check.
  FixOptions applied = cantFail(request.getArenaOptions(/*willApply=*/true));
  std::string name = toUtf8(plan ? plan->function : unit->symbol);
  out.object([&] {
    out.attribute("version", request.version);
    out.attribute("function", name);
    request.addRange("range", unit->range);
    if (plan) {
      addPlan(request, params, *plan);
      return addApplyOrRefusal(request, *plan, applied);
    }
    out.attribute("buffers", json::Array());
    out.attribute("isBroken", subject.errorLine != 0);
    addRefusal(request, (name.empty() ? "this code" : "@" + name) +
                            (subject.errorLine != 0
                                 ? " has an error on line " +
                                       std::to_string(subject.errorLine)
                             : document.allocates(*unit)
                                 ? " could not be planned"
                                 : " has no heap buffer that can be seen"));
  });
  return Error::success();
}

} // namespace memlint::lsp
