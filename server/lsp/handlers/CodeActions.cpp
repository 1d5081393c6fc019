// An action's `data` holds all that it takes to find the action again: its id,
// its title and target, the selection, and the version of the file.

#include "server/lsp/handlers/Handlers.h"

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
                                           const Diagnostic &error) {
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

/// Collects the answer to one `textDocument/codeAction`.
class ActionList {
public:
  ActionList(const Request &request, TextRange selection)
      : request(request), client(request.preferences.client),
        only(lookUp(request.params, "context.only").getAsArray()),
        selection(selection), diagnostics(getShownDiagnostics(request)) {}

  json::Array collect() && {
    if (wants(quickFixKind) || wants(rewriteKind))
      addFixes();
    if (wants(quickFixKind))
      addExpectations();
    // Editors ask on every move of the cursor, and name this kind if they can
    // use it.
    if (only && !only->empty() && wants(fixAllKind))
      addFixAll();
    return std::move(actions);
  }

private:
  bool wants(StringRef kind) const {
    return !only || only->empty() || any_of(*only, [&](const json::Value &v) {
      StringRef rest = kind;
      return rest.consume_front(v.getAsString().value_or("?")) &&
             (rest.empty() || rest.front() == '.');
    });
  }

  json::Object describe(const Action &action, StringRef kind) const {
    json::Object data = request.makeStamp();
    data["id"] = action.id;
    data["target"] = request.encodeRange(action.target);
    data["selection"] = request.encodeRange(selection);
    json::Object encoded{
        {"title", action.title}, {"kind", kind}, {"data", std::move(data)}};

    json::Array resolved;
    DenseSet<std::tuple<int, Offset, Offset>> keys;
    for (auto [code, range] : action.resolves)
      keys.insert({int(code), range.begin, range.end});
    for (const Diagnostic &shown : diagnostics)
      if (keys.contains({int(shown.code), shown.range.begin, shown.range.end}))
        resolved.push_back(encodeDiagnostic(request, shown));
    if (!resolved.empty())
      encoded["diagnostics"] = std::move(resolved);
    return encoded;
  }

  /// For an editor that cannot ask for the edits later. An error is a refusal.
  Error attachEdits(const Action &action, json::Object &encoded) const {
    Expected<std::vector<TextEdit>> edits =
        buildEdits(request, action, selection);
    if (edits) {
      encoded["edit"] = request.encodeEdits(*edits);
      return Error::success();
    }
    // A long search waits until the user has chosen the action.
    return handleErrors(edits.takeError(), [&](const NeedsSearch &) {
      encoded["command"] =
          request.encodeArenaCommand(action.title, selection.begin);
    });
  }

  void addFixes() {
    for (Action &action : request.getDocument().getActions(selection)) {
      StringRef kind = getKind(action);
      if (!wants(kind) || request.isCancelled())
        continue;
      json::Object encoded = describe(action, kind);
      if (action.refusal.empty() && !client.resolvesEdits)
        action.refusal = toString(attachEdits(action, encoded));

      if (!action.refusal.empty()) {
        if (!client.showsDisabledActions)
          continue;
        encoded["disabled"] = json::Object{{"reason", action.refusal}};
      } else if (action.kind == Action::Kind::Repair) {
        encoded["isPreferred"] = true;
      }
      actions.push_back(std::move(encoded));
    }
  }

  static StringRef getKind(const Action &action) {
    return action.kind == Action::Kind::Refactoring ? rewriteKind
                                                    : quickFixKind;
  }

  void addExpectations() {
    const SourceText &text = request.getText();
    TextRange lines = {text.getLineRange(text.getLine(selection.begin)).begin,
                       text.getLineRange(text.getLine(selection.end)).end};
    for (const Diagnostic &error : diagnostics) {
      if ((error.code != Code::ParseError && error.code != Code::VerifyError) ||
          !error.range.touches(lines))
        continue;
      json::Object encoded =
          describe({.id = expectErrorId.str(),
                    .title = "Add expected-* diagnostic checks",
                    .target = error.range,
                    .resolves = {{error.code, error.range}}},
                   quickFixKind);
      encoded["edit"] = request.encodeEdits(announceError(text, error));
      actions.push_back(std::move(encoded));
    }
  }

  /// This runs on save, so it must leave alone a file that has nothing to fix.
  void addFixAll() {
    if (diagnostics.empty())
      return;
    Document &document = request.getDocument();
    FixReport report =
        document.fixAll({}, document.getFixOptions(), request.isCancelled);
    if (report.edits.empty())
      return;
    json::Object encoded = describe(
        {.id = fixAllId.str(), .title = "Apply all safe memory repairs"},
        fixAllKind);
    encoded["edit"] = request.encodeEdits(report.edits);
    actions.push_back(std::move(encoded));
  }

  const Request &request;
  const ClientFeatures &client;
  const json::Array *only;
  TextRange selection;
  std::vector<Diagnostic> diagnostics;
  json::Array actions;
};

} // namespace

Response handleCodeActions(Request &request) {
  Expected<TextRange> selection = request.readRange("range");
  if (!selection)
    return selection.takeError();
  if (Error error = request.analyse())
    return error;
  return ActionList(request, *selection).collect();
}

Response handleResolveAction(Request &request) {
  if (!lookUp(request.params, "edit").getAsNull())
    return request.params;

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
  json::Object resolved = *request.params.getAsObject();
  resolved["edit"] = request.encodeEdits(*edits);
  // An editor would run the command after the edit.
  resolved.erase("command");
  return resolved;
}

Response handleCommand(Request &request) {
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
  return json::Object{{"label", "Apply " + action.id},
                      {"edit", request.encodeEdits(*edits)}};
}

} // namespace memlint::lsp
