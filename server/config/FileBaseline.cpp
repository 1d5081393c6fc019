#include "server/config/FileBaseline.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace memlint {

Error FileBaseline::refresh(StringRef baseline, StringRef file) {
  if (baseline.empty()) {
    *this = {};
    return Error::success();
  }
  // Reading it will give any error.
  sys::fs::file_status status;
  std::ignore = sys::fs::status(baseline, status);
  decltype(stamp) now = {baseline.str(), status.getLastModificationTime(),
                         status.getSize()};
  if (std::exchange(stamp, now) == now)
    return Error::success();

  entries.clear();
  Expected<Baseline> whole = readBaseline(baseline);
  if (!whole)
    return whole.takeError();
  entries = whole->getEntries(file);
  return Error::success();
}

} // namespace memlint
