// One open file's share of a baseline, which is read again only if it changes.

#ifndef MEMLINT_SERVER_CONFIG_FILEBASELINE_H
#define MEMLINT_SERVER_CONFIG_FILEBASELINE_H

#include "server/config/Baseline.h"
#include "llvm/Support/Chrono.h"

namespace memlint {

class FileBaseline {
public:
  /// `baseline` is empty if there is none. After an error there are no entries.
  llvm::Error refresh(llvm::StringRef baseline, llvm::StringRef file);

  llvm::ArrayRef<BaselineEntry> getEntries() const { return entries; }

private:
  /// The path, time and size of what was read.
  std::tuple<std::string, llvm::sys::TimePoint<>, uint64_t> stamp;
  std::vector<BaselineEntry> entries;
};

} // namespace memlint

#endif // MEMLINT_SERVER_CONFIG_FILEBASELINE_H
