#include "analyses/engine/Document.h"
#include "analyses/ide/GlobalNames.h"
#include "analyses/ide/Navigation.h"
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

/// Two loops may both have an `%i`, so only the parser can tell a real clash.
static bool clashes(Document &document, const Cursor &cursor, StringRef name,
                    const Edits &edits) {
  if (name == cursor.getSpelling() ||
      llvm::none_of(cursor.mentions, [&](const Mention &mention) {
        return mention.range.slice(cursor.text.text) == name;
      }))
    return false;
  if (!cursor.parsed)
    return true;
  SourceFile edited = document.getSource().withEdits(edits);
  const Unit *unit = edited.findUnit(edits.front().range.begin);
  if (!unit)
    return true;
  // The parser reads on after an op that redefines a name.
  ParseResult before =
      document.getParser().parse(document.getSource(), *cursor.unit);
  ParseResult after = document.getParser().parse(edited, *unit);
  return !after.unit || after.findings.size() != before.findings.size() ||
         !haveSameMeaning(cursor.mentions, findMentions(after.unit->getText(),
                                                        after.unit.get()));
}

static Expected<Edits> renameLocal(Document &document, const Cursor &cursor,
                                   unsigned binding, StringRef name) {
  std::string spelling = (cursor.getSpelling().take_front() + name).str();
  if (!isLocalName(name))
    return createStringError("'" + spelling + "' is not a valid name");
  Edits edits;
  for (const Mention &mention : cursor.mentions)
    if (mention.binding == binding)
      edits.push_back({cursor.toFile(mention.range), spelling});
  if (clashes(document, cursor, spelling, edits))
    return createStringError("'" + spelling + "' is already in use here");
  return edits;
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
  if (cursor->local)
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
