#include "analyses/parse/Respelling.h"

#include "analyses/parse/Advice.h"
#include "analyses/parse/Differences.h"
#include "analyses/parse/InherentAttributes.h"

using memlint::syntax::OpText;
using memlint::syntax::Statement;

namespace memlint {
namespace {

class Respeller {
public:
  Respeller(const Assembly &assembly, const Survey &survey, Contexts &contexts,
            const ParseSettings &settings)
      : assembly(assembly), settings(settings), tree(assembly.text.getText()),
        context(contexts.share(survey.dialects, 0)),
        probe{tree, survey, contexts}, attributes(probe, *context) {}

  Respelling run();

private:
  void visit(const Statement &statement);
  bool applyTable(const Statement &statement, llvm::StringRef name);
  void note(const Statement &statement, MlirReleases releases,
            llvm::ArrayRef<TextEdit> proposed);

  const Assembly &assembly;
  const ParseSettings &settings;
  syntax::Tree tree;
  bool mayHavePointerVectors = tree.getText().contains("vec<");
  std::shared_ptr<mlir::MLIRContext> context;
  StatementProbe probe;
  InherentAttributes attributes;
  std::vector<TextEdit> edits;
  Respelling result;
};

void Respeller::note(const Statement &statement, MlirReleases releases,
                     llvm::ArrayRef<TextEdit> proposed) {
  bool isAccepted = releases.overlaps(settings.releases);
  bool isNative = releases.contains(nativeRelease);
  if (isAccepted && isNative)
    return;
  if (isAccepted)
    llvm::append_range(edits, proposed);
  std::optional<TextRange> name = assembly.text.map(statement.name);
  std::optional<TextRange> range = assembly.text.map(statement.range);
  if (name)
    result.sightings.push_back({*name, range.value_or(*name), releases});
}

/// Returns whether the op has a spelling that MLIR 22 lacks.
bool Respeller::applyTable(const Statement &statement, llvm::StringRef name) {
  bool isForeign = false;
  for (const Difference *row : findDifferences(name)) {
    bool isNative = row->releases.contains(nativeRelease);
    if (isNative && row->releases.overlaps(settings.releases))
      continue;
    OpText op(tree, statement);
    if (OpEditor editor(tree, op); row->respell(editor)) {
      note(statement, row->releases, editor.edits);
      isForeign |= !isNative;
    }
  }
  return isForeign;
}

void Respeller::visit(const Statement &statement) {
  Token token = tree.getName(statement);
  llvm::StringRef name = token.getName();
  if (mayHavePointerVectors)
    applyTable(statement, pointerVectorType);
  if (!token.is(TokenKind::Word, TokenKind::String) ||
      applyTable(statement, name))
    return;
  if (auto known = mlir::RegisteredOperationName::lookup(name, context.get())) {
    if (token.is(TokenKind::String))
      return;
    if (auto proposed = attributes.respell(statement, *known);
        !proposed.empty())
      note(statement, {MlirRelease::Main, MlirRelease::Main}, proposed);
  } else if (settings.isDeclared &&
             isLoadedDialect(*context, getDialectName(name)) &&
             settings.isDeclared(name)) {
    OpText op(tree, statement);
    OpEditor editor(tree, op);
    editor.makeOpaque();
    llvm::append_range(edits, editor.edits);
  }
}

Respelling Respeller::run() {
  tree.walk([&](const Statement &each, const Statement *) { visit(each); });
  if (!edits.empty())
    result.assembly = std::make_shared<Assembly>(assembly.withEdits(edits));
  return std::move(result);
}

} // namespace

Respelling respell(const Assembly &assembly, const Survey &survey,
                   Contexts &contexts, const ParseSettings &settings) {
  return Respeller(assembly, survey, contexts, settings).run();
}

void reportSightings(llvm::ArrayRef<Sighting> sightings, llvm::StringRef text,
                     MlirReleases accepted, ParseResult &result) {
  std::vector<Finding> added;
  for (const Sighting &sighting : sightings) {
    auto describe = [&] {
      return ("'" + sighting.name.slice(text).trim('"') + "'" + inSpellingOf +
              sighting.releases.describe())
          .str();
    };
    if (sighting.releases.overlaps(accepted)) {
      // Whoever names the release knows which it is.
      if (!result.release && accepted == MlirReleases())
        added.push_back({Code::OtherVersion, sighting.name, describe()});
      result.release = std::max(result.release.value_or(MlirRelease::V19),
                                sighting.releases.last);
      continue;
    }
    std::string message =
        describe() + ", and 'mlirVersion' names " + accepted.describe();
    auto error =
        llvm::partition_point(result.findings, [&](const Finding &each) {
          return each.range.begin < sighting.range.begin;
        });
    if (sighting.releases.contains(nativeRelease))
      added.push_back({Code::ParseError, sighting.name, message});
    else if (error != result.findings.end() &&
             error->range.begin <= sighting.range.end)
      error->notes.push_back({sighting.name, message});
  }
  llvm::append_range(result.findings, added);
}

} // namespace memlint
