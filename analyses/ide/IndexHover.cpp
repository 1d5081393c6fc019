#include "analyses/ide/IndexHover.h"

#include "analyses/access/AccessFacts.h"
#include "analyses/engine/Document.h"
#include "analyses/placing/UnitAnalysis.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace memlint::ide {

std::string describeIndexRange(Document &document, Cursor cursor) {
  llvm::SmallVector<mlir::Value> values = cursor.getValues();
  if (values.size() != 1 || !values[0].getType().isIndex())
    return "";
  auto analysis = document.getAnalysis(*cursor.unit);
  if (!analysis)
    return "";
  cursor.useIrOf(analysis);
  values = cursor.getValues();
  if (values.empty())
    return "";
  access::Interval range = analysis->getAccesses().getRange(values[0]);
  auto [low, high] = range;
  if (range.isEmpty())
    return "";
  if (low == high)
    return formatv("Value: {0}\n\n", low);
  if (range.isBounded())
    return formatv("Range: {0} to {1}\n\n", low, high);
  if (low > -access::infinity)
    return formatv("Range: at least {0}\n\n", low);
  if (high < access::infinity)
    return formatv("Range: at most {0}\n\n", high);
  return "";
}

} // namespace memlint::ide
