#include "analyses/engine/Document.h"
#include "analyses/ide/Outline.h"
#include "analyses/syntax/Lexer.h"

namespace memlint::ide {
namespace {

/// A unit this large on one line is a constant, with nothing in it to fold.
constexpr Offset minSkippedBytes = 1U << 16;

/// Takes the tokens of one section, comments included.
class Folder {
public:
  explicit Folder(std::vector<Fold> &folds) : folds(folds) {}

  void scan(const SourceText &text, TextRange range, bool startsLine) {
    SharedText shared = text.share(range);
    Lexer lexer(shared.text, 0, startsLine);
    for (Token token = lexer.nextWithComments(); !token.is(TokenKind::End);
         token = lexer.nextWithComments())
      add(token, token.range().shifted(range.begin));
  }

  void skip(TextRange range) { add({.startsLine = true}, range); }

  void finish(const Section &section, bool isFoldable) {
    startLine();
    close(comments, Fold::Kind::Comment);
    Start start{section.range.begin, 1};
    if (isFoldable)
      close(start, Fold::Kind::Region);
  }

private:
  /// Lines that hold a token count from 1; 0 is for no fold.
  struct Start {
    Offset offset = 0;
    unsigned line = 0;
  };
  struct Brace {
    Start brace, block;
  };

  void startLine() {
    ++line;
    previousLineEnd = previousTokenEnd;
  }

  /// The line that closes a fold stays visible, since it may open the next.
  void close(Start &start, Fold::Kind kind) {
    if (start.line != 0 && start.line + 1 < line)
      folds.push_back({{start.offset, previousLineEnd}, kind});
    start = {};
  }

  void add(const Token &token, TextRange range) {
    if (token.startsLine) {
      startLine();
      if (!token.is(TokenKind::Comment))
        close(comments, Fold::Kind::Comment);
      else if (comments.line == 0)
        comments = {range.begin, line};
    }
    previousTokenEnd = range.end;
    if (token.is(TokenKind::LeftBrace, TokenKind::MetadataBegin)) {
      braces.push_back({{range.begin, line}, {}});
    } else if (braces.empty()) {
      return;
    } else if (token.is(TokenKind::RightBrace, TokenKind::MetadataEnd)) {
      close(braces.back().block, Fold::Kind::Code);
      close(braces.back().brace, Fold::Kind::Code);
      braces.pop_back();
    } else if (token.is(TokenKind::Label) && token.startsLine) {
      close(braces.back().block, Fold::Kind::Code);
      braces.back().block = {range.begin, line};
    }
  }

  std::vector<Fold> &folds;
  llvm::SmallVector<Brace> braces;
  Start comments;
  unsigned line = 0;
  Offset previousTokenEnd = 0;
  Offset previousLineEnd = 0;
};

} // namespace

std::vector<Fold> getFolds(Document &document) {
  const SourceFile &file = document.getSource();
  const SourceText &text = file.getText();
  std::vector<Fold> folds;
  for (const Section &section : file.getSections()) {
    Folder folder(folds);
    Offset begin = section.range.begin;
    for (const Unit &unit : file.getUnits().slice(
             section.firstUnit, section.endUnit - section.firstUnit)) {
      if (unit.kind != UnitKind::Ops || unit.range.size() < minSkippedBytes ||
          text.getLine(unit.range.begin) != text.getLine(unit.range.end))
        continue;
      folder.scan(text, {begin, unit.range.begin},
                  begin == section.range.begin);
      folder.skip(unit.range);
      begin = unit.range.end;
    }
    folder.scan(text, {begin, section.range.end}, begin == section.range.begin);
    folder.finish(section, file.getSections().size() > 1);
  }
  // Of two that start together, the outer comes first.
  llvm::sort(folds, [](const Fold &lhs, const Fold &rhs) {
    return std::pair(lhs.range.begin, rhs.range.end) <
           std::pair(rhs.range.begin, lhs.range.end);
  });
  return folds;
}

} // namespace memlint::ide
