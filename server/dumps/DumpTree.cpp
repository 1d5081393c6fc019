#include "server/dumps/DumpTree.h"

#include "analyses/engine/cache/UnitRecord.h"
#include "analyses/engine/report/PassHistory.h"
#include "server/config/Config.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace memlint {

/// `1_0_cse.mlir` is the dump 0 of its op, after the dump 1 of the op around
/// it. There is a number, and a folder, for each op from the outermost inwards.
static SmallVector<unsigned> readCounters(StringRef path) {
  SmallVector<unsigned> counters;
  StringRef name = sys::path::filename(path);
  for (unsigned counter = 0;
       !name.consumeInteger(10, counter) && name.consume_front("_");)
    counters.push_back(counter);
  return counters;
}

/// The innermost `count` folders of the file, outermost first.
static std::vector<std::string> getFolders(StringRef file, size_t count) {
  SmallString<256> absolute(file);
  std::ignore = fs::make_absolute(absolute);
  sys::path::remove_dots(absolute, /*remove_dot_dot=*/true);
  std::vector<std::string> folders(count);
  StringRef path = absolute;
  for (std::string &folder : reverse(folders))
    folder = sys::path::filename(path = sys::path::parent_path(path));
  return folders;
}

Expected<std::vector<DumpFile>> listDumps(StringRef folder) {
  // An op's dump comes before the dumps inside it that count from it.
  using Order = std::vector<std::pair<std::string, unsigned>>;
  std::vector<std::pair<Order, DumpFile>> found;
  std::error_code error;
  for (fs::recursive_directory_iterator
           entry(folder, error, /*follow_symlinks=*/false),
       end;
       entry != end && !error; entry.increment(error)) {
    StringRef path = sys::path::remove_leading_dotslash(entry->path());
    if (!path.ends_with(".mlir") || !fs::is_regular_file(path))
      continue;
    SmallVector<unsigned> counters = readCounters(path);
    std::vector<std::string> folders = getFolders(path, counters.size());
    Order order;
    for (auto [name, counter] : zip_equal(folders, counters))
      order.emplace_back(order.empty() ? "" : name, counter);
    if (!folders.empty())
      folders.pop_back();
    found.emplace_back(std::move(order),
                       DumpFile{path.str(), std::move(folders)});
  }
  if (error)
    return errorCodeToError(error);

  sort(found, [](const auto &lhs, const auto &rhs) {
    return lhs.first != rhs.first
               ? lhs.first < rhs.first
               : StringRef(lhs.second.path).compare_numeric(rhs.second.path) <
                     0;
  });
  auto files = make_second_range(found);
  return std::vector<DumpFile>(files.begin(), files.end());
}

/// Each file of a tree would otherwise analyse all that follow it again.
static const std::vector<Dump> &readCached(const DumpFile &file,
                                           const Settings &settings,
                                           const Environment &environment) {
  struct Cached {
    sys::TimePoint<> modified;
    Settings settings;
    std::vector<Dump> dumps;
  };
  constexpr size_t maxCachedFiles = 4096;
  static std::map<std::string, Cached> cache;
  if (cache.size() > maxCachedFiles)
    cache.clear();

  fs::file_status status;
  std::ignore = fs::status(file.path, status);
  Cached &cached = cache[file.path];
  if (cached.modified == status.getLastModificationTime() &&
      cached.settings == settings)
    return cached.dumps;
  cached = {status.getLastModificationTime(), settings};
  // A file that cannot be read cures nothing.
  if (auto text =
          expectedToOptional(readRegularFile(file.path, maxFileBytes >> 20)))
    cached.dumps = Document(SourceFile(std::move(*text)), settings, environment)
                       .getDumps();
  for (Dump &dump : cached.dumps)
    file.place(dump);
  return cached.dumps;
}

FindingSet findLeaksCuredLater(Document &document, StringRef path) {
  size_t depth = readCounters(path).size();
  ArrayRef<Section> sections = document.getSource().getSections();
  SmallString<256> real;
  if (depth == 0 || sections.size() != 1 || sections[0].dumpTitle.empty() ||
      fs::real_path(path, real))
    return {};
  Dump own = std::move(document.getDumps().front());
  StringRef root = real;
  for (size_t level = 0; level < depth; ++level)
    root = sys::path::parent_path(root);
  std::vector<DumpFile> files =
      expectedToOptional(listDumps(root)).value_or(std::vector<DumpFile>());
  auto next = std::ranges::find(files, real.str().str(), &DumpFile::path);
  if (next == files.end())
    return {};

  // It only borrows the document's parser.
  Environment environment{{std::shared_ptr<Parser>(), &document.getParser()}};
  PassHistory history;
  next->place(own);
  history.add(own);
  size_t count = history.getFaults().size();
  auto getOwnFaults = [&] { return history.getFaults().take_front(count); };
  auto isOpenLeak = [](const PassHistory::Fault &fault) {
    return isLeak(fault.diagnostic.code) && !fault.curedBy;
  };
  // Only a dump of a whole module makes a cure certain.
  bool isCertain = true;
  while (++next != files.end() &&
         (!isCertain || any_of(getOwnFaults(), isOpenLeak)))
    for (const Dump &dump :
         readCached(*next, document.getSettings(), environment)) {
      history.add(dump);
      isCertain = !dump.isPartial;
    }

  FindingSet cured;
  for (const PassHistory::Fault &fault : getOwnFaults())
    if (fault.isExcused())
      cured.insert(getKey(fault.diagnostic));
  return cured;
}

} // namespace memlint
