#include "analyses/rules/Checks.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace memlint::rules {

static constexpr size_t maxAliasNotes = 4;

static void addOrigin(const BufferFacts &facts, Finding &finding,
                      Operation *op) {
  if (std::optional<Origin> origin = facts.unit.getOrigin(op))
    finding.notes.push_back(
        {facts.getRange(op),
         llvm::formatv("{0} comes from {1}:{2}:{3}", quote(op), origin->file,
                       origin->line, origin->column),
         origin});
}

void addNote(const BufferFacts &facts, Finding &finding, Operation *op,
             std::string message) {
  finding.notes.push_back({facts.getRange(op), std::move(message)});
  if (finding.notes.back().range != finding.range)
    addOrigin(facts, finding, op);
}

std::string getBufferName(const BufferFacts &facts, const Fault &fault) {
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

static void addAliases(const BufferFacts &facts, Finding &finding,
                       const Buffer &buffer, Value value) {
  SmallVector<Value> chain = facts.aliases.getChain(buffer, value);
  for (Value alias : ArrayRef(chain).take_back(maxAliasNotes)) {
    StringRef relation = !isBufferType(alias.getType()) ? " points into "
                         : facts.model.stripViews(alias) == buffer.value
                             ? " is a view of "
                             : " can be ";
    finding.notes.push_back(
        {facts.getRange(alias),
         (facts.getName(alias) + relation + facts.getName(buffer.value))
             .str()});
  }
}

static void addPresumption(const BufferFacts &facts, Finding &finding,
                           const Buffer &buffer) {
  std::string presumed = facts.getPresumed(buffer);
  if (presumed.empty())
    return;
  finding.notes.push_back(
      {facts.getRange(buffer.reach.presumption.op),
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

Finding explainFault(const BufferFacts &facts, const Fault &fault, Code code,
                     std::string message) {
  Finding finding{code, facts.getRange(fault.op), std::move(message)};
  finding.latent = fault.latent;
  std::string name = getBufferName(facts, fault);
  if (const Buffer *buffer = fault.buffer; buffer && buffer->op != fault.op) {
    finding.notes.push_back({facts.getRange(buffer->value),
                             name + describeDefinition(*buffer).str()});
    if (isa<OpResult>(buffer->value))
      addOrigin(facts, finding, buffer->op);
    addAliases(facts, finding, *buffer, fault.value);
  }

  for (const Circumstance &circumstance : fault.circumstances) {
    auto saysMore = [&](const Circumstance &other) {
      return other.op == circumstance.op && other.holds == circumstance.holds &&
             (other.holds ? other.iterations > circumstance.iterations
                          : other.iterations < circumstance.iterations);
    };
    Note note{facts.getRange(circumstance.op), describe(facts, circumstance)};
    if (llvm::none_of(fault.circumstances, saysMore) &&
        !llvm::is_contained(finding.notes, note))
      finding.notes.push_back(std::move(note));
  }
  if (fault.loop)
    finding.notes.push_back(
        {facts.getRange(fault.loop),
         llvm::formatv("in iteration {0} of this loop", fault.iteration + 1)});
  if (fault.freedBy)
    addNote(facts, finding, fault.freedBy,
            name + (fault.isRace ? " is freed here, before the task is awaited"
                    : fault.freedBy == fault.op && fault.loop
                        ? " was freed here in an earlier iteration"
                    : isa<CallOpInterface>(fault.freedBy)
                        ? " was freed by this call"
                        : " was freed here"));
  if (fault.kind == FaultKind::Leak)
    addPresumption(facts, finding, *fault.buffer);
  addOrigin(facts, finding, fault.op);
  return finding;
}

} // namespace memlint::rules
