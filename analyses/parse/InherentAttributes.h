// MLIR's main branch keeps an op's own attributes out of its dictionary. This
// puts them back, for any known op:
//
//   key = value   key(value)   key<value>   key   <{key = value}>   <key =
//   value>
//
// MLIR 22 has such clauses too, and does not tell where an op takes its
// dictionary or which type an attribute has. So its parser judges each attempt.

#ifndef MEMLINT_ANALYSES_PARSE_INHERENTATTRIBUTES_H
#define MEMLINT_ANALYSES_PARSE_INHERENTATTRIBUTES_H

#include "analyses/parse/StatementProbe.h"
#include "analyses/syntax/OpText.h"
#include "llvm/ADT/StringMap.h"

namespace memlint {

class InherentAttributes {
public:
  InherentAttributes(const StatementProbe &probe, mlir::MLIRContext &context)
      : probe(probe), context(context) {}

  /// No edits if MLIR 22 accepts the op as it is, or in no respelling.
  std::vector<TextEdit> respell(const syntax::Statement &statement,
                                mlir::RegisteredOperationName name);

private:
  /// Where the dictionary goes.
  enum class Spot { Existing, InPlace, BeforeTypes, AfterName, End };

  struct Plan {
    /// One bit for each clause that moves. None do in MLIR 22's own spelling.
    unsigned moved = 0;
    Spot spot = Spot::Existing;
    bool hasKeyword = false;
  };

  /// The tokens [begin, end), and what they become in a dictionary.
  struct Clause {
    size_t begin = 0;
    size_t end = 0;
    std::string entries;
  };

  std::optional<Clause> readClause(const syntax::OpText &op, size_t index,
                                   mlir::RegisteredOperationName name);
  std::optional<std::string> makeEntry(mlir::RegisteredOperationName name,
                                       llvm::StringRef key,
                                       llvm::StringRef value);
  std::optional<Plan> findPlan(const syntax::OpText &op,
                               llvm::ArrayRef<Clause> clauses) const;
  static std::vector<TextEdit>
  carryOut(const syntax::OpText &op, llvm::ArrayRef<Clause> clauses, Plan plan);

  const StatementProbe &probe;
  mlir::MLIRContext &context;
  /// A function repeats few forms, so each is tried once.
  llvm::StringMap<Plan> plans;
  llvm::StringMap<std::optional<std::string>> entries;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_INHERENTATTRIBUTES_H
