#include "analyses/parse/OpaqueOps.h"

#include "analyses/syntax/Lexer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/Twine.h"

namespace memlint {
namespace {

/// A new name is a prefix and the offset of the definition that it stands for.
constexpr llvm::StringLiteral renamedPrefix = "%memlint$";
constexpr llvm::StringLiteral probePrefix = "%memlint$$";

/// Replaces a range of the text with pieces that each have their own origin.
struct Splice {
  TextRange range;
  std::vector<std::pair<std::string, TextRange>> pieces;

  /// Punctuation stands for the start of what is replaced.
  void add(const llvm::Twine &text) { add(text, {range.begin, range.begin}); }
  void add(const llvm::Twine &text, TextRange origin) {
    pieces.emplace_back(text.str(), origin);
  }
};

class Rewriter {
public:
  Rewriter(llvm::StringRef text, const OpaqueText &found,
           const llvm::DenseMap<ValueId, std::string> *types)
      : text(text), found(found), types(types) {}

  MappedText run();

private:
  void rewrite(const OpaqueOp &op);
  void addHeader(const OpaqueOp &op, Splice &splice);
  void addEntry(const OpaqueOp::Region &region, Splice &splice);
  void addTrailer(const OpaqueOp &op, Splice &splice);
  void addList(llvm::ArrayRef<TextRange> ranges, Splice &splice);
  void rename(TextRange name, llvm::StringRef prefix, Offset definition);
  std::string getType(Offset definition, unsigned number) const;

  llvm::StringRef text;
  const OpaqueText &found;
  const llvm::DenseMap<ValueId, std::string> *types;
  std::vector<Splice> splices;
};

std::string Rewriter::getType(Offset definition, unsigned number) const {
  std::string type = types ? types->lookup({definition, number}) : "";
  return type.empty() ? "none" : type;
}

void Rewriter::rename(TextRange name, llvm::StringRef prefix,
                      Offset definition) {
  splices.emplace_back(Splice{name})
      .add(prefix + llvm::Twine(definition), name);
}

void Rewriter::addList(llvm::ArrayRef<TextRange> ranges, Splice &splice) {
  splice.add("[");
  llvm::interleave(
      ranges, [&](TextRange range) { splice.add(range.slice(text), range); },
      [&] { splice.add(", "); });
  splice.add("]");
}

void Rewriter::addHeader(const OpaqueOp &op, Splice &splice) {
  splice.add("\"" + op.fullName + "\"", op.name);
  // A comment gives each operand a place that the parser's state can point to.
  splice.add(" //");
  for (unsigned index : op.operands) {
    TextRange range = found.mentions[index].range;
    splice.add(" ");
    splice.add(range.slice(text), range);
  }
  splice.add("\n()");
  if (!op.successors.empty())
    addList(op.successors, splice);
}

void Rewriter::addEntry(const OpaqueOp::Region &region, Splice &splice) {
  TextRange brace{region.range.begin, region.range.begin + 1};
  splice.add("{", brace);
  if (region.arguments.empty())
    return;
  splice.add("^memlint.entry(", brace);
  llvm::interleave(
      region.arguments,
      [&](const OpaqueOp::Value &argument) {
        Offset offset = argument.name.begin;
        if (found.shadows.contains(offset))
          splice.add(renamedPrefix + llvm::Twine(offset), argument.name);
        else
          splice.add(argument.name.slice(text), argument.name);
        splice.add(": " + getType(offset, 0));
      },
      [&] { splice.add(", "); });
  splice.add("): ");
}

void Rewriter::addTrailer(const OpaqueOp &op, Splice &splice) {
  splice.add(" {");
  if (op.definedSymbol) {
    llvm::StringRef name = op.definedSymbol->slice(text).drop_front();
    splice.add("sym_name = \"" + name.trim('"') + "\"", *op.definedSymbol);
  }
  if (!op.usedSymbols.empty()) {
    splice.add(op.definedSymbol ? ", symbols = " : "symbols = ");
    addList(op.usedSymbols, splice);
  }
  std::vector<std::string> resultTypes;
  for (const OpaqueOp::Value &value : op.results)
    for (unsigned number = 0; number < value.count; ++number)
      resultTypes.push_back(getType(value.name.begin, number));
  splice.add("} : () -> (" + llvm::join(resultTypes, ", ") + ") ",
             {op.end, op.end});
}

/// All of the op's text but its regions' bodies is replaced.
void Rewriter::rewrite(const OpaqueOp &op) {
  Splice splice{op.name};
  addHeader(op, splice);
  for (const OpaqueOp::Region &region : op.regions) {
    splice.add(&region == &op.regions.front() ? " (" : ", ");
    addEntry(region, splice);
    splice.range.end = region.range.begin + 1;
    splices.push_back(
        std::exchange(splice, Splice{{region.range.end, region.range.end}}));
  }
  if (!op.regions.empty())
    splice.add(")");
  addTrailer(op, splice);
  splice.range.end = std::max(splice.range.begin, op.end);
  splices.push_back(std::move(splice));
}

MappedText Rewriter::run() {
  for (const OpaqueOp &op : found.ops)
    rewrite(op);
  for (auto [offset, name] : found.shadows)
    rename(name, renamedPrefix, offset);
  for (unsigned index : found.typedMentions) {
    const ValueMention &mention = found.mentions[index];
    if (!mention.definition)
      continue;
    if (!types && found.opaqueDefinitions.contains(*mention.definition))
      rename(mention.range, probePrefix, *mention.definition);
    else if (found.shadows.contains(*mention.definition))
      rename(mention.range, renamedPrefix, *mention.definition);
  }
  llvm::stable_sort(splices, [](const Splice &lhs, const Splice &rhs) {
    return lhs.range < rhs.range;
  });

  MappedText result;
  Offset copied = 0;
  auto copyUpTo = [&](Offset end) {
    result.append(text.slice(copied, end), {copied, end});
  };
  for (const Splice &splice : splices) {
    // A region's argument is renamed as part of its op's splice.
    if (splice.range.begin < copied)
      continue;
    copyUpTo(splice.range.begin);
    for (const auto &[piece, origin] : splice.pieces)
      result.append(piece, origin);
    copied = splice.range.end;
  }
  copyUpTo(text.size());
  return result;
}

} // namespace

MappedText rewriteOpaqueOps(llvm::StringRef text, const OpaqueText &found,
                            const llvm::DenseMap<ValueId, std::string> *types) {
  return Rewriter(text, found, types).run();
}

std::string restoreValueNames(llvm::StringRef message, llvm::StringRef text) {
  auto [before, after] = message.split(renamedPrefix);
  after = after.ltrim('$');
  Offset definition = 0;
  if (after.consumeInteger(10, definition) || definition >= text.size())
    return message.str();
  return (before + Lexer(text, definition).next().text + after).str();
}

} // namespace memlint
