// An action's `data` holds all that it takes to find the action again: its id,
// its title and target, the selection, and the version of the file.

#include "server/lsp/handlers/Handlers.h"

#include "analyses/engine/report/Expectations.h"
#include "analyses/ide/Undeclared.h"

#include <set>

using namespace llvm;

namespace memlint::lsp {

constexpr StringLiteral fixAllId = "fix-all";
constexpr StringLiteral declareId = "declare";

static bool isArena(const Action &action) {
  return action.id == getFix(FixId::Arena).name;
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
    return document.fixAll({}, *options, request.isCancelled).edits;
  return document.buildAction(action, selection, *options);
}

namespace {

/// An action as it goes to the editor.
struct Offer {
  Action action;
  StringRef kind;
  /// Nothing if they are built later, or never.
  std::optional<std::vector<TextEdit>> edits;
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
        diagnostics(getShownDiagnostics(request)) {}

  void write() {
    if (wants(quickFixKind) || wants(rewriteKind))
      offerFixes();
    // Editors ask on every move of the cursor, and name this kind if they can
    // use it.
    if (!only.empty() && wants(fixAllKind))
      offerFixAll();
    out.array([&] {
      for (const Offer &offer : offers)
        out.object([&] { add(offer); });
      if (wants(quickFixKind) && !request.file->path.empty() &&
          !request.file->isExcluded)
        for (const ide::DeclarationOffer &offer :
             ide::offerDeclarations(request.getDocument(), selection.begin))
          out.object([&] { add(offer); });
    });
  }

private:
  bool wants(StringRef kind) const {
    return only.empty() || any_of(only, [&](StringRef wanted) {
             StringRef rest = kind;
             return rest.consume_front(wanted) &&
                    (rest.empty() || rest.front() == '.');
           });
  }

  /// Editors hide the error of an action that fails when it is chosen.
  std::string findLateRefusal(const Action &action) const {
    FixOptions options = request.getDocument().getFixOptions();
    bool mustSearch = isArena(action) && options.plan.packing.algorithm ==
                                             packing::Algorithm::Exact;
    if (action.kind == Action::Kind::Suppression || mustSearch ||
        (!isInvoked && !request.isQuickToCheck(action.target.begin)))
      return "";
    return request.findRefusal(action, selection, options);
  }

  void offerFixes() {
    for (Action &action : request.getDocument().getActions(selection)) {
      StringRef kind =
          action.kind == Action::Kind::Refactoring ? rewriteKind : quickFixKind;
      if (!wants(kind) || request.isCancelled())
        continue;
      bool isExpectation = action.id == expectErrorId;
      if (isExpectation && (request.file->isExcluded ||
                            !request.preferences.editor.showParseErrors))
        continue;
      Offer offer{std::move(action), kind};
      if (offer.action.refusal.empty() &&
          (isExpectation || !client.resolvesEdits))
        offer.action.refusal = toString(handleErrors(
            buildEdits(request, offer.action, selection).moveInto(offer.edits),
            [&](const NeedsSearch &) { offer.isCommand = true; }));
      else if (offer.action.refusal.empty())
        offer.action.refusal = findLateRefusal(offer.action);
      if (offer.action.refusal.empty() || client.showsDisabledActions)
        offers.push_back(std::move(offer));
    }
  }

  /// This runs on save, so it must leave alone a file that has nothing to fix.
  void offerFixAll() {
    if (diagnostics.empty())
      return;
    Document &document = request.getDocument();
    FixReport report =
        document.fixAll({}, document.getFixOptions(), request.isCancelled);
    if (!report.edits.empty())
      offers.push_back(
          {{.id = fixAllId.str(), .title = "Apply all safe memory repairs"},
           fixAllKind,
           std::move(report.edits)});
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
    const Action &action = offer.action;
    out.attribute("title", action.title);
    out.attribute("kind", offer.kind);
    addData(action.id, action.target);
    addResolvedDiagnostics(action);
    if (!action.refusal.empty())
      out.attribute("disabled", json::Object{{"reason", action.refusal}});
    else if (action.isSafe())
      out.attribute("isPreferred", true);
    if (offer.edits)
      out.attributeObject("edit", [&] { request.addEdits(*offer.edits); });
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
    std::set resolved(action.resolves.begin(), action.resolves.end());
    auto isResolved = [&](const Diagnostic &item) {
      return resolved.contains({item.code, item.range});
    };
    request.addObjects(
        "diagnostics", make_filter_range(diagnostics, isResolved),
        [&](const Diagnostic &item) { addDiagnostic(request, item); });
  }

  const Request &request;
  json::OStream &out;
  const ClientFeatures &client;
  ArrayRef<std::string> only;
  bool isInvoked;
  TextRange selection;
  std::vector<Diagnostic> diagnostics;
  std::vector<Offer> offers;
};

} // namespace

Error handleCodeActions(Request &request, const CodeActionParams &params) {
  if (Error error = request.analyse())
    return error;
  ActionList(request, params).write();
  return Error::success();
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
