#include "analyses/checks/BrokenBounds.h"

#include "analyses/model/Sizes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace memlint::rules {

using access::Bound;

std::string BoundWording::getMessage(StringRef actor, StringRef buffer) const {
  return (actor + complaint + (code == Code::OutOfBounds ? buffer : "")).str();
}

static std::string describeReach(const access::BrokenBound &fault) {
  const Bound &bound = *fault.bound;
  if (bound.kind == Bound::Misalignment)
    return "the address is " + formatBytes(fault.index) +
           " past an aligned one";
  if (bound.kind == Bound::Byte || bound.kind == Bound::FlatElement)
    return llvm::formatv("it reaches {0} {1}, and there are {2}",
                         bound.kind == Bound::Byte ? "byte" : "element",
                         fault.index, fault.size);
  return llvm::formatv(
      "it reaches index {0} of dimension {1}, whose size is {2}", fault.index,
      bound.dimension, fault.size);
}

BoundWording describeBound(const BufferFacts &facts,
                           const access::BrokenBound &fault) {
  std::string evidence =
      formatWitness(facts, fault.witness) + describeReach(fault);
  if (fault.bound->kind == Bound::Misalignment)
    return {Code::MisalignedAccess,
            llvm::formatv(" states an alignment of {0} bytes, which its "
                          "address does not have",
                          fault.bound->alignment),
            evidence};
  return {Code::OutOfBounds,
          fault.index < 0 ? " reaches before the start of "
                          : " reaches past the end of ",
          evidence};
}

void addBrokenBounds(const Analysis &analysis, Code code,
                     std::vector<Remark> &remarks) {
  const BufferFacts &facts = analysis.facts;
  llvm::DenseSet<Operation *> reported;
  for (const access::BrokenBound &fault :
       analysis.getAccesses().getBrokenBounds()) {
    const Bound &bound = *fault.bound;
    BoundWording wording = describeBound(facts, fault);
    if (wording.code != code || !reported.insert(bound.op).second)
      continue;
    Remark remark{code, bound.op,
                  wording.getMessage(nameActor(bound.op),
                                     bound.view
                                         ? facts.getName(bound.view)
                                         : "a buffer with these arguments")};
    addNote(remark, bound.op, std::move(wording.evidence));
    if (bound.view)
      noteDefinition(facts, remark, bound.view);
    remarks.push_back(std::move(remark));
  }
}

} // namespace memlint::rules
