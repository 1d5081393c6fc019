#include "analyses/parse/RawUnit.h"

using namespace mlir;

namespace memlint {

std::optional<Offset> RawUnit::toAssembly(SMLoc loc) const {
  StringRef buffer = getBuffer();
  if (loc.getPointer() < buffer.begin() || loc.getPointer() > buffer.end())
    return std::nullopt;
  Offset offset = loc.getPointer() - buffer.begin();
  if (!rewritten)
    return offset;
  return rewritten->mapBegin(offset).value_or(assembly->text.getText().size());
}

std::optional<Offset> RawUnit::toAssembly(Location location) const {
  auto position = dyn_cast<FileLineColLoc>(location);
  if (!position)
    position = location->findInstanceOf<FileLineColLoc>();
  if (!position || position.getFilename() != getBufferName())
    return std::nullopt;
  // `SourceMgr` would search the line, which can be megabytes long.
  const char *line = sourceManager.getBufferInfo(1).getPointerForLineNumber(
      position.getLine());
  if (!line)
    return std::nullopt;
  return toAssembly(SMLoc::getFromPointer(line + position.getColumn() - 1));
}

Location RawUnit::makeLocation(SMLoc loc) const {
  const auto &buffer = sourceManager.getBufferInfo(1);
  unsigned line = buffer.getLineNumber(loc.getPointer());
  return FileLineColLoc::get(context.get(), getBufferName(), line,
                             loc.getPointer() -
                                 buffer.getPointerForLineNumber(line) + 1);
}

std::optional<Offset> RawUnit::findName(Operation *op) const {
  // An implicit op has its parent's location, or none.
  if (!recordsNames)
    return op->getParentOp() && op->getParentOp()->getLoc() == op->getLoc()
               ? std::nullopt
               : toAssembly(op->getLoc());
  const auto *definition = state.getOpDef(op);
  return definition ? toAssembly(definition->loc.Start) : std::nullopt;
}

std::optional<TextRange> RawUnit::toUnit(SMRange range) const {
  StringRef buffer = getBuffer();
  const char *begin = range.Start.getPointer();
  const char *end = range.End.getPointer();
  if (begin < buffer.begin() || end > buffer.end() || end <= begin)
    return std::nullopt;
  std::optional<TextRange> mapped =
      TextRange{static_cast<Offset>(begin - buffer.begin()),
                static_cast<Offset>(end - buffer.begin())};
  if (rewritten)
    mapped = rewritten->map(*mapped);
  return mapped ? assembly->text.map(*mapped) : std::nullopt;
}

} // namespace memlint
