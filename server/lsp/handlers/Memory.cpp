#include "server/lsp/handlers/Handlers.h"
#include "server/map/MemoryMap.h"

using namespace llvm;

namespace memlint::lsp {

Response handleInlayHints(Request &request) {
  Expected<TextRange> range = request.readRange("range");
  if (!range)
    return range.takeError();
  if (Error error = request.analyse())
    return error;
  json::Array hints;
  for (ide::InlayHint &hint : ide::getInlayHints(request.getDocument(), *range))
    hints.push_back(
        json::Object{{"position", request.encodePosition(hint.position)},
                     {"label", std::move(hint.label)},
                     {"paddingLeft", true}});
  return hints;
}

static json::Value encodeSummaryCommand(const Request &request,
                                        const ide::MemoryLens &lens) {
  // A lens with an empty command is plain text.
  if (!request.preferences.client.showsMemoryMap)
    return json::Object{{"title", lens.summary}, {"command", ""}};
  json::Array arguments;
  arguments.push_back(
      json::Object{{"uri", request.file->uri},
                   {"position", request.encodePosition(lens.range.begin)}});
  return json::Object{{"title", lens.summary},
                      {"command", showMapCommand},
                      {"arguments", std::move(arguments)}};
}

Response handleCodeLenses(Request &request) {
  if (Error error = request.analyse())
    return error;
  json::Array lenses;
  for (const ide::MemoryLens &lens :
       request.file->lenses.get(request.getDocument())) {
    auto add = [&](json::Value command) {
      lenses.push_back(json::Object{{"range", request.encodeRange(lens.range)},
                                    {"command", std::move(command)}});
    };
    add(encodeSummaryCommand(request, lens));
    if (!lens.applyTitle.empty())
      add(request.encodeArenaCommand(lens.applyTitle, lens.range.begin));
  }
  return lenses;
}

/// The unit that allocates and is nearest to the offset, or null.
static const Unit *findAllocatingUnit(Document &document, Offset offset) {
  auto getDistance = [&](const Unit &unit) {
    Offset nearest = std::clamp(offset, unit.range.begin, unit.range.end);
    return std::max(offset, nearest) - std::min(offset, nearest);
  };
  const Unit *best = nullptr;
  for (const Unit &unit : document.getSource().getUnits())
    if ((!best || getDistance(unit) < getDistance(*best)) &&
        document.allocates(unit))
      best = &unit;
  return best;
}

/// In the order of the picture.
static json::Array encodeBuffers(const Request &request,
                                 const MemoryPlan &plan) {
  json::Array buffers;
  auto addAll = [&](const auto &list) {
    for (const auto &buffer : list)
      buffers.push_back(json::Object{
          {"name", buffer.name}, {"range", request.encodeRange(buffer.range)}});
  };
  for (const Arena &arena : plan.arenas)
    addAll(arena.buffers);
  addAll(plan.skipped);
  return buffers;
}

Response handleMemoryMap(Request &request) {
  Offset position = 0;
  if (!lookUp(request.params, "position").getAsNull()) {
    if (Error error = request.readOffset("position").moveInto(position))
      return error;
  }
  Expected<FixOptions> options = request.getArenaOptions(/*willApply=*/false);
  if (!options)
    return options.takeError();
  if (Error error = request.analyse())
    return error;

  Document &document = request.getDocument();
  const Unit *unit = findAllocatingUnit(document, position);
  std::optional<MemoryPlan> plan;
  if (unit)
    plan = document.getPlan(*unit, options->plan);
  if (!plan)
    return nullptr;

  auto getLine = [&](Offset offset) {
    return request.getText().getLine(offset) + 1;
  };
  json::Object map{{"version", request.version},
                   {"function", plan->function},
                   {"range", request.encodeRange(unit->range)},
                   {"svg", drawMemoryMap(*plan, getLine)},
                   {"buffers", encodeBuffers(request, *plan)},
                   {"apply", nullptr},
                   {"refusal", "there is nothing to move into an arena"}};
  Offset start = plan->range.begin;
  for (const Action &action : document.getActions({start, start})) {
    if (action.id != getFix(FixId::Arena).name)
      continue;
    if (action.refusal.empty()) {
      map["apply"] = request.encodeArenaCommand(action.title, start);
      map["refusal"] = nullptr;
    } else {
      map["refusal"] = action.refusal;
    }
    break;
  }
  return map;
}

} // namespace memlint::lsp
