#include "server/config/Names.h"

#include "analyses/checks/Rules.h"
#include "analyses/fixes/Fixes.h"
#include "server/config/Config.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace memlint {

Error makeUnknownNameError(StringRef kind, StringRef name,
                           ArrayRef<StringRef> valid) {
  std::string message = ("unknown " + kind + " '" + name + "'; ").str();
  auto distance = [&](StringRef choice) {
    return name.edit_distance_insensitive(choice);
  };
  StringRef nearest = *min_element(valid, [&](StringRef lhs, StringRef rhs) {
    return distance(lhs) < distance(rhs);
  });
  if (distance(nearest) <= nearest.size() / 3)
    return createStringError(message + "did you mean '" + nearest + "'?");
  return createStringError(message + "use one of: " + join(valid, ", "));
}

Expected<Profile> parseProfile(StringRef name) {
  return parseName<Profile>(
      "profile", name,
      {{"default", Profile::Default}, {"strict", Profile::Strict}});
}

Expected<packing::Algorithm> parseAlgorithm(StringRef name) {
  using packing::Algorithm;
  return parseName<Algorithm>("algorithm", name,
                              {{"auto", Algorithm::Auto},
                               {"trivial", Algorithm::Trivial},
                               {"best-fit", Algorithm::BestFit},
                               {"exact", Algorithm::Exact}});
}

Expected<ArenaMode> parseArenaMode(StringRef name) {
  return parseName<ArenaMode>("arena mode", name,
                              {{"allocate", ArenaMode::Allocate},
                               {"arg", ArenaMode::Arg},
                               {"global", ArenaMode::Global}});
}

Expected<Banks> parseBanks(StringRef name) {
  return parseName<Banks>("choice of banks", name,
                          {{"auto", Banks::Auto},
                           {"single", Banks::Single},
                           {"fast", Banks::Fast}});
}

Expected<MlirReleases> parseMlirVersion(StringRef name) {
  using enum MlirRelease;
  return parseName<MlirReleases>("MLIR version", name,
                                 {{"any", {}},
                                  {"19", {V19, V19}},
                                  {"20", {V20, V20}},
                                  {"21", {V21, V21}},
                                  {"22", {V22, V22}},
                                  {"main", {Main, Main}}});
}

Expected<Severity> parseSeverityName(StringRef name) {
  return parseName<Severity>("severity", name,
                             {{"error", Severity::Error},
                              {"warning", Severity::Warning},
                              {"info", Severity::Info},
                              {"hint", Severity::Hint}});
}

Expected<FixId> parseFix(StringRef name) {
  if (const Fix *fix = findFix(name.trim()))
    return fix->id;
  return makeUnknownNameError(
      "fix", name,
      map_to_vector(getFixes(), [](const Fix *fix) { return fix->name; }));
}

Expected<Code> parseCode(StringRef name) {
  if (const Rule *rule = findRule(name))
    return rule->code;
  return makeUnknownNameError(
      "rule", name,
      map_to_vector(getRules(), [](const Rule *rule) { return rule->name; }));
}

Expected<uint64_t> parseByteCount(StringRef text) {
  StringRef number =
      text.trim().take_while([](char c) { return isDigit(c) || c == '.'; });
  StringRef unitName = text.trim().drop_front(number.size()).ltrim();
  auto [whole, fraction] = number.split('.');
  uint64_t digits = 0;
  constexpr size_t maxDecimals = 9;
  if (StringRef(whole.str() + fraction.str()).getAsInteger(10, digits) ||
      fraction.size() > maxDecimals)
    return createStringError("'" + text +
                             "' is not a size, such as 4096, 64KiB or 1.5MB");

  // `K` and `KB` are left out: people use them for both 1000 and 1024.
  Expected<uint64_t> unit =
      parseName<uint64_t>("unit", unitName.empty() ? "B" : unitName,
                          {{"B", 1},
                           {"KiB", 1 << 10},
                           {"MiB", 1 << 20},
                           {"GiB", 1 << 30},
                           {"kB", 1'000},
                           {"MB", 1'000'000},
                           {"GB", 1'000'000'000}});
  if (!unit)
    return unit.takeError();

  bool overflowed = false;
  uint64_t bytes = SaturatingMultiply(digits, *unit, &overflowed);
  if (overflowed)
    return createStringError("'" + text + "' does not fit in 64 bits");
  for (size_t decimal = 0; decimal < fraction.size(); ++decimal) {
    if (*unit == 1 && bytes % 10 != 0)
      return createStringError("'" + text + "' is not a whole number of bytes");
    bytes /= 10;
  }
  return bytes;
}

StringRef getSeverityName(Severity severity) {
  switch (severity) {
  case Severity::Error:
    return "error";
  case Severity::Warning:
    return "warning";
  case Severity::Info:
    return "info";
  case Severity::Hint:
    return "hint";
  }
  llvm_unreachable("unknown severity");
}

} // namespace memlint
