#include "analyses/parse/Recovery.h"

#include "analyses/parse/MlirMessages.h"
#include "analyses/parse/StatementProbe.h"

using llvm::StringRef;
using memlint::syntax::Statement;

namespace memlint {

/// After this many errors about one value's type, its other users are spared.
constexpr unsigned maxTypeErrorsOfValue = 3;

/// Projects add ops to the transform dialect, under prefixes of their own.
static bool isTransformExtension(StringRef name, mlir::MLIRContext &context) {
  StringRef prefix = name.take_front(name.rfind('.') + 1);
  return prefix.starts_with("transform.") &&
         llvm::none_of(context.getRegisteredOperations(),
                       [&](mlir::RegisteredOperationName known) {
                         return known.getStringRef().starts_with(prefix);
                       });
}

/// Whether the name at the offset is a result, or is followed by `=` or `:`.
static bool isPlainlyDefined(const syntax::Tree &tree, Offset name) {
  const Statement *statement = tree.findPlace(name).statement;
  Lexer lexer(tree.getText(), name);
  lexer.next();
  return (statement && name < statement->name.begin) ||
         lexer.next().is(TokenKind::Equal, TokenKind::Colon);
}

const syntax::Tree &Recovery::getTree() {
  if (!tree)
    tree.emplace(assembly.text.getText(), options.starts);
  return *tree;
}

ReadOptions Recovery::startReading() {
  if (!newStarts.empty()) {
    llvm::append_range(options.starts.offsets, std::exchange(newStarts, {}));
    llvm::sort(options.starts.offsets);
    bindings.reset();
    tree.reset();
  }
  return options;
}

std::optional<Recovery::Culprit> Recovery::blame(const Statement *statement) {
  if (!statement)
    return std::nullopt;
  return Culprit{statement->name.begin, statement->range};
}

/// Corrects the tree, where MLIR has expected an op that it did not.
std::optional<Recovery::Culprit> Recovery::startStatementAt(Offset offset) {
  const Statement *statement = getTree().findPlace(offset).statement;
  if (!statement || statement->range.begin == offset ||
      statement->name.begin == offset)
    return blame(statement);
  newStarts.push_back(offset);
  return Culprit{offset, {offset, statement->range.end}};
}

bool Recovery::isProbeable(const Statement &statement) {
  Token name = getTree().getName(statement);
  return name.is(TokenKind::Word, TokenKind::String) &&
         contexts.isKnown(getDialectName(name.getName())) &&
         !options.forced.contains(name.begin) &&
         assembly.unitRange.contains(statement.range);
}

std::optional<Recovery::Culprit>
Recovery::findCulprit(const RawError::Message &error) {
  StringRef text = assembly.text.getText();
  Offset offset = error.offset.value_or(0);
  syntax::Place place = getTree().findPlace(offset);
  if (place.statement && place.statement->name.size() == 0)
    return blame(place.statement);

  // A missing token is reported at the end of the one before.
  if (says(error.text, Complaint::MissingOpName)) {
    Token next = Lexer(text, offset).next();
    if (!next.is(TokenKind::End, TokenKind::RightBrace))
      return startStatementAt(next.begin);
  } else if (says(error.text, Complaint::StrayCharacter)) {
    StringRef before = text.take_front(offset).rtrim(" \t");
    if (before.ends_with("\n") || before.ends_with("\r"))
      return startStatementAt(offset);
  } else if (says(error.text, Complaint::MissingEqual)) {
    Token first =
        Lexer(text, text.take_front(offset).find_last_of("\r\n") + 1).next();
    if (first.is(TokenKind::Value) && place.statement &&
        first.begin > place.statement->range.begin)
      return startStatementAt(first.begin);
  }

  // An unfinished op takes the start of the next for the rest of itself.
  Offset next = Lexer(text, offset).next().begin;
  if (!place.statement)
    place = getTree().findPlace(next);
  if (place.previous && offset <= place.statement->name.end &&
      isProbeable(*place.previous) &&
      StatementProbe{getTree(), survey, contexts}.findError(*place.previous))
    return blame(place.previous);
  return says(error.text, Complaint::UnknownOp) ? startStatementAt(offset)
                                                : blame(place.statement);
}

bool Recovery::hide(std::optional<Culprit> culprit) {
  return culprit && options.forced.insert(culprit->name).second;
}

/// MLIR would stop at each of them in turn, to say the same.
void Recovery::hideOtherUsers(const RawError::Message &error) {
  StringRef text = assembly.text.getText();
  Token value = Lexer(text, error.offset.value_or(0)).next();
  if (!value.is(TokenKind::Value) ||
      !(says(error.text, Complaint::UndefinedValue) ||
        (says(error.text, Complaint::DifferentType) &&
         ++typeErrorsByValue[value.text] >= maxTypeErrorsOfValue)))
    return;
  if (!bindings)
    bindings = resolveNames(getTree(), [](const Statement &) { return false; });
  // An undefined name before a region passes for one of its arguments.
  auto findDefinition = [&](TextRange name) -> std::optional<Offset> {
    std::optional<Offset> found = bindings->lookup(name);
    return says(error.text, Complaint::UndefinedValue) && found &&
                   !isPlainlyDefined(getTree(), *found)
               ? std::nullopt
               : found;
  };
  std::optional<Offset> definition = findDefinition(value.range());
  getTree().walk([&](const Statement &statement, const Statement *) {
    for (TextRange name : statement.values)
      if (name.begin > value.begin && name.slice(text) == value.text &&
          findDefinition(name) == definition)
        hide(blame(&statement));
  });
}

bool Recovery::isAboutUnknownType(const RawError::Message &error) const {
  if (!error.offset || survey.unknownInTypes.empty())
    return false;
  StringRef message = error.text;
  StringRef text = assembly.text.getText();
  Token token = Lexer(text, *error.offset).next();
  bool isAtUnknown = token.is(TokenKind::Attribute, TokenKind::Type) &&
                     survey.mentionsUnknownType(
                         text.substr(token.begin, token.text.size() + 1));
  return says(message, Complaint::MisreadType) ||
         (isAtUnknown && says(message, Complaint::FromCustomParser)) ||
         (token.mayBeAlias() && says(message, Complaint::WrongKind)) ||
         (says(message, Complaint::DifferentType)
              ? survey.mayQuoteOneTypeTwice(message)
              : survey.mentionsUnknownType(message));
}

bool Recovery::excuse(const RawError::Message &error,
                      mlir::MLIRContext &context) {
  if (!error.offset)
    return false;
  Token token = Lexer(assembly.text.getText(), *error.offset).next();
  StringRef dialect = getDialectName(token.text);
  if (token.is(TokenKind::Word) && says(error.text, Complaint::UnknownOp)) {
    // `{ my.op }` had been taken for a dictionary.
    if (!dialect.empty() && !contexts.isKnown(dialect))
      return hide(startStatementAt(token.begin));
    if (isTransformExtension(token.text, context)) {
      if (std::optional<TextRange> range = assembly.text.map(token.range()))
        extensions.push_back({token.text.rsplit('.').first.str(), *range});
      return hide(startStatementAt(token.begin));
    }
  }
  if (!isAboutUnknownType(error) ||
      !hide(blame(getTree().findPlace(*error.offset).statement)))
    return false;
  hideOtherUsers(error);
  return true;
}

bool Recovery::hideBroken(const RawError::Message &error, Code code) {
  // Ops in the wrong region would get warnings that they do not deserve.
  if (!error.offset || !getTree().isBalanced())
    return false;
  std::optional<Culprit> culprit =
      code == Code::ParseError
          ? findCulprit(error)
          : blame(getTree().findPlace(*error.offset).statement);
  if (!culprit || !assembly.unitRange.contains(culprit->range) ||
      !hide(culprit))
    return false;
  broken.push_back(culprit->range);
  hideOtherUsers(error);
  return true;
}

bool Recovery::followsFromBroken(const RawError::Message &error) {
  if (broken.empty() || !error.offset)
    return false;
  syntax::Place place = getTree().findPlace(*error.offset);
  return place.statement && llvm::any_of(broken, [&](TextRange op) {
           return place.statement->range.contains(op) ||
                  (place.next && place.next->range.begin == op.begin &&
                   says(error.text, Complaint::NotLast));
         });
}

std::vector<RawError> Recovery::screen() {
  std::vector<RawError> errors;
  StatementProbe probe{getTree(), survey, contexts};
  getTree().walk([&](const Statement &statement, const Statement *) {
    std::optional<RawError> error =
        isProbeable(statement) ? probe.findError(statement) : std::nullopt;
    if (!error)
      return;
    // Alone, the statement has no default dialect for a line that follows it.
    Offset offset = error->message.offset.value_or(0);
    StringRef rest = probe.tree.getText().slice(statement.name.begin, offset);
    if (!says(error->message.text, Complaint::UnknownOp) ||
        !rest.contains('\n'))
      errors.push_back(std::move(*error));
  });
  return errors;
}

} // namespace memlint
