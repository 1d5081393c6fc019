// Reads an edited unit by parsing only the statements that the edit touched.
// Wherever a parse of the whole unit might come out otherwise, it gives up.

#include "analyses/parse/Excerpt.h"
#include "analyses/parse/GraftErrors.h"
#include "analyses/parse/ParserImpl.h"
#include "analyses/parse/PartialVerifier.h"
#include "analyses/parse/Splice.h"
#include "analyses/syntax/Lexer.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace memlint {

/// A smaller unit is read whole in about the time that a graft takes.
constexpr Offset minBytesForGrafts = 16 << 10;

/// What even the shortest excerpt may leave in a context, as bytes of text.
constexpr size_t minGraftCost = 2 << 10;

std::optional<uint64_t> hashSurroundings(const Layout &layout,
                                         const Unit &unit) {
  ItemSpan own = layout.getItems(unit);
  if (unit.kind != UnitKind::Ops || unit.range.size() < minBytesForGrafts ||
      own.end != own.begin + 1 || !layout.items[own.begin]->body)
    return std::nullopt;
  ItemSpan section = layout.links->sections[unit.section].items;
  SmallVector<uint64_t> parts{unit.section, own.begin - section.begin,
                              layout.sections[unit.section].isPartial};
  for (unsigned item = section.begin; item < section.end; ++item)
    // One dump can then be grafted onto the last.
    if (layout.items[item]->kind != ItemKind::Marker)
      parts.push_back(layout.items[item]->interfaceHash);
  return llvm::stable_hash_combine(parts);
}

namespace {

class Grafter {
public:
  Grafter(Parser::Impl &parser, const SourceFile &file, const Unit &unit,
          const ParseSettings &settings, ParsedUnit::Impl &kept,
          ParsedUnit::Impl::Stock &stock)
      : parser(parser), file(file), unit(unit), settings(settings), kept(kept),
        stock(stock), edited(file.getUnitText(unit)) {}

  std::optional<OpChange> run();

private:
  TextRange findTouched() const;
  std::optional<OpChange> graftAt(const Site &site);
  Dependencies findAliases(StringRef excerpt) const;
  void merge(TextChange change, const OpChange &opChange,
             ParsedUnit::Impl &excerpt);

