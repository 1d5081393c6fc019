#include "analyses/fixes/frees/EdgeCode.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace memlint {

static Block *getTarget(BlockEdge edge) {
  return edge.first->getSuccessor(edge.second);
}

static bool mustSplit(BlockEdge edge) {
  return !getTarget(edge)->getSinglePredecessor();
}

unsigned EdgeCode::addPiece(Lines lines) {
  pieces.push_back(std::move(lines));
  return pieces.size() - 1;
}

Lines EdgeCode::getLines(BlockEdge edge) const {
  Lines lines;
  for (unsigned piece : edges.find(edge)->second)
    llvm::append_range(lines, pieces[piece]);
  return lines;
}

std::vector<BlockEdge> EdgeCode::getSplitEdges() const {
  auto split =
      llvm::make_filter_range(llvm::make_first_range(edges), mustSplit);
  return {split.begin(), split.end()};
}

namespace {
/// A piece on the way to the target. Edges whose first pieces are the same
/// share those links.
struct Link {
  unsigned piece = 0;
  /// An earlier link. The first one is the target.
  unsigned next = 0;
  /// How many links lead here.
  unsigned entries = 0;
  /// Empty if it runs on from the only link before it.
  std::string label;
};
} // namespace

/// The parameters of a block like `target`, and the operands that pass them on.
static std::pair<std::string, std::string> forwardArguments(Editor &editor,
                                                            Block *target) {
  if (target->args_empty())
    return {};
  SmallVector<std::string> parameters, names, types;
  for (Value argument : target->getArguments()) {
    names.push_back(editor.reserveName("%passed", argument));
    types.push_back(editor.getType(argument));
    parameters.push_back(names.back() + ": " + types.back());
  }
  return {"(" + llvm::join(parameters, ", ") + ")",
          "(" + llvm::join(names, ", ") + " : " + llvm::join(types, ", ") +
              ")"};
}

void EdgeCode::writeChains(Editor &editor, Block *target,
                           ArrayRef<BlockEdge> incoming) const {
  std::vector<Link> links(1);
  DenseMap<std::pair<unsigned, unsigned>, unsigned> linksByNextAndPiece;
  auto giveLabel = [&](Link &link) {
    if (link.label.empty())
      link.label = editor.reserveName("^free");
  };
  for (BlockEdge edge : incoming) {
    unsigned first = 0;
    for (unsigned piece : edges.find(edge)->second) {
      auto [entry, isNew] =
          linksByNextAndPiece.try_emplace({first, piece}, links.size());
      if (isNew) {
        if (++links[first].entries > 1 && first != 0)
          giveLabel(links[first]);
        links.push_back({piece, first});
      }
      first = entry->second;
    }
    giveLabel(links[first]);
    links[0].label =
        editor.redirectEdge(edge.first, edge.second, links[first].label);
  }

  Operation *last = llvm::max_element(incoming, [&](auto lhs, auto rhs) {
                      return editor.analysis.getRange(lhs.first) <
                             editor.analysis.getRange(rhs.first);
                    })->first;
  for (const Link &head : llvm::reverse(llvm::drop_begin(links))) {
    if (head.label.empty())
      continue;
    Lines body = pieces[head.piece];
    const Link *link = &links[head.next];
    for (; link != links.data() && link->label.empty();
         link = &links[link->next])
      llvm::append_range(body, pieces[link->piece]);
    auto [parameters, operands] = forwardArguments(editor, target);
    body.push_back("cf.br " + link->label + operands);
    editor.insertBlock(last, head.label + parameters, body);
  }
}

void EdgeCode::write(Editor &editor) const {
  llvm::MapVector<Block *, SmallVector<BlockEdge>> shared;
  for (BlockEdge edge : getSplitEdges())
    shared[getTarget(edge)].push_back(edge);
  // A buffer that went through a shared block would have another owner.
  shared.remove_if([](const auto &entry) {
    return entry.second.size() <= maxSeparateFrees ||
           !llvm::all_of(entry.first->getArgumentTypes(), [](Type type) {
             return type.isIntOrIndexOrFloat() || isa<VectorType>(type);
           });
  });
  for (BlockEdge edge : llvm::make_first_range(edges)) {
    if (!mustSplit(edge))
      editor.insertBefore(&getTarget(edge)->front(), getLines(edge));
    else if (!shared.contains(getTarget(edge)))
      editor.splitEdge(edge.first, edge.second, getLines(edge));
  }
  for (const auto &[target, incoming] : shared)
    writeChains(editor, target, incoming);
}

} // namespace memlint
