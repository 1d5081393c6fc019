#include "analyses/model/Offsets.h"

using namespace mlir;

namespace memlint {

Value stripUnshiftedViews(const EffectModel &model, Value value) {
  for (Value base = model.stripViews(value);
       value != base && !model.isShifted(value);)
    value = llvm::find_if(model.getEffects(value.getDefiningOp()),
                          [&](const Effect &effect) {
                            return effect.kind == Effect::View &&
                                   effect.value == value;
                          })
                ->source;
  return value;
}

/// Whether `value` can get a buffer of `base` only from `base`, or from where
/// that got it unmoved, and does not move it.
static bool follows(const Timeline &timeline, const EffectModel &model,
                    const AliasGraph &aliases, Value value, Value base) {
  SmallVector<Value> behind = aliases.getSources(base);
  bool isMoved = llvm::any_of(
      behind, [&](Value source) { return model.isShifted(source); });
  DenseSet<Value> shared(llvm::from_range, behind);
  return llvm::none_of(
      aliases.getSources(value, [&](Value next) { return next != base; }),
      [&](Value source) {
        // A loop can carry an earlier `base`, which had another offset.
        bool mayBeEarlier = isa<BlockArgument>(source) &&
                            !aliases.findBuffer(source) &&
                            timeline.getTime(source) < timeline.getTime(base);
        return source != base &&
               (model.isShifted(source) ||
                (isMoved && (shared.contains(source) || mayBeEarlier)));
      });
}

bool haveSameOffset(const Timeline &timeline, const EffectModel &model,
                    const AliasGraph &aliases, Value lhs, Value rhs) {
  lhs = stripUnshiftedViews(model, lhs);
  rhs = stripUnshiftedViews(model, rhs);
  return follows(timeline, model, aliases, lhs, rhs) ||
         follows(timeline, model, aliases, rhs, lhs);
}

} // namespace memlint
