// What a document tells of the IR dumps in it.

#include "analyses/engine/Document.h"
#include "analyses/engine/report/Dump.h"

using namespace llvm;

namespace memlint {

std::vector<Dump> Document::getDumps() {
  std::vector<Dump> dumps = readDumps(getUpToDate(), getEachFinding());
  for (Dump &dump : dumps) {
    DenseMap<unsigned, Peak> byUnit;
    for (const ProgramTotal &total :
         getPeaks(source.getSections()[dump.section])) {
      Peak &peak = byUnit[getIndex(*source.findUnit(total.range.begin))];
      peak.bytes = SaturatingAdd(peak.bytes, total.peakBytes);
      peak.isBounded &= total.unknownPeakReason.empty();
    }
    for (DumpedFunction &function : dump.functions)
      if (auto found = byUnit.find(function.unit); found != byUnit.end())
        function.peak = found->second;
  }
  return dumps;
}

} // namespace memlint
