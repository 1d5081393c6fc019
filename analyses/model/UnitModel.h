// What one pass over a unit tells. The deeper analyses only read it, so they
// can run at once.

#ifndef MEMLINT_ANALYSES_MODEL_UNITMODEL_H
#define MEMLINT_ANALYSES_MODEL_UNITMODEL_H

#include "analyses/model/AliasGraph.h"

namespace memlint {

struct UnitModel {
  /// `root` must be verified. Neither of the other arguments is kept.
  UnitModel(mlir::Operation *root, SummaryLookup summaries,
            const Declarations &declarations)
      : timeline(root), model(timeline, summaries, declarations),
        aliases(timeline, model) {}
  UnitModel(const UnitModel &) = delete;

  mlir::Operation *getRoot() const { return timeline.getRoot(); }

  const Timeline timeline;
  const EffectModel model;
  const AliasGraph aliases;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_MODEL_UNITMODEL_H
