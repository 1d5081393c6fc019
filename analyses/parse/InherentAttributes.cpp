#include "analyses/parse/InherentAttributes.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/SourceMgr.h"

#include <bit>
#include <map>

using llvm::StringRef;
using memlint::syntax::OpText;
using mlir::RegisteredOperationName;

namespace memlint {

using enum TokenKind;

/// Past this many, an op's clauses are not tried in every combination.
constexpr size_t maxCombinedClauses = 4;
constexpr size_t maxClauses = 16;

/// Attributes that MLIR 22 lacks, and that say nothing about a lifetime.
static bool isNewerAttribute(RegisteredOperationName name, StringRef key) {
  return name.getStringRef() == "memref.load" && key == "invariant";
}

static bool isKey(RegisteredOperationName name, const Token &token) {
  return token.is(Word) &&
         (llvm::is_contained(name.getAttributeNames(), token.text) ||
          isNewerAttribute(name, token.text));
}

/// The value of `key = value` has no blank outside its brackets.
static size_t skipValue(const OpText &op, size_t begin) {
  size_t end = op.skip(begin);
  while (op[end].begin == op[end - 1].end() && !op[end].is(End, Comma, Colon))
    end = op.skip(end);
  bool hasType = op[begin].text.starts_with("dense") && op[end].is(Colon);
  return hasType ? op.skipAngles(end + 1) : end;
}

/// The syntax outside a dictionary leaves out what the attribute's kind
/// implies.
static std::vector<std::string> listSpellings(StringRef dialect, StringRef key,
                                              StringRef value) {
  std::vector<std::string> spellings{value.str()};
  if (value.starts_with("[")) {
    StringRef elements = value.drop_front().drop_back().trim();
    for (StringRef type : {"i64", "i32", "i1"})
      spellings.push_back(
          ("array<" + type + (elements.empty() ? "" : ": ") + elements + ">")
              .str());
  } else if (llvm::isDigit(value.ltrim('-').empty() ? ' '
                                                    : value.ltrim('-')[0])) {
    for (StringRef type : {"i32", "index", "i16", "i8", "i1", "ui32", "ui64",
                           "si32", "si64", "f32"})
      spellings.push_back((value + " : " + type).str());
  } else if (llvm::isAlpha(value.front()) || value.starts_with("<")) {
    StringRef inner =
        value.starts_with("<") ? value.drop_front().drop_back() : value;
    // Other dialects borrow the flags of `arith`.
    for (StringRef owner : {dialect, StringRef("arith")})
      spellings.push_back(("#" + owner + "." + key + "<" + inner + ">").str());
    spellings.push_back(("#" + dialect + "<" + key + " " + inner + ">").str());
    spellings.push_back(("\"" + inner + "\"").str());
  }
  return spellings;
}

/// An empty value is that of a unit attribute.
std::optional<std::string>
InherentAttributes::makeEntry(RegisteredOperationName name, StringRef key,
                              StringRef value) {
  if (value.empty())
    value = "unit";
  // These name their own kind, and may need aliases or be large.
  if (value.starts_with("dense") ||
      value.find_first_of("#!") != StringRef::npos)
    return (key + " = " + value).str();
  auto [known, isNew] = entries.try_emplace(
      (name.getStringRef() + " " + key + " " + value).str());
  if (!isNew)
    return known->second;

  DiagnosticCapture ignoreErrors([](mlir::Diagnostic &) {});
  auto emitError = [&] {
    return mlir::emitError(mlir::UnknownLoc::get(&context));
  };
  for (const std::string &spelling :
       listSpellings(name.getDialectNamespace(), key, value)) {
    mlir::Attribute attribute = mlir::parseAttribute(spelling, &context);
    if (!attribute)
      continue;
    mlir::NamedAttrList list;
    list.set(key, attribute);
    if (succeeded(name.verifyInherentAttrs(list, emitError)))
      return known->second = (key + " = " + spelling).str();
  }
  return std::nullopt;
}

std::optional<InherentAttributes::Clause>
InherentAttributes::readClause(const OpText &op, size_t index,
                               RegisteredOperationName name) {
  llvm::SmallVector<std::string> parts;
  auto add = [&](size_t key, size_t begin, size_t end) {
    StringRef value = op.getText(begin, end);
    std::optional<std::string> entry =
        isKey(name, op[key]) && !value.contains('%')
            ? makeEntry(name, op[key].text, value)
            : std::nullopt;
    if (entry)
      parts.push_back(std::move(*entry));
    return entry.has_value();
  };

  size_t end = index + 1;
  if (op[index].text == "<" && op[index - 1].end() != op[index].begin) {
    // The lexer takes the start of `< {` for a comparison.
    size_t braces = op[index + 1].is(LeftBrace);
    end = braces ? op.skip(index + 1) + 1 : op.skip(index);
    if (!op[end - 1].is(Greater))
      return std::nullopt;
    size_t close = end - 1 - braces;
    for (size_t key = index + 1 + braces, next = 0; key < close;
         key = next + 1) {
      next = std::min(op.find(",", key), close);
      bool hasValue = op[key + 1].is(Equal) && key + 2 < next;
      if ((!hasValue && key + 1 != next) || !add(key, key + 2, next))
        return std::nullopt;
    }
  } else if (!isKey(name, op[index])) {
    return std::nullopt;
  } else if (op[end].is(Equal)) {
    end = skipValue(op, index + 2);
    if (index + 2 < end)
      add(index, index + 2, end);
  } else if (op[end].is(LeftParen) ||
             (op[end].is(Less) && op[end].begin == op[index].end())) {
    end = op.skip(end);
    add(index, index + 2, end - 1);
  } else {
    add(index, end, end);
  }
  if (parts.empty())
    return std::nullopt;
  return Clause{index - op[index - 1].is(Comma), end, llvm::join(parts, ", ")};
}

/// No edits if the plan has no meaning for this op.
std::vector<TextEdit>
InherentAttributes::carryOut(const OpText &op, llvm::ArrayRef<Clause> clauses,
                             Plan plan) {
  if (plan.moved == 0)
    return {};
  std::vector<TextEdit> edits;
  llvm::SmallVector<StringRef> moved;
  for (auto [index, clause] : llvm::enumerate(clauses))
    if (plan.moved >> index & 1) {
      moved.push_back(clause.entries);
      edits.push_back({op.getRange(clause.begin, clause.end), " "});
    }

  size_t first = clauses[std::countr_zero(plan.moved)].begin;
  size_t last = clauses[std::bit_width(plan.moved) - 1].end;
  size_t colon = op.find(":"), brace = op.find("{");
  auto holdsBrace = [&](const Clause &clause) {
    return clause.begin <= brace && brace < clause.end;
  };
  while (op.opensBody(brace) || llvm::any_of(clauses, holdsBrace))
    brace = op.find("{", op.skip(brace));
  if ((plan.spot == Spot::Existing) != (brace < op.size()))
    return {};
  size_t at = 0;
  switch (plan.spot) {
  case Spot::Existing:
    at = brace + 1;
    break;
  case Spot::InPlace:
    at = last;
    break;
  case Spot::BeforeTypes:
    at = colon;
    break;
  case Spot::AfterName:
    at = 1;
    break;
  case Spot::End:
    at = op.size();
    break;
  }
  // No release moves an attribute from one side of the types to the other.
  if ((first < colon) != (at <= colon) || (first < colon) != (last <= colon))
    return {};

  std::string text = llvm::join(moved, ", ");
  if (plan.spot != Spot::Existing)
    text = (plan.hasKeyword ? " attributes {" : " {") + text + "}";
  else if (!op[at].is(RightBrace))
    text += ", ";
  edits.push_back({{op[at - 1].end(), op[at - 1].end()}, std::move(text)});
  return edits;
}

std::optional<InherentAttributes::Plan>
InherentAttributes::findPlan(const OpText &op,
                             llvm::ArrayRef<Clause> clauses) const {
  if (!probe.findError(op.statement))
    return Plan();
  unsigned all = (1U << clauses.size()) - 1;
  for (unsigned moved = all; moved != 0;
       moved = clauses.size() <= maxCombinedClauses ? moved - 1
                                                    : (moved << 1) & all)
    for (bool hasKeyword : {false, true})
      for (Spot spot : {Spot::Existing, Spot::InPlace, Spot::BeforeTypes,
                        Spot::AfterName, Spot::End}) {
        Plan plan{moved, spot, hasKeyword};
        std::vector<TextEdit> edits = carryOut(op, clauses, plan);
        if (!edits.empty() && !probe.findError(op.statement, edits))
          return plan;
      }
  return std::nullopt;
}

/// MLIR 22's parser works these out if the dictionary lacks them.
static bool isFilledIn(RegisteredOperationName name, StringRef key) {
  return llvm::is_contained({"in_bounds", "permutation_map", "indexing_maps"},
                            key) ||
         (key == "kind" &&
          llvm::is_contained({"vector.contract", "vector.outerproduct"},
                             name.getStringRef()));
}

/// The op without its regions' ops and the tokens in `gaps`, after the aliases
/// that it needs.
static std::string isolate(const syntax::Tree &tree, const OpText &op,
                           llvm::ArrayRef<std::pair<size_t, size_t>> gaps) {
  std::map<Offset, StringRef> aliases;
  auto addAliases = [&](auto &self, const OpText &user) -> void {
    for (size_t index : llvm::seq<size_t>(1, user.size()))
      if (const syntax::Statement *alias = tree.findAlias(user[index].text);
          alias &&
          aliases
              .emplace(alias->range.begin, alias->range.slice(tree.getText()))
              .second)
        self(self, OpText(tree, *alias));
  };
  addAliases(addAliases, op);
  std::string text;
  for (StringRef alias : llvm::make_second_range(aliases))
    text += alias.str() + "\n";
  for (size_t index : llvm::seq(op.size()))
    if (llvm::none_of(gaps, [&](auto gap) {
          return gap.first <= index && index < gap.second;
        }))
      text +=
          (index != 0 && op[index - 1].end() == op[index].begin ? "" : " ") +
          op[index].text.str();
  return text;
}

/// The attributes that the op's text gives a value other than the default. The
/// op can be seen only while the parser complains of its undefined operands.
static llvm::StringSet<> findGivenKeys(const std::string &text,
                                       RegisteredOperationName name) {
  mlir::MLIRContext *context = name.getContext();
  mlir::OwningOpRef<mlir::Operation *> blank = mlir::Operation::create(
      mlir::OperationState(mlir::UnknownLoc::get(context), name));
  llvm::StringSet<> keys;
  mlir::AsmParserState state;
  DiagnosticCapture inspect([&](mlir::Diagnostic &) {
    if (state.getOpDefs().empty())
      return;
    mlir::Operation *op = state.getOpDefs().begin()->op;
    for (mlir::StringAttr key : name.getAttributeNames())
      if (op->getName() == name &&
          op->getAttr(key) != blank.get()->getAttr(key) &&
          !isFilledIn(name, key))
        keys.insert(key);
  });
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBufferCopy(
          text + "\n\"builtin.unrealized_conversion_cast\"(%.undefined) : "
                 "(i1) -> ()"),
      {});
  mlir::Block block;
  std::ignore = mlir::parseAsmSourceFile(
      sources, &block, mlir::ParserConfig(context, /*verifyAfterParse=*/false),
      &state);
  return keys;
}

