// Cuts an edited unit down to what MLIR must read to parse one site:
//
//   func.func @f(%m: memref<8xf32>) {            the ops around it
//     %c0 = "memlint.given"() : () -> (index)    the values that it needs
//     scf.for %i = %c0 to %c0 step %c0 {
//       scf.if %k { "memlint.body"() ... }       a neighbour, with no body
//       %x = memref.load %m[%i] : ...            the new text
//       memref.store %x, %m[%c0] : ...           the other neighbour
//       "memlint.given"(%x) : (f32) -> ()        the uses that follow
//     }
//   }

#ifndef MEMLINT_ANALYSES_PARSE_EXCERPT_H
#define MEMLINT_ANALYSES_PARSE_EXCERPT_H

#include "analyses/parse/Boundary.h"
#include "analyses/text/MappedText.h"

namespace memlint {

/// It maps to `edited`, which differs from the unit's text in the gap alone.
MappedText writeExcerpt(const ParsedUnit::Impl &unit, const Site &site,
                        const Boundary &boundary, llvm::StringRef edited);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_EXCERPT_H
