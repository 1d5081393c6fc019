// An action's `data` holds all that it takes to find the action again: its id,
// its title and target, the selection, and the version of the file.

#include "server/lsp/handlers/Handlers.h"

#include "analyses/checks/Rules.h"
#include "analyses/engine/report/Expectations.h"
#include "analyses/ide/Undeclared.h"

#include <map>
#include <set>

using namespace llvm;

namespace memlint::lsp {

constexpr StringLiteral fixAllId = "fix-all";
constexpr StringLiteral declareId = "declare";

/// Up to this many actions of one fix are each checked alone.
constexpr size_t maxSeparateChecks = 4;

static bool isArena(const Action &action) {
  return action.id == getFix(FixId::Arena).name;
}

static Expected<std::vector<TextEdit>>
fixAll(const Request &request, ArrayRef<Diagnostic> diagnostics) {
  // It parses a function to propose, and again to check, for each of its fixes.
  constexpr uint64_t usualChecks = 8;
  Document &document = request.getDocument();
  std::set<const Unit *> faulty;
  for (const Diagnostic &each : diagnostics)
    if (each.severity <= Severity::Warning && !getRule(each.code).fixes.empty())
      faulty.insert(document.getSource().findUnit(each.range.begin));
  uint64_t bytes = 0;
  for (const Unit *unit : faulty)
    bytes += unit ? unit->range.size() : 0;
  if (Error error = request.expectWork(usualChecks * bytes))
    return error;

  FixWatch watch(request);
  FixReport report =
      document.fixAll({}, document.getFixOptions(), watch.getPoll());
  if (Error error = watch.finish())
    return error;
  return std::move(report.edits);
}

static Expected<std::vector<TextEdit>>
buildEdits(const Request &request, const Action &action, TextRange selection) {
  Document &document = request.getDocument();
  Expected<FixOptions> options =
      isArena(action) ? request.getArenaOptions(/*willApply=*/true)
                      : document.getFixOptions();
  if (!options)
    return options.takeError();
  if (Error error = request.analyse())
    return error;
  if (action.id == fixAllId)
    return fixAll(request, getShownDiagnostics(request));
  if (findFix(action.id))
    if (Error error = request.expectWork(request.getUnitSize(
            action.title.empty() ? selection.begin : action.target.begin)))
      return error;

  FixWatch watch(request);
  Expected<std::vector<TextEdit>> edits = document.buildAction(
      action, selection, *options, /*rechecks=*/true, watch.getPoll());
  if (Error error = watch.finish()) {
    consumeError(edits.takeError());
    return error;
  }
  return edits;
}

namespace {

/// An action as it goes to the editor.
struct Offer {
  CheckedAction action;
  StringRef kind;
  /// If not, they are built when it is chosen.
  bool hasEdits = false;
  /// It runs as a command, because its search is too long to do in advance.
  bool isCommand = false;
};

/// Writes the answer to one `textDocument/codeAction`.
class ActionList {
public:
  ActionList(const Request &request, const CodeActionParams &params)
      : request(request), out(request.out), client(request.preferences.client),
        only(params.only), isInvoked(params.isInvoked),
        selection(request.getRange(params.range)),
        diagnostics(getShownDiagnostics(request)) {
    for (auto [index, each] : enumerate(diagnostics))
      diagnosticsByPlace[{each.code, each.range}].push_back(index);
  }

  Error write() {
    if (wants(quickFixKind) || wants(rewriteKind)) {
      FixWatch watch(request);
      listFixes(watch);
      if (Error error = tryFixes(watch))
        return error;
    }
    // Editors ask on every move of the cursor, and name this kind if they can
    // use it.
    if (!only.empty() && wants(fixAllKind))
      if (Error error = offerFixAll())
        return error;
    out.array([&] {
      for (const Offer &offer : offers)
        if (offer.action.refusal.empty() || client.showsDisabledActions)
          out.object([&] { add(offer); });
      if (wants(quickFixKind) && !request.file->path.empty() &&
          !request.file->isExcluded)
        for (const ide::DeclarationOffer &offer :
             ide::offerDeclarations(request.getDocument(), selection.begin))
          out.object([&] { add(offer); });
    });
    return Error::success();
  }

private:
  bool wants(StringRef kind) const {
    return only.empty() || any_of(only, [&](StringRef wanted) {
             StringRef rest = kind;
             return rest.consume_front(wanted) &&
                    (rest.empty() || rest.front() == '.');
           });
  }

  void listFixes(FixWatch &watch) {
    bool isExact =
        request.getDocument().getFixOptions().plan.packing.algorithm ==
        packing::Algorithm::Exact;
    for (Action &action :
         request.getDocument().getActions(selection, watch.getPoll())) {
      StringRef kind =
          action.kind == Action::Kind::Refactoring ? rewriteKind : quickFixKind;
      bool isExpectation = action.id == expectErrorId;
      if (!wants(kind) ||
          (isExpectation && (request.file->isExcluded ||
                             !request.preferences.editor.showParseErrors)))
        continue;
      bool needsEdits =
          action.refusal.empty() && (isExpectation || !client.resolvesEdits);
      bool mustSearch = isExact && isArena(action);
      offers.push_back({{std::move(action)},
                        kind,
                        needsEdits && !mustSearch,
                        needsEdits && mustSearch});
      // Editors hide the error of an action that fails when it is chosen.
      const Action &offered = offers.back().action;
      if (!mustSearch &&
          (needsEdits ||
           (offered.refusal.empty() &&
            offered.kind != Action::Kind::Suppression &&
            (isInvoked || request.isQuickToCheck(offered.target.begin)))))
        toTry[offered.id].push_back(offers.size() - 1);
    }
  }

