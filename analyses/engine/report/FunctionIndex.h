// Knows a function again from one dump to the next.
//
// A dump shows only the op that its pass ran on, so it gives only the end of a
// symbol path. Where several functions have that end, the folders of a tree of
// dumps decide, or else the signature and the likeness of the text.

#ifndef MEMLINT_ANALYSES_ENGINE_REPORT_FUNCTIONINDEX_H
#define MEMLINT_ANALYSES_ENGINE_REPORT_FUNCTIONINDEX_H

#include "analyses/engine/report/Dump.h"
#include "llvm/ADT/StringMap.h"

#include <map>

namespace memlint {

class FunctionIndex {
public:
  struct Match {
    /// For each function of the dump. New ones count up from 0.
    std::vector<unsigned> ids;
    /// Those that the dump would show if they still existed.
    std::vector<unsigned> removed;
    /// The dump is of an op inside the outermost module.
    bool isInner = false;
  };

  Match add(const Dump &dump);

  /// The functions that exist under this name, in any module.
  llvm::ArrayRef<unsigned> find(llvm::StringRef name) const;

  bool isEmpty() const { return idsByName.empty(); }

  /// Later dumps are of another input, whose functions are all new.
  void forget();

private:
  struct Known {
    /// The longest that any dump has given, and the folders above it.
    std::vector<std::string> path;
    std::vector<std::string> outerFolders;
    uint64_t signature = 0;
    /// Sorted, from the last dump with that whole path.
    std::vector<uint32_t> lines;
    std::string firstPass;
    /// Since that dump, by pass.
    std::map<std::string, unsigned> dumpCounts;
    bool isRemoved = false;
  };

  enum class Evidence { PathAndSignature, Path, Name };

  static bool mayBe(const Known &known, const Dump &dump,
                    const DumpedFunction &function, Evidence evidence);
  std::optional<unsigned> findBest(const Dump &dump,
                                   const DumpedFunction &function,
                                   Evidence evidence,
                                   const std::vector<bool> &isTaken) const;
  void update(Known &known, const Dump &dump, const DumpedFunction &function);

  std::vector<Known> functions;
  llvm::StringMap<std::vector<unsigned>> idsByName;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_REPORT_FUNCTIONINDEX_H