  Parser::Impl &parser;
  const SourceFile &file;
  const Unit &unit;
  const ParseSettings &settings;
  ParsedUnit::Impl &kept;
  ParsedUnit::Impl::Stock &stock;
  SharedText edited;
  bool isSpoiled = false;
};

TextRange Grafter::findTouched() const {
  StringRef old = kept.text.text;
  TextChange change = TextChange::between(old, edited.text);
  TextRange touched = change.replaced;
  // It may join its neighbour's first or last token.
  auto isJoint = [&](Offset offset) {
    return offset != 0 && offset < edited.text.size() &&
           !llvm::isSpace(edited.text[offset - 1]) &&
           !llvm::isSpace(edited.text[offset]);
  };
  touched.begin -= isJoint(touched.begin);
  touched.end += isJoint(change.getReplacement().end);
  return touched;
}

Dependencies Grafter::findAliases(StringRef excerpt) const {
  SmallVector<StringRef> names;
  Lexer lexer(excerpt);
  for (Token token = lexer.next(); !token.is(TokenKind::End);
       token = lexer.next())
    if (token.mayBeAlias())
      names.push_back(token.text);
  Dependencies dependencies;
  collectAliases(file.getLayout(), unit.section, std::move(names),
                 dependencies.aliases);
  return dependencies;
}

void Grafter::merge(TextChange change, const OpChange &opChange,
                    ParsedUnit::Impl &excerpt) {
  llvm::erase_if(kept.sightings, [&](const Sighting &sighting) {
    return change.replaced.contains(sighting.name);
  });
  for (Sighting &sighting : kept.sightings)
    sighting = {change.map(sighting.name), change.map(sighting.range),
                sighting.releases};
  for (const Sighting &sighting : excerpt.sightings)
    if (change.getReplacement().contains(sighting.name))
      kept.sightings.push_back(sighting);
  std::ranges::stable_sort(kept.sightings, {}, &Sighting::name);

  // Any unregistered op counts as one that may call.
  if (kept.unknownDialects.empty() && !opChange.mayChangeCalls)
    return;
  llvm::append_range(kept.unknownDialects, excerpt.unknownDialects);
  kept.unknownDialects = findUnknownDialects(kept, parser.contexts);
}

std::optional<OpChange> Grafter::graftAt(const Site &site) {
  stock.graftedBytes += site.gap.size() + minGraftCost;
  if (site.gap.size() > kept.text.text.size() / 2 ||
      stock.graftedBytes > bytesPerContext ||
      llvm::any_of(site.getOps(),
                   [](Operation &op) { return op.getNumSuccessors() != 0; }))
    return std::nullopt;
  TextChange change = site.getChange(kept, edited.text);
  std::optional<Boundary> boundary =
      Boundary::find(kept, site, change.getReplacement().slice(edited.text));
  if (!boundary)
    return std::nullopt;

  GraftErrors errors(kept, site, *boundary, edited.text);
  if (!stock.hasFarsightedVerifier)
    stock.hasFarsightedVerifier = hasFarsightedVerifier(kept.root);
  bool &isFarsighted = *stock.hasFarsightedVerifier;
  Splice splice(kept, site, *boundary, edited);
  auto verify =
      [&](RawUnit &excerpt,
          const Surroundings &surroundings) -> std::optional<Verdict> {
    if (!splice.take(excerpt))
      return std::nullopt;
    isFarsighted |= llvm::any_of(splice.getNewOps(), hasFarsightedVerifier);
    if (!isFarsighted)
      return verifySpliced(excerpt, kept.root, *site.levels.back().ops,
                           splice.getNewOps(), surroundings);
    // An op that was hidden for such a verifier's error may be cured now.
    Verdict verdict = verifyOps(excerpt, kept.root, surroundings);
    if (!verdict.errors.empty() || verdict.hasForgiven ||
        errors.hasDistantErrors())
      return std::nullopt;
    return verdict;
  };
  ExcerptToParse request{writeExcerpt(kept, site, *boundary, edited.text)};
  request.dependencies = findAliases(request.text.getText());
  request.respells = errors.hasDistantErrors() ||
                     llvm::any_of(kept.sightings, [&](const Sighting &each) {
                       return !site.gap.contains(each.name);
                     });
  request.context = kept.context;
  request.verify = verify;
  std::unique_ptr<ParsedUnit::Impl> excerpt =
      parseExcerpt(parser, file, unit, settings, request);
  isSpoiled = splice.hasBegun();
  if (!excerpt || !excerpt->stock)
    return std::nullopt;
  auto findings = errors.merge(std::move(excerpt->findings));
  if (!findings)
    return std::nullopt;

  OpChange opChange = splice.finish();
  kept.findings = std::move(*findings);
  merge(change, opChange, *excerpt);
  stock.hasUnknownTypes |= excerpt->stock->hasUnknownTypes;
  return opChange;
}

std::optional<OpChange> Grafter::run() {
  std::optional<Site> site = findSiteWithErrors(kept, findTouched());
  std::optional<OpChange> change = site ? graftAt(*site) : std::nullopt;
  if (!site || change || isSpoiled)
    return change;
  // The new text may belong to a neighbour.
  site = findSiteWithErrors(kept, site->getWiderRange());
  return site ? graftAt(*site) : std::nullopt;
}

} // namespace

std::optional<OpChange> graftUnit(Parser::Impl &parser, const SourceFile &file,
                                  const Unit &unit,
                                  const ParseSettings &settings,
                                  ParsedUnit::Impl &kept) {
  if (!kept.stock)
    return std::nullopt;
  for (const std::string &symbol : file.getSymbolUses(unit))
    if (!llvm::binary_search(kept.stock->symbols, symbol))
      return std::nullopt;
  return Grafter(parser, file, unit, settings, kept, *kept.stock).run();
}

} // namespace memlint
