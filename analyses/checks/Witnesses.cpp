#include "analyses/checks/Witnesses.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace memlint::rules {

std::string formatElement(ArrayRef<int64_t> element) {
  return llvm::formatv("[{0}]",
                       llvm::make_range(element.begin(), element.end()));
}

std::string nameMemory(const Analysis &analysis, unsigned memory) {
  return analysis.facts.getName(
      analysis.getAccesses().getModel().memories[memory].value);
}

std::string nameElement(const Analysis &analysis, unsigned memory,
                        ArrayRef<int64_t> element) {
  std::string name = nameMemory(analysis, memory);
  return element.empty() ? name
                         : "element " + formatElement(element) + " of " + name;
}

std::string formatWitness(const BufferFacts &facts,
                          const access::Witness &witness) {
  SmallVector<std::string> parts;
  for (auto [value, number] : witness)
    if (std::string name = facts.getName(value); name.starts_with("%"))
      parts.push_back(name + " is " +
                      (!value.getType().isInteger(1) ? std::to_string(number)
                       : number != 0                 ? "true"
                                                     : "false"));
  if (parts.empty())
    return "";
  std::string last = parts.pop_back_val();
  return "when " + (parts.empty() ? "" : llvm::join(parts, ", ") + " and ") +
         last + ", ";
}

std::string nameActor(Operation *op) {
  std::string callee = getCalleeName(op);
  return callee.empty() ? quote(op) : "@" + callee;
}

void noteDefinition(const BufferFacts &facts, Remark &remark, Value memref) {
  Operation *op = memref.getDefiningOp();
  std::string message =
      facts.getName(memref) + (hasRole(op, Role::Alloc, Role::Alloca)
                                   ? " is allocated here"
                                   : " is defined here");
  if (op)
    addNote(remark, op, std::move(message));
  else
    remark.notes.push_back({nullptr, std::move(message), memref});
}

} // namespace memlint::rules
