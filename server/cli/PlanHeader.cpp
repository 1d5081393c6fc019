#include "server/cli/Formats.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace memlint::cli {

/// Nothing of a user's name is left that C could read as anything but a name.
static std::string toIdentifier(StringRef text) {
  std::string identifier;
  for (char c : text)
    if (isAlnum(c) || !StringRef(identifier).ends_with("_"))
      identifier += isAlnum(c) ? toUpper(c) : '_';
  return StringRef(identifier).trim('_').str();
}

namespace {

class HeaderWriter {
public:
  /// Names that differ only in case or punctuation are numbered from 2.
  std::string getPrefix(StringRef function, StringRef space, StringRef what) {
    std::string base = "MEMLINT_" + toIdentifier(function);
    if (!space.empty())
      base += "_SPACE_" + toIdentifier(space.split(" : ").first);
    std::string prefix = base + what.str();
    for (unsigned number = 2; !prefixes.insert(prefix).second; ++number)
      prefix = formatv("{0}_{1}{2}", base, number, what);
    return prefix;
  }

  void define(const Twine &name, uint64_t value) {
    text += ("#define " + name + " " + Twine(value) + "u\n").str();
  }

  void addArena(const MemoryPlan &plan, const Arena &arena) {
    std::string prefix = getPrefix(plan.function, arena.memorySpace, "_ARENA");
    text += "\n";
    define(prefix + "_BYTES", arena.bytes);
    define(prefix + "_ALIGNMENT", arena.alignment);
    if (arena.banks.size() > 1)
      for (auto [index, bytes] : enumerate(arena.banks))
        define(prefix + "_BANK_" + Twine(index) + "_BYTES", bytes);
  }

  void addTotal(const ProgramTotal &total) {
    std::string prefix = getPrefix(total.entry, total.memorySpace, "_TOTAL");
    auto add = [&](StringRef suffix, uint64_t bytes, StringRef unknownReason) {
      if (unknownReason.empty())
        define(prefix + suffix, bytes);
      else
        text += ("/* " + prefix + suffix + " has no bound. */\n").str();
    };
    text += "\n";
    add("_PEAK_BYTES", total.peakBytes, total.unknownPeakReason);
    add("_PLANNED_BYTES", total.plannedBytes, total.unknownReason);
    add("_STACK_BYTES", total.stackBytes, total.unknownStackReason);
  }

  std::string text;

private:
  StringSet<> prefixes;
};

} // namespace

std::string formatPlansAsHeader(const NamedText &file, const FilePlan &whole) {
  HeaderWriter writer;
  for (const MemoryPlan &plan : whole.functions)
    for (const Arena &arena : concat<const Arena>(plan.applied, plan.arenas))
      writer.addArena(plan, arena);
  for (const ProgramTotal &total : whole.programs)
    writer.addTotal(total);
  return formatv("/* Made by mlir-memlint plan. */\n\n#ifndef MEMLINT_{0}_H\n"
                 "#define MEMLINT_{0}_H\n{1}\n#endif\n",
                 toIdentifier(sys::path::filename(file.name)), writer.text);
}

} // namespace memlint::cli
