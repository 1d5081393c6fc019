#include "analyses/parse/SurroundingsProbe.h"

#include "analyses/parse/Reading.h"
#include "analyses/parse/Respelling.h"

using llvm::ArrayRef;

namespace memlint {

bool SurroundingsProbe::parses(ArrayRef<SymbolEntry> symbols) const {
  auto elidesAll = [](const LargeConstant &, bool) { return true; };
  auto surroundings = std::make_shared<const Assembly>(assemble(
      layout, unit, collectDependencies(layout, unit, symbols, hasBareScopes),
      {.omitsUnit = true,
       .hasBareScopes = hasBareScopes,
       .elides = elidesAll}));
  if (surroundings->text.getText().empty())
    return true;
  Survey survey(*surroundings, contexts);
  if (auto respelt =
          respell(*surroundings, survey, contexts, settings).assembly)
    return bool(
        readAssembly(respelt, {}, Survey(*respelt, contexts), contexts, {})
            .unit->module);
  return bool(
      readAssembly(surroundings, {}, survey, contexts, {}).unit->module);
}

void SurroundingsProbe::keepSound(ArrayRef<SymbolEntry> symbols,
                                  std::vector<SymbolEntry> &sound) const {
  if (symbols.empty() || parses(symbols)) {
    llvm::append_range(sound, symbols);
  } else if (symbols.size() > 1) {
    keepSound(symbols.take_front(symbols.size() / 2), sound);
    keepSound(symbols.drop_front(symbols.size() / 2), sound);
  }
}

} // namespace memlint
