// What a ParsedUnit holds. Only the parser includes this.

#ifndef MEMLINT_ANALYSES_PARSE_PARSEDUNITIMPL_H
#define MEMLINT_ANALYSES_PARSE_PARSEDUNITIMPL_H

#include "analyses/parse/NameRanges.h"
#include "analyses/parse/ParsedUnit.h"
#include "analyses/parse/Respelling.h"

#include <mutex>

namespace memlint {

struct ParsedUnit::Impl {
  /// What a graft must know of the reading so far.
  struct Stock {
    /// Of all in its section that the unit can see, and of its place there.
    uint64_t surroundings = 0;
    /// Sorted. These have their stubs beside the root.
    std::vector<std::string> symbols;
    bool hasUnknownTypes = false;
    /// It is found at the first graft.
    std::optional<bool> hasFarsightedVerifier;
    /// Of the new text that its context has read since.
    size_t graftedBytes = 0;
  };

  /// Takes the IR. `tree` may be null.
  Impl(RawUnit &raw, mlir::Operation *root, bool isVerified, NameRanges names,
       std::unique_ptr<syntax::Tree> tree);

  std::string getValueName(mlir::Value value) const {
    return names.getName(value, text.text);
  }

  /// It is built on first use.
  syntax::Tree &getTree() const;

  /// First, so that it outlives the IR.
  std::shared_ptr<mlir::MLIRContext> context;
  SharedText text;
  mlir::OwningOpRef<mlir::ModuleOp> module;
  mlir::Operation *root;
  bool isVerified;
  NameRanges names;
  llvm::DenseMap<mlir::Operation *, Origin> origins;
  llvm::DenseSet<mlir::Operation *> opaqueOps;

  /// Without those that come from the sightings.
  std::vector<Finding> findings;
  std::vector<Sighting> sightings;
  std::vector<UnknownDialect> unknownDialects;
  /// Nothing if the unit can take no graft.
  std::optional<Stock> stock;

private:
  mutable std::once_flag isTreeBuilt;
  mutable std::unique_ptr<syntax::Tree> tree;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_PARSEDUNITIMPL_H
