#include "server/lsp/handlers/Pipelines.h"

#include "analyses/engine/report/PassHistory.h"
#include "analyses/engine/report/PeakText.h"
#include "server/dumps/DumpTree.h"

using namespace llvm;

namespace memlint::lsp {

FindingSet findExcusedFindings(const Request &request) {
  WorkerFile &file = *request.file;
  FindingSet excused = findLeaksCuredLater(file.document, file.path);
  excused.merge(
      matchBaseline(file.document, file.baseline.getEntries()).accepted);
  return excused;
}

void writeDumpLenses(const Request &request) {
  Document &document = request.getDocument();
  ArrayRef<Section> sections = document.getSource().getSections();
  if (all_of(sections, [](auto &each) { return each.dumpTitle.empty(); }))
    return;
  PassHistory history;
  for (const Dump &dump : document.getDumps()) {
    PassHistory::Step step = history.add(dump);
    std::string title = "Peak: " + describePeak(step.peak.value_or(Peak()));
    if (std::string change = describeChange(step.peakBefore, step.peak);
        !change.empty())
      title += " (" + change + ")";
    Offset begin = sections[dump.section].range.begin;
    request.out.object([&] {
      request.addRange("range", {begin, begin});
      request.out.attribute("command",
                            json::Object{{"title", title}, {"command", ""}});
    });
  }
}

} // namespace memlint::lsp
