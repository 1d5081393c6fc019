#include "analyses/parse/Parser.h"

#include "analyses/parse/ParserImpl.h"
#include "analyses/parse/Reading.h"
#include "analyses/parse/Respelling.h"
#include "analyses/syntax/Lexer.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace memlint {
namespace {

DialectRegistry getUpstreamRegistry() {
  DialectRegistry registry;
  registerUpstreamDialects(registry);
  return registry;
}

unsigned getDepth(const Layout &layout, ItemSpan span) {
  unsigned deepest = 0;
  unsigned scopes = 0;
  for (unsigned index = span.begin; index < span.end; ++index) {
    const Item &item = *layout.items[index];
    scopes += item.kind == ItemKind::Open;
    scopes -= item.kind == ItemKind::Close && scopes != 0;
    deepest = std::max(deepest, scopes + item.depth);
  }
  return deepest;
}

} // namespace

Parser::Parser() : Parser(getUpstreamRegistry()) {}
Parser::Parser(const DialectRegistry &registry)
    : impl(std::make_unique<Impl>(registry)) {}
Parser::~Parser() = default;

llvm::Error Parser::addIrdlDialects(StringRef text, StringRef name) {
  return impl->contexts.addIrdlDialects(text, name);
}

void Parser::setObserver(ParseObserver *observer) { impl->observer = observer; }

ParseObserver *Parser::getObserver() const { return impl->observer; }

bool Parser::isQuarantined(UnitKey key) const {
  std::lock_guard lock(impl->mutex);
  return impl->quarantined.contains(key);
}

void Parser::quarantine(UnitKey key, std::vector<Finding> errors) {
  std::lock_guard lock(impl->mutex);
  impl->quarantined[key] = std::move(errors);
}

bool Parser::takesGrafts(const ParsedUnit &parsed) {
  return parsed.impl->stock.has_value();
}

bool Parser::isEarlierVersion(const ParsedUnit &parsed, const SourceFile &file,
                              const Unit &unit) {
  const auto &stock = parsed.impl->stock;
  return stock &&
         stock->surroundings == hashSurroundings(file.getLayout(), unit);
}

ParseResult Parser::parse(const SourceFile &file, const Unit &unit,
                          const ParseSettings &settings) {
  const Layout &layout = file.getLayout();
  ItemSpan span = layout.getItems(unit);
  StringRef start = layout.items[span.begin]->text;
  if (unit.kind == UnitKind::ScopeEnd && start == "}")
    return {};
  if (getDepth(layout, span) > maxNestingDepth)
    return {.findings = {{Code::NotAnalysed, Lexer(start).next().range(),
                          llvm::formatv("not analysed: brackets nest deeper "
                                        "than the limit of {0}",
                                        maxNestingDepth)}},
            .exceedsLimit = true};
  {
    std::lock_guard lock(impl->mutex);
    if (auto found = impl->quarantined.find(unit.key);
        found != impl->quarantined.end()) {
      if (!found->second.empty())
        return {.findings = found->second};
      return {.findings = {
                  {Code::NotAnalysed, Lexer(start).next().range(),
                   "not analysed: MLIR crashed or hung while reading this"}}};
    }
  }

  ParseObserver *observer = impl->observer;
  if (observer)
    observer->onBegin(unit.key);
  ParseResult result = parseUnit(*impl, file, unit, settings);
  if (observer)
    observer->onEnd(unit.key);
  return result;
}

std::optional<ParseResult>
Parser::graft(std::shared_ptr<const ParsedUnit> earlier, const SourceFile &file,
              const Unit &unit, const ParseSettings &settings) {
  const Layout &layout = file.getLayout();
  if (getDepth(layout, layout.getItems(unit)) > maxNestingDepth ||
      isQuarantined(unit.key))
    return std::nullopt;
  ParseObserver *observer = impl->observer;
  if (observer)
    observer->onBegin(unit.key);
  ParsedUnit::Impl &kept = *earlier->impl;
  std::optional<OpChange> change = graftUnit(*impl, file, unit, settings, kept);
  if (observer)
    observer->onEnd(unit.key);
  if (!change)
    return std::nullopt;
  ParseResult result = describeUnit(std::move(earlier), kept, settings);
  result.change = std::move(change);
  return result;
}

void Parser::complete(const SourceFile &file, Offset cursor,
                      CompletionFactory factory) {
  // A letter at the cursor makes it part of a unit, wherever it stands.
  SourceFile typed = file.withEdit({{cursor, cursor}, "x"});
  const Unit *unit = typed.findUnit(cursor + 1);
  const Layout &layout = typed.getLayout();
  if (!unit || getDepth(layout, layout.getItems(*unit)) > maxNestingDepth)
    return;

  Dependencies dependencies =
      collectDependencies(layout, *unit, {}, /*hasBareScopes=*/true);
  SmallVector<StringRef> names;
  for (const auto &alias : layout.links->sections[unit->section].aliases)
    if (alias.second.item < layout.getItems(*unit).begin)
      names.push_back(alias.first());
  collectAliases(layout, unit->section, std::move(names), dependencies.aliases);
  auto elidesAll = [](const LargeConstant &, bool) { return true; };
  Assembly whole = assemble(layout, *unit, dependencies,
                            {.hasBareScopes = true, .elides = elidesAll});
  std::optional<Offset> place = whole.text.findCopy(cursor - unit->range.begin);
  if (!place)
    return;

  // It maps to itself, so the cursor can be found again after respelling.
  std::string text =
      applyEdits(whole.text.getText(), {{{*place, *place + 1}, ""}});
  auto written = std::make_shared<Assembly>();
  written->text.append(text, {0, static_cast<Offset>(text.size())});
  std::shared_ptr<const Assembly> assembly =
      respell(*written, Survey(*written, impl->contexts), impl->contexts, {})
          .assembly;
  if (!assembly || !assembly->text.findCopy(*place))
    assembly = written;
  readAssembly(assembly, {}, Survey(*assembly, impl->contexts), impl->contexts,
               {.cursor = assembly->text.findCopy(*place).value_or(*place),
                .completion = factory});
}

} // namespace memlint