std::vector<TextEdit>
InherentAttributes::respell(const syntax::Statement &statement,
                            RegisteredOperationName name) {
  if (name.getAttributeNames().empty())
    return {};
  OpText op(probe.tree, statement);
  llvm::SmallVector<Clause> clauses;
  std::string form = name.getStringRef().str();
  for (size_t index = 1; index < op.size();) {
    std::optional<Clause> clause = readClause(op, index, name);
    if (clause || op[index].is(LeftBrace, Colon) ||
        (op[index].is(Word) && !StringRef(form).contains(':')))
      form += op[index].text;
    if (clause && op[index + 1].is(Equal, LeftParen, Less))
      form += op[index + 1].text;
    index = clause ? clause->end : op.skip(index);
    if (clause)
      clauses.push_back(std::move(*clause));
  }
  if (clauses.empty() || clauses.size() > maxClauses)
    return {};

  auto known = plans.find(form);
  if (known == plans.end()) {
    // A failure may be this op's own, so the next of its form is tried afresh.
    std::optional<Plan> plan = findPlan(op, clauses);
    if (!plan)
      return {};
    // In a dictionary, a key would override what the op's own syntax says.
    llvm::SmallVector<std::pair<size_t, size_t>> gaps;
    std::string moved;
    for (auto [index, clause] : llvm::enumerate(clauses))
      if (plan->moved >> index & 1) {
        gaps.emplace_back(clause.begin, clause.end);
        moved += ", " + clause.entries;
      }
    if (!gaps.empty())
      for (const auto &given :
           findGivenKeys(isolate(probe.tree, op, gaps), name))
        if (StringRef(moved).contains((", " + given.getKey() + " = ").str()))
          return {};
    known = plans.try_emplace(form, *plan).first;
  }
  return carryOut(op, clauses, known->second);
}

} // namespace memlint
