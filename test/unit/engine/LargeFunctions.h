// Seeded functions that are large enough to take grafts, and edits of them.

#ifndef MEMLINT_TEST_UNIT_ENGINE_LARGEFUNCTIONS_H
#define MEMLINT_TEST_UNIT_ENGINE_LARGEFUNCTIONS_H

#include "analyses/text/SourceText.h"
#include "llvm/ADT/StringExtras.h"

#include <random>

namespace memlint::programs {

/// Makes a function large, and costs little to read.
inline const std::string ballast = "  //" + std::string(70'000, '.') + "\n";

class LargeFunctionEditor {
public:
  explicit LargeFunctionEditor(unsigned seed)
      : random(seed), flavour(seed % 6) {}

  std::string makeFile() {
    std::string text = R"(!buffer = memref<8xf32>
#id = affine_map<(i) -> (i)>
memref.global "private" constant @table : memref<8xf32> = dense<1.0>
func.func private @drop(%m: !buffer) {
  memref.dealloc %m : !buffer
  return
}
func.func @f(%p: !buffer, %n: index, %k: i1) {
)" + ballast + R"(  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %x = arith.constant 1.5 : f32
  %t = memref.get_global @table : !buffer
  %b0 = memref.alloc() : !buffer
  memref.copy %t, %b0 : !buffer to !buffer
)";
    for (unsigned stage = 0; stage < 6; ++stage) {
      text += fill("  %b$N = memref.alloc() : !buffer\n", /*advances=*/true);
      text += fill(pickFrom(stages)) + fill(makeSpecialStage());
      text += fill("  memref.dealloc %b$P : !buffer\n");
    }
    return text + fill("  func.call @drop(%b$N) : (!buffer) -> ()\n") +
           "  return\n}\n#here = loc(\"model.py\":4:2)\n";
  }

  /// Each is for the text that the one before leaves.
  std::vector<TextEdit> makeEdits(const SourceText &text) {
    unsigned first = text.getLine(text.str().find(ballast)) + 1;
    TextRange line =
        text.getLineRange(first + pick(text.getLineCount() - first - 3));
    std::string old = text.copy(line);
    Offset at = line.begin + pick(line.size() + 1);
    switch (pick(9)) {
    case 0:
      return {{{line.begin, line.end + 1}, ""}};
    case 1:
      return {{{line.begin, line.begin}, fill(pickFrom(lines)) + "\n"}};
    case 2:
      return {{{line.begin, line.begin}, fill(pickFrom(stages))}};
    case 3:
      return {{{line.begin, line.begin}, old + "\n"}};
    case 4:
      return {{{at, std::min(at + pick(4), line.end + 1)}, pickFrom(snippets)}};
    case 5:
      return {{{line.end, line.end}, pickFrom(snippets)}};
    case 6:
      return type(line.end, "\n" + fill(pickFrom(lines)));
    default:
      while (at != line.end && !llvm::isDigit(old[at - line.begin]))
        ++at;
      return {{{at, std::min(at + 1, line.end)}, std::to_string(pick(10))}};
    }
  }

  unsigned pick(size_t count) { return random() % count; }

private:
  std::vector<TextEdit> type(Offset at, llvm::StringRef text) {
    std::vector<TextEdit> edits;
    while (!text.empty()) {
      llvm::StringRef keys = text.take_front(1 + pick(16));
      edits.push_back({{at, at}, keys.str()});
      at += keys.size();
      text = text.drop_front(keys.size());
    }
    return edits;
  }

  std::string makeSpecialStage() {
    switch (flavour) {
    case 1:
      return "  cf.cond_br %k, ^a$N, ^j$N(%c0 : index)\n^a$N:\n"
             "  memref.store %x, %b$N[%c1] : !buffer\n"
             "  cf.br ^j$N(%c1 : index)\n^j$N(%at$N: index):\n"
             "  memref.store %x, %p[%at$N] : !buffer\n";
    case 2:
      return "  %o$N = my.pick %b$N : !buffer\n  my.loop %i = %n {\n"
             "    memref.store %x, %o$N[%i] : !buffer\n  }\n";
    case 3:
      return "  memref.store %x, %b$N[%c1] : !buffer loc(#here)\n";
    case 4:
      return "  %e$N = memref.alloc() alignment = 64 : !buffer\n"
             "  memref.dealloc %e$N : !buffer\n";
    default:
      return "";
    }
  }

  /// `$N` is the newest buffer and `$P` the one before, `$R` any of them, and
  /// `$U` a new number.
  std::string fill(llvm::StringRef pattern, bool advances = false) {
    newest += advances;
    ++unique;
    std::string text;
    llvm::SmallVector<llvm::StringRef> parts;
    pattern.split(parts, '$');
    for (auto [index, part] : llvm::enumerate(parts)) {
      if (index != 0)
        text += std::to_string(part[0] == 'N'   ? newest
                               : part[0] == 'P' ? newest - 1
                               : part[0] == 'R' ? pick(newest + 1)
                                                : unique);
      text += part.drop_front(index != 0);
    }
    return text;
  }

  std::string pickFrom(const std::vector<std::string> &choices) {
    return choices[pick(choices.size())];
  }

  const std::vector<std::string> stages = {
      R"(  scf.for %i = %c0 to %c8 step %c1 {
    %v = memref.load %b$P[%i] : !buffer
    %s = arith.constant 2.0 : f32
    %w = arith.mulf %v, %s : f32
    memref.store %w, %b$N[%i] : !buffer
  }
)",
      R"(  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 4 {
      %at = affine.apply affine_map<(j) -> (j + 3)>(%j)
      %v = affine.load %b$P[%at] : !buffer
      affine.store %v, %b$N[%i] : !buffer
    }
  }
)",
      R"(  linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]} ins(%b$P : !buffer) outs(%b$N : !buffer) {
  ^bb0(%v: f32, %old: f32):
    %w = arith.addf %v, %x : f32
    linalg.yield %w : f32
  }
)",
      R"(  scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
    %v = memref.load %b$P[%c1] : !buffer
    memref.store %v, %b$N[%i] : !buffer
  }
)",
      R"(  %l$U = arith.constant 3.0 : f32
  %q$U = arith.cmpf olt, %x, %l$U : f32
  %r$U:2 = scf.if %q$U -> (!buffer, index) {
    scf.yield %b$N, %c1 : !buffer, index
  } else {
    memref.dealloc %b$P : !buffer
    scf.yield %p, %c0 : !buffer, index
  }
  memref.store %x, %r$U#0[%r$U#1] : !buffer
)",
      "  linalg.fill ins(%x : f32) outs(%b$N : !buffer)\n"};
  const std::vector<std::string> lines = {
      "",
      "  // memlint: ignore[use-after-free]",
      "  memref.dealloc %b$R : !buffer",
      "  %u$U = memref.load %b$R[%c1] : memref<8xf32>",
      "  memref.store %x, %b$R[%c8] : !buffer",
      "  memref.store %v, %p[%i] : !buffer",
      "  %u$U = arith.constant 0.5 : f32",
      "  %w = arith.addf %x, %x : f32",
      "  %u$U = arith.mulf %v, %x : f32",
      "  %u$U = arith.constant 3 : index",
      "  %b$R = memref.alloca() : !buffer",
      "  %u$U = memref.alloc() alignment = 64 : !buffer",
      "  call @drop(%b$R) : (!buffer) -> ()",
      "  other.keep %b$R",
      "  scf.yield"};
  const std::vector<std::string> snippets = {
      "",     " ",       "\n",          "{",        "}",      "(",  "[",
      "<",    "\"",      "%",           "x",        ",",      ":",  "//",
      "^bb:", " {unit}", " loc(#here)", "} else {", "@table", "#id"};

  std::mt19937 random;
  unsigned flavour;
  unsigned newest = 0, unique = 0;
};

} // namespace memlint::programs

#endif // MEMLINT_TEST_UNIT_ENGINE_LARGEFUNCTIONS_H
