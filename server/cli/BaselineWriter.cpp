#include "server/cli/BaselineWriter.h"

#include "server/cli/ReplaceFile.h"
#include "server/cli/Terminal.h"

using namespace llvm;

namespace memlint::cli {

Expected<BaselineWriter> BaselineWriter::open(StringRef path) {
  BaselineWriter writer;
  writer.baseline.path = path;
  sys::fs::file_status status;
  if (sys::fs::status(path, status))
    return writer;
  writer.status = status;
  if (sys::fs::is_regular_file(status) && status.getSize() == 0)
    return writer;
  if (Error error = readBaseline(path).moveInto(writer.baseline))
    return createStringError(toString(std::move(error)) +
                             "; to write a baseline there, delete it first");
  std::erase_if(writer.baseline.files, [&](const auto &file) {
    return !writer.baseline.fileExists(file.first);
  });
  return writer;
}

void BaselineWriter::add(const Input &input, const Outcome &outcome) {
  if (outcome.status != Status::Failed)
    baseline.files[baseline.getFileKey(input.name)] =
        cantFail(parseBaseline(outcome.output, "")).files[""];
}

Expected<std::string> BaselineWriter::write() {
  std::string text = baseline.print();
  Error error =
      status ? replaceFile(baseline.path, text, *status)
             : writeToOutput(makeAbsolute(baseline.path), [&](raw_ostream &os) {
                 os << text;
                 return Error::success();
               });
  if (error)
    return createStringError("cannot write the baseline " + baseline.path +
                             ": " + toString(std::move(error)));
  size_t findings = 0, files = 0;
  for (const auto &[file, entries] : baseline.files) {
    findings += entries.size();
    files += !entries.empty();
  }
  return makePrintable(baseline.path) + " now accepts " +
         countOf(findings, "finding") + " in " + countOf(files, "file") + ".\n";
}

} // namespace memlint::cli
