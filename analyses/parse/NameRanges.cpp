#include "analyses/parse/NameRanges.h"

#include "analyses/parse/RawUnit.h"

using namespace mlir;

namespace memlint {

NameRanges::NameRanges(const RawUnit &unit) {
  auto definitions = unit.state.getOpDefs();
  ops.reserve(llvm::size(definitions));
  values.reserve(llvm::size(definitions));
  for (const auto &definition : definitions) {
    std::optional<TextRange> first;
    unsigned end = definition.op->getNumResults();
    for (const auto &group : llvm::reverse(definition.resultGroups)) {
      unsigned size = std::exchange(end, group.startIndex) - group.startIndex;
      first = unit.toUnit(group.definition.loc);
      for (unsigned number = 0; first && number < size; ++number)
        values[definition.op->getResult(end + number)] = {*first, number,
                                                          size > 1};
    }
    if (std::optional<TextRange> name = unit.toUnit(definition.loc))
      ops[definition.op] = {*name, first.value_or(*name).begin};
  }
  for (const auto &block : unit.state.getBlockDefs()) {
    if (auto label = unit.toUnit(block.definition.loc);
        label && unit.text.text.substr(label->begin).starts_with("^"))
      labels[block.block] = *label;
    for (auto [argument, definition] :
         llvm::zip(block.block->getArguments(), block.arguments))
      if (std::optional<TextRange> name = unit.toUnit(definition.loc))
        values[argument] = {*name};
  }
}

std::string NameRanges::getName(Value value, StringRef text) const {
  ValueName name = values.lookup(value);
  std::string spelling = name.range.slice(text).str();
  if (name.isInGroup)
    spelling += "#" + std::to_string(name.number);
  return spelling;
}

syntax::KnownStarts NameRanges::getStarts(TextRange within) const {
  syntax::KnownStarts starts{.isComplete = true};
  auto add = [&](Offset begin) {
    if (within.begin <= begin && begin < within.end)
      starts.offsets.push_back(begin);
  };
  for (const OpName &name : ops.values())
    add(name.begin);
  for (TextRange label : labels.values())
    add(label.begin);
  llvm::sort(starts.offsets);
  return starts;
}

NameRanges::OpsByBegin NameRanges::findOps(ArrayRef<Offset> begins) const {
  OpsByBegin found;
  for (const auto &[op, name] : ops)
    if (llvm::is_contained(begins, name.begin))
      if (auto [entry, isFirst] = found.try_emplace(name.begin, op); !isFirst)
        entry->second = nullptr;
  return found;
}

/// Calls `visit` with each op, value and block.
static void forEachPart(Operation *root, const auto &visit) {
  root->walk([&](Operation *op) {
    visit(&NameRanges::ops, op);
    for (Value result : op->getResults())
      visit(&NameRanges::values, result);
    for (Region &region : op->getRegions())
      for (Block &block : region) {
        visit(&NameRanges::labels, &block);
        for (Value argument : block.getArguments())
          visit(&NameRanges::values, argument);
      }
  });
}

void NameRanges::forget(Operation *op) {
  forEachPart(op, [&](auto table, auto part) { (this->*table).erase(part); });
}

void NameRanges::copy(const NameRanges &source, Operation *op) {
  forEachPart(op, [&](auto table, auto part) {
    if (auto found = (source.*table).find(part); found != (source.*table).end())
      (this->*table)[part] = found->second;
  });
}

void NameRanges::follow(TextChange change) {
  if (change.growth == 0)
    return;
  for (auto &[op, name] : ops)
    name = {change.map(name.range), change.mapBegin(name.begin)};
  for (auto &[value, name] : values)
    name.range = change.map(name.range);
  for (auto &[block, label] : labels)
    label = change.map(label);
}

} // namespace memlint
