#include "analyses/engine/fixing/Programs.h"

using namespace llvm;

namespace memlint {

/// Whether each unit, or one that it names, allocates.
static BitVector findAllocators(const FileAnalysis &file) {
  BitVector allocates(file.source.getUnits().size());
  for (const CallGraph::Component &component :
       file.getGraph().getComponents()) {
    auto allocatesItself = [&](unsigned unit) {
      return file.getResult(unit).allocates ||
             any_of(file.getGraph().getTargets(unit),
                    [&](std::optional<unsigned> target) {
                      return target && allocates[*target];
                    });
    };
    if (any_of(component.units, allocatesItself))
      for (unsigned unit : component.units)
        allocates.set(unit);
  }
  return allocates;
}

static bool isFunction(const FileAnalysis &file, unsigned unit) {
  const std::optional<Footprint> &footprint = file.getResult(unit).footprint;
  return footprint && footprint->isFunction;
}

/// Whether every use of the function is a call that we can rewrite.
static bool maySignatureChange(const FileAnalysis &file, unsigned unit) {
  const Unit &function = file.getUnit(unit);
  return file.getRecord(unit).isPrivate && function.opName == "func.func" &&
         !file.source.getUnitText(function).text.contains("emit_c_interface") &&
         all_of(file.getMentions(unit), [&](const CallGraph::Mention &mention) {
           return mention.isCall && isFunction(file, mention.unit) &&
                  file.getUnit(mention.unit).scope == function.scope;
         });
}

static bool isConcurrent(const FileAnalysis &file,
                         const CallGraph::Mention &mention) {
  return any_of(file.getRecord(mention.unit).calls, [&](const CallEdge &call) {
    return call.isConcurrent && call.callee == mention.name;
  });
}

std::map<unsigned, Program> findPrograms(const FileAnalysis &file,
                                         StringRef named) {
  BitVector allocates = findAllocators(file);
  std::map<unsigned, Program> programs;
  DenseMap<unsigned, unsigned> entries;
  for (const CallGraph::Component &component :
       reverse(file.getGraph().getComponents())) {
    // A cycle goes to one program as a whole, which is then refused.
    SmallDenseSet<unsigned> cycle(from_range, component.units), callers;
    bool mayJoin = true;
    for (unsigned unit : component.units) {
      mayJoin &= allocates[unit] && file.getUnit(unit).symbol != named &&
                 isFunction(file, unit) && maySignatureChange(file, unit);
      if (mayJoin)
        for (const CallGraph::Mention &mention : file.getMentions(unit))
          if (!cycle.contains(mention.unit))
            callers.insert(entries.at(mention.unit));
    }
    for (unsigned unit : component.units) {
      if (!allocates[unit] || !isFunction(file, unit))
        continue;
      unsigned entry = mayJoin && callers.size() == 1 ? *callers.begin() : unit;
      entries[unit] = entry;
      Program &program = programs[entry];
      program.functions.push_back(unit);
      ArrayRef<CallGraph::Mention> mentions = file.getMentions(unit);
      std::string name = ("@" + file.getUnit(unit).symbol).str();
      if (unit == entry)
        program.isEntryNamed = !mentions.empty();
      if (component.isCycle && program.refusal.empty())
        program.refusal = name + " is recursive";
      for (const CallGraph::Mention &mention : mentions)
        if (unit != entry && program.refusal.empty() &&
            isConcurrent(file, mention))
          program.refusal =
              ("@" + file.getUnit(mention.unit).symbol + " calls " + name +
               " from a parallel region or a task")
                  .str();
    }
  }
  for (Program &program : make_second_range(programs))
    std::ranges::reverse(program.functions);
  return programs;
}

} // namespace memlint
