// The folder that `--mlir-print-ir-tree-dir` fills.

#ifndef MEMLINT_SERVER_DUMPS_DUMPTREE_H
#define MEMLINT_SERVER_DUMPS_DUMPTREE_H

#include "analyses/engine/Document.h"
#include "analyses/engine/report/Dump.h"

namespace memlint {

struct DumpFile {
  std::string path;
  /// As `Dump::outerFolders`.
  std::vector<std::string> outerFolders;

  /// A dump with a target shows the whole module, wherever it is filed.
  void place(Dump &dump) const {
    if (dump.target.empty())
      dump.outerFolders = outerFolders;
  }
};

/// The `.mlir` files at any depth, in the order of their passes. Those that are
/// named in another way go by name, with numbers compared as numbers.
llvm::Expected<std::vector<DumpFile>> listDumps(llvm::StringRef folder);

/// If the file at `path` is one dump of such a tree: the leaks of its document
/// that a later dump cures. Not for several threads at once.
FindingSet findLeaksCuredLater(Document &document, llvm::StringRef path);

} // namespace memlint

#endif // MEMLINT_SERVER_DUMPS_DUMPTREE_H
