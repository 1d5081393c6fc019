// What one IR dump shows, with no reference to its text, so that a pipeline can
// be followed while only one of its dumps is in memory.

#ifndef MEMLINT_ANALYSES_ENGINE_REPORT_DUMP_H
#define MEMLINT_ANALYSES_ENGINE_REPORT_DUMP_H

#include "analyses/engine/report/Diagnostic.h"
#include "analyses/engine/report/Restarts.h"

namespace memlint {

class FileAnalysis;

/// The most heap bytes that are alive at once.
struct Peak {
  uint64_t bytes = 0;
  /// If not, `bytes` is only the part that is known.
  bool isBounded = true;
};

/// An error or a warning.
struct DumpedFault {
  Diagnostic diagnostic;
  uint64_t opHash = 0;
  /// Its story passes through an op that names a symbol.
  bool involvesCall = false;
};

struct DumpedFunction {
  /// As `getUnitPath`, so it starts with the op that was dumped.
  std::vector<std::string> path;
  unsigned unit = 0;
  uint64_t signature = 0;
  /// A hash for each line, of its values and op names. Those are printed alike
  /// with and without the module around the function.
  std::vector<uint32_t> lines;
  /// The last part of each symbol that it calls.
  std::vector<std::string> callees;
  /// Nothing in it was skipped or unreadable.
  bool isComplete = true;
  /// Its buffers have become pointers, in which few faults can be seen.
  bool isLowered = false;
  /// A rise shows that loops became branches, which hide their bounds.
  size_t branchCount = 0;
  /// A rise shows a step of lowering to LLVM or another target.
  size_t targetOpCount = 0;
  /// Only an entry function that takes memory has one.
  std::optional<Peak> peak;
  std::vector<DumpedFault> faults;
};

struct Dump {
  unsigned section = 0;
  std::string pass;
  /// Under `--mlir-print-ir-module-scope`, the inner op that the pass ran on.
  std::string target;
  bool isBeforePass = false;
  bool isPartial = false;
  Restart restart = Restart::No;
  /// The name of the module that it shows to its end, if it shows one.
  std::optional<std::string> module;
  /// In a tree of dumps, the folders of the ops around the dumped one.
  std::vector<std::string> outerFolders;
  std::vector<DumpedFunction> functions;
};

bool hasDumps(const FileAnalysis &file);

/// One for each section with a dump's title, or for all if none has one.
/// `findings` is what `reportEachFinding` gave. No peak is set.
std::vector<Dump> readDumps(const FileAnalysis &file,
                            std::vector<Diagnostic> findings);

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_REPORT_DUMP_H
