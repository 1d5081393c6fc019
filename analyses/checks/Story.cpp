#include "analyses/checks/Checks.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace memlint::rules {

static constexpr size_t maxAliasNotes = 4;

static void addOrigin(Remark &remark, Operation *op) {
  remark.notes.push_back({.op = op, .isOrigin = true});
}

void addNote(Remark &remark, Operation *op, std::string message) {
  remark.notes.push_back({op, std::move(message)});
  if (op != remark.op)
    addOrigin(remark, op);
}

std::string getBufferName(const BufferFacts &facts, const Fault &fault) {
  if (fault.event == Event::Drop && !fault.buffer)
    return "the buffer that this call stores in " +
           (fault.value ? facts.getName(fault.value) : "a global");
  return facts.getName(fault.buffer ? fault.buffer->value : fault.value);
}

static StringRef describeDefinition(const Buffer &buffer) {
  if (isa<CallOpInterface>(buffer.op))
    return " is returned by this call";
  switch (buffer.storage) {
  case Storage::Heap:
    return " is allocated here";
  case Storage::Stack:
    return " is allocated on the stack here";
  case Storage::Global:
    return " is a global";
  case Storage::Argument:
    return " is an argument";
  case Storage::Lent:
  case Storage::Foreign:
    return " is defined here";
  }
  llvm_unreachable("unknown storage");
}

static void addAliases(const BufferFacts &facts, Remark &remark,
                       const Buffer &buffer, Value value) {
  SmallVector<Value> chain = facts.aliases.getChain(buffer, value);
  for (Value alias : ArrayRef(chain).take_back(maxAliasNotes)) {
    StringRef relation = !isBufferType(alias.getType()) ? " points into "
                         : facts.model.stripViews(alias) == buffer.value
                             ? " is a view of "
                             : " can be ";
    remark.notes.push_back(
        {nullptr,
         (facts.getName(alias) + relation + facts.getName(buffer.value)).str(),
         alias});
  }
}

static void addPresumption(const BufferFacts &facts, Remark &remark,
                           const Buffer &buffer) {
  std::string presumed = facts.getPresumed(buffer);
  if (presumed.empty())
    return;
  remark.notes.push_back(
      {buffer.reach.presumption.op,
       presumed +
           (presumed.starts_with("@")
                ? " is assumed to follow MLIR's calling convention: it borrows "
                  "its arguments and returns new buffers"
                : " is assumed to do only what its memory effects say") +
           "; if not, " + adviseDeclaring(presumed)});
}

static std::string describe(const BufferFacts &facts,
                            const Circumstance &circumstance) {
  bool holds = circumstance.holds;
  if (circumstance.iterations == 0U)
    return holds ? "when this loop runs" : "when this loop does not run";
  if (std::optional<unsigned> count = circumstance.iterations)
    return llvm::formatv("when this loop runs {0} {1}",
                         holds ? "more than" : "no more than",
                         *count == 1   ? "once"
                         : *count == 2 ? "twice"
                                       : std::to_string(*count) + " times");
  std::string subject = circumstance.condition
                            ? facts.getName(circumstance.condition)
                            : "this condition";
  if (circumstance.label)
    return llvm::formatv("when {0} is {1}{2}", subject, holds ? "" : "not ",
                         *circumstance.label);
  return "when " + subject + (holds ? " is true" : " is false");
}

Remark explainFault(const BufferFacts &facts, const Fault &fault,
                    std::string message) {
  Remark remark{fault.code, fault.op, std::move(message)};
  remark.latent = fault.latent;
  std::string name = getBufferName(facts, fault);
  if (const Buffer *buffer = fault.buffer; buffer && buffer->op != fault.op) {
    remark.notes.push_back(
        {nullptr, name + describeDefinition(*buffer).str(), buffer->value});
    if (isa<OpResult>(buffer->value))
      addOrigin(remark, buffer->op);
    addAliases(facts, remark, *buffer, fault.value);
  }

  for (const Circumstance &circumstance : fault.circumstances) {
    auto saysMore = [&](const Circumstance &other) {
      return other.op == circumstance.op && other.holds == circumstance.holds &&
             (other.holds ? other.iterations > circumstance.iterations
                          : other.iterations < circumstance.iterations);
    };
    Remark::Note note{circumstance.op, describe(facts, circumstance)};
    if (llvm::none_of(fault.circumstances, saysMore) &&
        !llvm::is_contained(remark.notes, note))
      remark.notes.push_back(std::move(note));
  }
  if (fault.loop)
    remark.notes.push_back(
        {fault.loop,
         llvm::formatv("in iteration {0} of this loop", fault.iteration + 1)});
  if (fault.freedBy)
    addNote(remark, fault.freedBy,
            name + (fault.isRace ? " is freed here, before the task is awaited"
                    : fault.freedBy == fault.op && fault.loop
                        ? " was freed here in an earlier iteration"
                    : isa<CallOpInterface>(fault.freedBy)
                        ? " was freed by this call"
                        : " was freed here"));
  if (fault.event == Event::Drop && fault.buffer)
    addPresumption(facts, remark, *fault.buffer);
  addOrigin(remark, fault.op);
  return remark;
}

} // namespace memlint::rules
