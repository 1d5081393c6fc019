#include "analyses/engine/Document.h"
#include "analyses/ide/GlobalNames.h"
#include "analyses/ide/Navigation.h"
#include "analyses/syntax/Bindings.h"
#include "analyses/syntax/Lexer.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"

using llvm::createStringError;
using llvm::Expected;
using llvm::StringRef;

namespace memlint::ide {

using Edits = std::vector<TextEdit>;

/// A letter, `_` or one of `first`, and then also digits and any of `later`.
static bool isIdentifier(StringRef name, StringRef first, StringRef later) {
  auto isAllowed = [](char c, StringRef others) {
    return llvm::isAlpha(c) || c == '_' || others.contains(c);
  };
  return !name.empty() && isAllowed(name[0], first) &&
         llvm::all_of(name, [&](char c) {
           return llvm::isDigit(c) || isAllowed(c, later);
         });
}

static bool isLocalName(StringRef name) {
  return isIdentifier(name, "$.-", "$.-") ||
         (!name.empty() && llvm::all_of(name, llvm::isDigit));
}

/// Whether the same mentions go together in both.
static bool haveSameMeaning(llvm::ArrayRef<Mention> before,
                            llvm::ArrayRef<Mention> after) {
  llvm::DenseMap<unsigned, unsigned> forward, backward;
  return llvm::equal(before, after, [&](Mention old, Mention now) {
    return forward.try_emplace(old.binding, now.binding).first->second ==
               now.binding &&
           backward.try_emplace(now.binding, old.binding).first->second ==
               old.binding;
  });
}

/// Whether MLIR has read all of the unit, so that its scopes are no guess.
static bool isFullyRead(const ParseResult &result) {
  return result.unit && llvm::none_of(result.findings, isSyntaxError) &&
         !result.unit->getRoot()
              ->walk([&](mlir::Operation *op) {
                return result.unit->isOpaque(op) ? mlir::WalkResult::interrupt()
                                                 : mlir::WalkResult::advance();
              })
              .wasInterrupted();
}

/// Whether the name is defined where it is already in scope. That may be an
/// error, or in unknown syntax both a use and a definition, as in `%a = %a`.
static bool isDefinedTwice(const Cursor &cursor) {
  syntax::Tree tree(cursor.text.text);
  auto isUnknown = [&](const syntax::Statement &statement) {
    return !isUpstreamDialect(
        getDialectName(tree.getName(statement).getName()));
  };
  syntax::Bindings bindings = resolveNames(tree, isUnknown);
  return llvm::any_of(bindings.shadows, [&](syntax::Bindings::Shadow shadow) {
    auto isShadow = [&](const auto &region) {
      return llvm::is_contained(region.second, shadow.name);
    };
    return shadow.name.slice(cursor.text.text) == cursor.getSpelling() &&
           (!shadow.mayBeIsolated ||
            llvm::any_of(bindings.arguments, isShadow));
  });
}

/// Whether a mention of the name has no definition.
static bool isUndefinedIn(StringRef text, llvm::ArrayRef<Mention> mentions,
                          StringRef name) {
  llvm::DenseMap<unsigned, bool> isDefined;
  for (const Mention &mention : mentions)
    if (mention.range.slice(text) == name)
      isDefined[mention.binding] |= mention.isDefinition;
  return llvm::is_contained(llvm::make_second_range(isDefined), false);
}

static bool closesTooOften(const SourceFile &file, const Section &section) {
  SharedText text = file.getText().share(section.range);
  Lexer lexer(text.text);
  int64_t depth = 0;
  for (Token token = lexer.next(); depth >= 0 && !token.is(TokenKind::End);
       token = lexer.next())
    depth += int(token.text == "{") - int(token.text == "}");
  return depth < 0;
}

/// A missing `{` or a stray `}` ends a function early. The rest of its body
/// then stands outside it, where no use can be tied to its definition.
static bool isUsedPastItsEnd(const SourceFile &file, const Cursor &cursor) {
  const Section &section = file.getSections()[cursor.unit->section];
  for (unsigned index = cursor.unit - file.getUnits().data();
       index < section.endUnit; ++index) {
    const Unit &unit = file.getUnits()[index];
    if (&unit != cursor.unit && unit.opName.ends_with("func"))
      break;
    SharedText text = file.getUnitText(unit);
    if (text.text.contains(cursor.getSpelling()) &&
        isUndefinedIn(text.text, findMentions(text.text, nullptr),
                      cursor.getSpelling()))
      return closesTooOften(file, section);
  }
  return false;
}

/// Whether the edits leave the unit as MLIR read it, errors included.
static bool readsTheSame(Document &document, const Cursor &cursor,
                         const ParseResult &before, const Edits &edits) {
  const SourceFile &file = document.getSource();
  SourceFile edited = file.withEdits(edits);
  // Ops of a module that share a name form one unit.
  if (edited.getUnits().size() != file.getUnits().size())
    return false;
  const Unit &unit = edited.getUnits()[cursor.unit - file.getUnits().data()];
  ParseResult after = document.getParser().parse(edited, unit);
  auto getPlace = [](const SourceFile &in, const Unit &of, const Finding &at) {
    return std::pair(at.code,
                     in.getText().getLine(of.range.begin + at.range.begin));
  };
  return llvm::equal(before.findings, after.findings,
                     [&](const Finding &old, const Finding &now) {
                       return getPlace(file, *cursor.unit, old) ==
                              getPlace(edited, unit, now);
                     }) &&
         haveSameMeaning(
             findMentions(cursor.text.text, before.unit.get()),
             findMentions(edited.getUnitText(unit).text, after.unit.get()));
}

static Expected<Edits> renameLocal(Document &document, const Cursor &cursor,
                                   unsigned binding, StringRef name) {
  StringRef old = cursor.getSpelling();
  std::string spelling = (old.take_front() + name).str();
  if (!isLocalName(name))
    return createStringError("'" + spelling + "' is not a valid name");
  Edits edits;
  bool isTaken = false;
  for (const Mention &mention : cursor.mentions) {
    if (mention.binding == binding)
      edits.push_back({cursor.toFile(mention.range), spelling});
    isTaken |= mention.range.slice(cursor.text.text) == spelling;
  }
  if (spelling == old)
    return edits;

  // Two loops may both have an `%i`, so only the parser can tell a real clash.
  ParseResult before =
      document.getParser().parse(document.getSource(), *cursor.unit);
  bool isCertain = isFullyRead(before);
  if (isUsedPastItsEnd(document.getSource(), cursor))
    return createStringError("'" + old +
                             "' is also used past the end of its function; "
                             "balance the braces first");
  if (!isCertain && !isTaken && isDefinedTwice(cursor))
    return createStringError("'" + old +
                             "' is defined again where it is in scope, so its "
                             "uses cannot be told apart");
  if ((isCertain || !isTaken) && readsTheSame(document, cursor, before, edits))
    return edits;
  if (isTaken || isCertain)
    return createStringError("'" + spelling + "' is already in use here");
  return createStringError("renaming '" + old + "' to '" + spelling +
                           "' would change how the text around it is read");
}

static Expected<Edits> renameGlobal(const SourceFile &file,
                                    const Cursor &cursor,
                                    const GlobalTarget &target,
                                    StringRef name) {
  char sigil = cursor.getSpelling().front();
  bool isSymbol = sigil != '#' && sigil != '!';
  std::string spelling = (llvm::Twine(isSymbol ? '@' : sigil) + name).str();
  bool isValid = isSymbol
                     ? !name.empty() && !name.contains("::") &&
                           name.find_first_of("\"\\\r\n") == StringRef::npos
                     : isIdentifier(name, "", "$");
  if (!isValid)
    return createStringError("'" + spelling + "' is not a valid name");
  std::optional<Definition> other =
      isSymbol ? file.lookupSymbol(target.unit->scope, name)
               : file.lookupAlias(target.unit->section, spelling);
  if (other && other->nameRange != target.nameRange)
    return createStringError("'" + spelling + "' is already defined");

  std::string quoted = ("\"" + name + "\"").str();
  if (isSymbol && !isIdentifier(name, "", "$."))
    spelling = "@" + quoted;
  Edits edits;
  for (TextRange range : findGlobalMentions(file, cursor, target)) {
    // The generic form defines a symbol with a plain string.
    bool isString = file.getText().copy({range.begin, range.begin + 1}) == "\"";
    edits.push_back({range, isString ? quoted : spelling});
  }
  return edits;
}

static Expected<Cursor> findRenamable(Document &document, Offset position) {
  std::optional<Cursor> cursor = findCursor(document, position);
  if (!cursor || cursor->op)
    return createStringError(
        "only a value, a block, a symbol or an alias can be renamed");
  if (cursor->findLocalDefinition())
    return std::move(*cursor);
  std::optional<GlobalTarget> target = findGlobalTarget(document, *cursor);
  if (!target)
    return createStringError("'" + cursor->getSpelling() +
                             "' is not defined in this file");
  if (target->isInner)
    return createStringError("only a symbol of a module can be renamed");
  return std::move(*cursor);
}

Expected<TextRange> prepareRename(Document &document, Offset position) {
  Expected<Cursor> cursor = findRenamable(document, position);
  if (!cursor)
    return cursor.takeError();
  StringRef spelling = cursor->getSpelling();
  Offset prefix = spelling.starts_with("@\"") ? 2 : 1;
  Offset suffix = spelling.size() > prefix && spelling.ends_with("\"") ? 1 : 0;
  return TextRange{cursor->range.begin + prefix, cursor->range.end - suffix};
}

Expected<Edits> rename(Document &document, Offset position, StringRef newName) {
  Expected<Cursor> cursor = findRenamable(document, position);
  if (!cursor)
    return cursor.takeError();
  StringRef sigil = cursor->getSpelling().take_front();
  newName = newName.trim();
  newName.consume_front(sigil == "\"" ? "@" : sigil);
  if (auto target = findGlobalTarget(document, *cursor))
    return renameGlobal(document.getSource(), *cursor, *target, newName);
  return renameLocal(document, *cursor,
                     cursor->local.value_or(Mention()).binding, newName);
}

} // namespace memlint::ide
