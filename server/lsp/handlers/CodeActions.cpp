// An action's `data` holds all that it takes to find the action again: its id,
// its title and target, the selection, and the version of the file.

#include "server/lsp/handlers/Handlers.h"

#include "analyses/parse/Advice.h"

#include <set>

using namespace llvm;

namespace memlint::lsp {

constexpr StringLiteral fixAllId = "fix-all";
constexpr StringLiteral expectErrorId = "expect-error";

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

/// Comments above the error and its notes, as `-verify-diagnostics` reads them.
static std::vector<TextEdit> announceError(const SourceText &text,
                                           const Diagnostic &shown) {
  Finding error = removeAdvice(shown);
  TextRange firstLineEnd = {text.getLineRange(0).end,
                            text.getLineRange(1).begin};
  std::string newline = firstLineEnd.size() ? text.copy(firstLineEnd) : "\n";

  std::vector<TextEdit> edits;
  auto announce = [&](StringRef kind, TextRange range, StringRef message) {
    Offset start = text.getLineRange(text.getLine(range.begin)).begin;
    SharedText before = text.share({start, std::max(start, range.begin)});
    if (before.text.consume_front("\xEF\xBB\xBF"))
      start += 3;
    StringRef indent = before.text.drop_back(before.text.ltrim(" \t").size());
    edits.push_back({{start, start},
                     (indent + "// expected-" + kind + " @below {{" +
                      message.split('\n').first + "}}" + newline)
                         .str()});
  };
  announce("error", error.range, error.message);
  for (const Note &note : error.notes)
    if (!note.origin)
      announce("note", note.range, note.message);
  return edits;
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
  ActionList(const Request &request, TextRange selection)
      : request(request), out(request.out), client(request.preferences.client),
        only(lookUp(request.params, "context.only").getAsArray()),
        selection(selection), diagnostics(getShownDiagnostics(request)) {}

  void write() {
    if (wants(quickFixKind) || wants(rewriteKind))
      offerFixes();
    if (wants(quickFixKind))
      offerExpectations();
    // Editors ask on every move of the cursor, and name this kind if they can
    // use it.
    if (only && !only->empty() && wants(fixAllKind))
      offerFixAll();
    request.writeObjects(offers, [&](const Offer &offer) { add(offer); });
  }

private:
  bool wants(StringRef kind) const {
    return !only || only->empty() || any_of(*only, [&](const json::Value &v) {
      StringRef rest = kind;
      return rest.consume_front(v.getAsString().value_or("?")) &&
             (rest.empty() || rest.front() == '.');
    });
  }

  void offerFixes() {
    for (Action &action : request.getDocument().getActions(selection)) {
      StringRef kind =
          action.kind == Action::Kind::Refactoring ? rewriteKind : quickFixKind;
      if (!wants(kind) || request.isCancelled())
        continue;
      Offer offer{std::move(action), kind};
      if (offer.action.refusal.empty() && !client.resolvesEdits)
        offer.action.refusal = toString(handleErrors(
            buildEdits(request, offer.action, selection).moveInto(offer.edits),
            [&](const NeedsSearch &) { offer.isCommand = true; }));
      if (offer.action.refusal.empty() || client.showsDisabledActions)
        offers.push_back(std::move(offer));
    }
  }

  void offerExpectations() {
    const SourceText &text = request.getText();
    TextRange lines = {text.getLineRange(text.getLine(selection.begin)).begin,
                       text.getLineRange(text.getLine(selection.end)).end};
    for (const Diagnostic &error : diagnostics) {
      if ((error.code != Code::ParseError && error.code != Code::VerifyError) ||
          !error.range.touches(lines))
        continue;
      Action action{.id = expectErrorId.str(),
                    .kind = Action::Kind::Suppression,
                    .title = "Add expected-* diagnostic checks",
                    .target = error.range,
                    .resolves = {{error.code, error.range}}};
      offers.push_back(
          {std::move(action), quickFixKind, announceError(text, error)});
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

  void add(const Offer &offer) {
    const Action &action = offer.action;
    out.attribute("title", action.title);
    out.attribute("kind", offer.kind);
    out.attributeObject("data", [&] {
      request.addStamp();
      out.attribute("id", action.id);
      request.addRange("target", action.target);
      request.addRange("selection", selection);
    });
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
  const json::Array *only;
  TextRange selection;
  std::vector<Diagnostic> diagnostics;
  std::vector<Offer> offers;
};

} // namespace

Error handleCodeActions(Request &request) {
  Expected<TextRange> selection = request.readRange("range");
  if (!selection)
    return selection.takeError();
  if (Error error = request.analyse())
    return error;
  ActionList(request, *selection).write();
  return Error::success();
}

Error handleResolveAction(Request &request) {
  if (!lookUp(request.params, "edit").getAsNull()) {
    request.out.value(request.params);
    return Error::success();
  }

  Action action;
  TextRange selection;
  if (Error error = readString(request.params, "data.id").moveInto(action.id))
    return error;
  if (Error error = readString(request.params, "title").moveInto(action.title))
    return error;
  if (Error error = request.readRange("data.target").moveInto(action.target))
    return error;
  if (Error error = request.readRange("data.selection").moveInto(selection))
    return error;

  auto edits = buildEdits(request, action, selection);
  if (!edits)
    return edits.takeError();
  json::OStream &out = request.out;
  out.object([&] {
    // An editor would run a command as well as the edit.
    for (const auto &[key, value] : *request.params.getAsObject())
      if (key != "edit" && key != "command")
        out.attribute(key, value);
    out.attributeObject("edit", [&] { request.addEdits(*edits); });
  });
  return Error::success();
}

Error handleCommand(Request &request) {
  if (lookUp(request.params, "command") != applyFixCommand)
    return makeError(ErrorCode::InvalidParams,
                     "the only command is " + applyFixCommand);
  Action action;
  if (Error error =
          readString(request.params, "arguments.0.id").moveInto(action.id))
    return error;
  Expected<Offset> position = request.readOffset("arguments.0.position");
  if (!position)
    return position.takeError();

  auto edits = buildEdits(request, action, {*position, *position});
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
