// Carries what a function does to its arguments over to its callers.

#ifndef MEMLINT_ANALYSES_ACCESS_INLINING_H
#define MEMLINT_ANALYSES_ACCESS_INLINING_H

#include "analyses/access/AccessModel.h"
#include "analyses/model/CallSummary.h"
#include "llvm/ADT/DenseMap.h"

namespace memlint::access {

/// Each call copies the summary, so that of a larger function is coarse.
constexpr size_t maxSummarised = 64;

/// An integer argument, or one size of a memref argument.
struct Input {
  unsigned variable, argument, dimension = none;
  bool operator==(const Input &) const = default;
};

/// The part of a model that depends on the caller, without any MLIR object.
struct Summary final : AccessSummary {
  /// An access's `memory` is the position of an argument here.
  AccessModel model;
  std::vector<Input> inputs;
  /// The results that are new buffers, which it has not written.
  std::vector<unsigned> unwrittenResults;
  /// The most that it surely takes, with its callees.
  int64_t stackBytes = 0;
  bool maySynchronise = false;

  bool equals(const AccessSummary &other) const override;
};

/// Copies scopes and variables from one model into another, as they are needed.
class Transplant {
public:
  /// Scope 0 of `from` becomes `base`.
  Transplant(const AccessModel &from, AccessModel &to, ScopeId base)
      : from(from), to(to), scopes({{0, base}}) {}

  void bind(unsigned variable, Linear value) {
    variables[variable] = std::move(value);
  }
  /// What the variable has become, if anything needed it.
  std::optional<Linear> find(unsigned variable) const;

  ScopeId copyScope(ScopeId id);
  Linear copy(const Linear &value);
  /// These leave out the op and the view.
  Access copy(const Access &access);
  Bound copy(const Bound &bound);

private:
  Linear copyVariable(unsigned id);
  Formula copy(const Formula &formula);

  const AccessModel &from;
  AccessModel &to;
  llvm::DenseMap<ScopeId, ScopeId> scopes;
  llvm::DenseMap<unsigned, Linear> variables;
};

/// `open` are the bounds that some caller might break.
Summary summarise(const AccessModel &model, llvm::ArrayRef<Input> inputs,
                  llvm::ArrayRef<const Bound *> open);

} // namespace memlint::access

#endif // MEMLINT_ANALYSES_ACCESS_INLINING_H