  /// Gives the offers in `toTry` their edits or their refusals.
  Error tryFixes(FixWatch &watch) {
    bool rechecks =
        !client.resolvesEdits || request.isQuickToCheck(selection.begin);
    uint64_t bytes = 0;
    for (const auto &[id, indices] : toTry)
      if (rechecks && findFix(id))
        for (size_t index : ArrayRef(indices).take_front(maxSeparateChecks))
          bytes += request.getUnitSize(offers[index].action.target.begin);
    if (Error error = request.expectWork(bytes))
      return error;

    Document &document = request.getDocument();
    FixOptions options = document.getFixOptions();
    for (ArrayRef<size_t> indices : make_second_range(toTry)) {
      SmallVector<CheckedAction *> actions = map_to_vector(
          indices, [&](size_t index) { return &offers[index].action; });
      if (actions.size() > maxSeparateChecks) {
        document.buildActions(actions, selection, options, rechecks,
                              watch.getPoll());
        continue;
      }
      for (CheckedAction *action : actions)
        action->refusal = toString(document
                                       .buildAction(*action, selection, options,
                                                    rechecks, watch.getPoll())
                                       .moveInto(action->edits));
    }
    return watch.finish();
  }

  /// This runs on save, so it must leave alone a file that has nothing to fix.
  Error offerFixAll() {
    CheckedAction action{
        {.id = fixAllId.str(), .title = "Apply all safe memory repairs"}};
    if (!diagnostics.empty())
      if (Error error = fixAll(request, diagnostics).moveInto(action.edits))
        return error;
    if (!action.edits.empty())
      offers.push_back({std::move(action), fixAllKind, /*hasEdits=*/true});
    return Error::success();
  }

  void addData(StringRef id, TextRange target) {
    out.attributeObject("data", [&] {
      request.addStamp();
      out.attribute("id", id);
      request.addRange("target", target);
      request.addRange("selection", selection);
    });
  }

  void add(const Offer &offer) {
    const CheckedAction &action = offer.action;
    out.attribute("title", action.title);
    out.attribute("kind", offer.kind);
    addData(action.id, action.target);
    addResolvedDiagnostics(action);
    if (!action.refusal.empty())
      out.attribute("disabled", json::Object{{"reason", action.refusal}});
    else if (action.isSafe())
      out.attribute("isPreferred", true);
    if (offer.hasEdits && action.refusal.empty())
      out.attributeObject("edit", [&] { request.addEdits(action.edits); });
    if (offer.isCommand)
      request.addArenaCommand("command", action.title, selection.begin);
  }

  /// A command, since an edit would leave the configuration unsaved.
  void add(const ide::DeclarationOffer &offer) {
    out.attribute("title", offer.title);
    out.attribute("kind", quickFixKind);
    addData(declareId, selection);
    json::Value argument = json::Object{{"uri", request.file->uri},
                                        {"table", offer.table},
                                        {"name", offer.name},
                                        {"effect", offer.effect},
                                        {"position", offer.position}};
    out.attribute(
        "command",
        json::Object{{"title", offer.title},
                     {"command", declareCommand.str() + client.commandSuffix},
                     {"arguments", json::Array{std::move(argument)}}});
  }

  void addResolvedDiagnostics(const Action &action) {
    if (action.resolves.empty())
      return;
    std::set<size_t> resolved;
    for (const auto &place : action.resolves)
      for (size_t index : diagnosticsByPlace[place])
        resolved.insert(index);
    request.addObjects("diagnostics", resolved, [&](size_t index) {
      addDiagnostic(request, diagnostics[index]);
    });
  }

  const Request &request;
  json::OStream &out;
  const ClientFeatures &client;
  ArrayRef<std::string> only;
  bool isInvoked;
  TextRange selection;
  std::vector<Diagnostic> diagnostics;
  std::map<std::pair<Code, TextRange>, SmallVector<size_t, 1>>
      diagnosticsByPlace;
  std::vector<Offer> offers;
  /// By id: the offers whose edits are built now.
  std::map<std::string, SmallVector<size_t>> toTry;
};

} // namespace

Error handleCodeActions(Request &request, const CodeActionParams &params) {
  if (Error error = request.analyse())
    return error;
  return ActionList(request, params).write();
}

Error handleResolveAction(Request &request, const ResolveParams &params) {
  if (params.action.getObject("edit") || params.data.id == declareId) {
    request.out.value(json::Object(params.action));
    return Error::success();
  }

  Action action{.id = params.data.id,
                .title = params.title,
                .target = request.getRange(params.data.target)};
  auto edits =
      buildEdits(request, action, request.getRange(params.data.selection));
  if (!edits)
    return edits.takeError();
  json::OStream &out = request.out;
  out.object([&] {
    // An editor would run a command as well as the edit.
    for (const auto &[key, value] : params.action)
      if (key != "edit" && key != "command")
        out.attribute(key, value);
    out.attributeObject("edit", [&] { request.addEdits(*edits); });
  });
  return Error::success();
}

Error handleCommand(Request &request, const ApplyFixParams &params) {
  Action action{.id = params.id};
  Offset position = request.getOffset(params.position);
  auto edits = buildEdits(request, action, {position, position});
  if (!edits)
    return edits.takeError();
  if (edits->empty()) {
    request.out.value(nullptr);
    return Error::success();
  }
  request.out.object([&] {
    request.out.attribute("label", "Apply " + action.id);
    request.out.attributeObject("edit", [&] { request.addEdits(*edits); });
  });
  return Error::success();
}

} // namespace memlint::lsp
