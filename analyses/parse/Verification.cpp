#include "analyses/parse/Verification.h"

#include "analyses/parse/MlirMessages.h"
#include "analyses/parse/PartialVerifier.h"
#include "mlir/IR/ExtensibleDialect.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace memlint {

void resetLocations(RawUnit &unit, Operation *root) {
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    const auto *definition = unit.state.getOpDef(op);
    auto origin = op->getLoc()->findInstanceOf<FileLineColRange>();
    if (definition && origin && origin.getFilename() != unit.getBufferName())
      unit.origins[op] = {origin.getFilename().str(), origin.getStartLine(),
                          origin.getStartColumn()};
    op->setLoc(definition ? unit.makeLocation(definition->loc.Start)
                          : op->getParentOp()->getLoc());
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (BlockArgument argument : block.getArguments())
          argument.setLoc(op->getLoc());
  });
}

namespace {

bool isUnknown(Operation *op) { return !op->isRegistered(); }

bool hasUnknownAncestor(Operation *op) {
  while ((op = op->getParentOp()))
    if (isUnknown(op))
      return true;
  return false;
}

bool holdsUnknown(Operation *op) {
  return op
      ->walk([](Operation *inner) {
        return isUnknown(inner) ? WalkResult::interrupt()
                                : WalkResult::advance();
      })
      .wasInterrupted();
}

bool hasUnknownChild(Operation *op) {
  return llvm::any_of(op->getRegions(), [](Region &region) {
    return llvm::any_of(llvm::make_pointer_range(region.getOps()), isUnknown);
  });
}

bool hasUnknownType(Operation *op) {
  auto isOpaque = [](Type type) {
    auto memref = dyn_cast<BaseMemRefType>(type);
    return isa<OpaqueType>(getElementTypeOrSelf(type)) ||
           (memref && isa_and_present<DynamicAttr>(memref.getMemorySpace()));
  };
  return llvm::any_of(op->getOperandTypes(), isOpaque) ||
         llvm::any_of(op->getResultTypes(), isOpaque);
}

class UnitVerifier {
public:
  UnitVerifier(const RawUnit &unit, const Surroundings &surroundings)
      : unit(unit), surroundings(surroundings),
        capture([this](Diagnostic &error) {
          verdict.errors.push_back(convertError(this->unit, error));
        }) {}

  Verdict run(ArrayRef<Operation *> ops);
  std::optional<Verdict> runOnSplice(Operation *root, Block &block,
                                     ArrayRef<Operation *> ops);

private:
  bool passAll(ArrayRef<Operation *> ops,
               bool (UnitVerifier::*step)(Operation *)) {
    return llvm::all_of(ops, [&](Operation *op) { return (this->*step)(op); });
  }
  bool verifyStructure(Operation *root);
  bool verifyLeniently(Operation *op);
  bool forgive(Operation *op);
  bool mayCompareSpellings(Operation *op, StringRef message) const;
  bool hide(Operation *op);
  bool goOn();
  size_t countUnsound() const {
    return verdict.opsToHide.size() + setAside.size();
  }
  bool verifySymbolUses(Operation *root);
  bool verifyModuleAttributes(Operation *root);
  bool namesUnseenSymbol(Operation *op);
  bool takeBackErrors() {
    verdict.errors.clear();
    ++forgivenCount;
    return true;
  }

  const RawUnit &unit;
  const Surroundings &surroundings;
  Verdict verdict;
  std::vector<RawError> setAside;
  DiagnosticCapture capture;
  SymbolTableCollection symbolTables;
  Operation *spliceRoot = nullptr;
  bool hasUnknownOps = false;
  size_t forgivenCount = 0;
};

bool UnitVerifier::namesUnseenSymbol(Operation *op) {
  Operation *table = SymbolTable::getNearestSymbolTable(op->getParentOp());
  auto check = [&](SymbolRefAttr symbol) {
    if (!table)
      return WalkResult::interrupt();
    Operation *outer =
        symbolTables.lookupSymbolIn(table, symbol.getRootReference());
    Operation *target = symbolTables.lookupSymbolIn(table, symbol);
    bool isUnseen =
        (outer && isUnknown(outer)) ||
        (target ? isUnknown(target) : surroundings.mayExist(symbol));
    return isUnseen ? WalkResult::interrupt() : WalkResult::skip();
  };
  return op->getAttrDictionary()
      .walk<WalkOrder::PreOrder>(check)
      .wasInterrupted();
}

/// Takes back the errors about `op` if an unknown op or type may explain them.
bool UnitVerifier::forgive(Operation *op) {
  if (verdict.errors.empty())
    return false;
  StringRef message = verdict.errors.front().message.text;
  // An unknown op may be an affine scope or loop. The op is still well formed.
  if (hasUnknownOps && op->getName().getDialectNamespace() == "affine" &&
      says(message, Complaint::NotAffine))
    return takeBackErrors();
  bool isMisplaced =
      (op->hasTrait<OpTrait::IsTerminator>() && isUnknown(op->getParentOp())) ||
      ((surroundings.isDetached || hasUnknownAncestor(op)) &&
       says(message, Complaint::WrongParent));
  bool isExplained =
      isMisplaced || namesUnseenSymbol(op) ||
      mayCompareSpellings(op, message) ||
      (hasUnknownType(op) && says(message, Complaint::WrongType)) ||
      (surroundings.survey.mentionsUnknownType(message) &&
       says(message, Complaint::BrokenConstraint)) ||
      (hasUnknownChild(op) && says(message, Complaint::WrongChildren));
  return isExplained && hide(op);
}

/// Whether the types that do not match may be spellings of one unknown type.
bool UnitVerifier::mayCompareSpellings(Operation *op, StringRef message) const {
  bool quotesOnlyOp = message.count('\'') <= 2;
  return surroundings.survey.mayQuoteOneTypeTwice(message) ||
         (quotesOnlyOp && hasUnknownType(op) &&
          says(message, Complaint::TypeMismatch));
}

bool UnitVerifier::hide(Operation *op) {
  std::optional<Offset> name = unit.findName(op);
  if (!name)
    return false;
  verdict.opsToHide.push_back(*name);
  return takeBackErrors();
}

/// Sets the error at hand aside, if the caller wants those of all ops.
bool UnitVerifier::goOn() {
  if (!surroundings.findsAll || verdict.errors.empty())
    return false;
  setAside.push_back(std::move(verdict.errors.front()));
  return takeBackErrors();
}

/// Takes MLIR's steps op by op, so that it can go on after an error.
bool UnitVerifier::verifyLeniently(Operation *op) {
  size_t unsound = countUnsound();
  bool isSound = succeeded(op->getName().verifyInvariants(op));
  if (!isSound && !forgive(op) && !goOn())
    return false;
  for (Region &region : op->getRegions())
    for (Block &block : region) {
      if (!isProperlyEnded(block)) {
        emitError(block.empty() ? op->getLoc() : block.back().getLoc(),
                  "block with no terminator");
        return false;
      }
      for (Operation &inner : block)
        if (!verifyLeniently(&inner))
          return false;
    }
  if (!isSound || countUnsound() != unsound)
    return true;
  if (succeeded(verify(op, /*verifyRecursively=*/false)))
    return true;
  // A symbol table reports the uses in it, even those that it cannot resolve.
  if (op->hasTrait<OpTrait::SymbolTable>() && holdsUnknown(op))
    return takeBackErrors();
  return forgive(op) || goOn();
}

bool UnitVerifier::verifyStructure(Operation *root) {
  if (succeeded(verify(root)))
    return true;
  Operation *whole = spliceRoot ? spliceRoot : root;
  hasUnknownOps = holdsUnknown(whole) || hasUnknownAncestor(whole);
  std::vector<RawError> errors = std::exchange(verdict.errors, {});
  size_t forgiven = forgivenCount;
  bool isForgivable = hasUnknownOps || surroundings.findsAll ||
                      surroundings.isDetached ||
                      surroundings.survey.hasSymbols ||
                      !surroundings.survey.unknownInTypes.empty();
  bool isSound = isForgivable && verifyLeniently(root);
  if (forgivenCount != forgiven)
    return isSound;
  verdict.errors = std::move(errors);
  return false;
}

/// What the symbol table around the unit would check.
bool UnitVerifier::verifySymbolUses(Operation *root) {
  WalkResult walk = root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    auto user = dyn_cast<SymbolUserOpInterface>(op);
    if (user && !namesUnseenSymbol(op) &&
        failed(user.verifySymbolUses(symbolTables))) {
      bool isExplained =
          !verdict.errors.empty() &&
          mayCompareSpellings(op, verdict.errors.front().message.text);
      if (!(isExplained && hide(op)) && !goOn())
        return WalkResult::interrupt();
    }
    for (NamedAttribute attribute : op->getDiscardableAttrs())
      if (auto user = dyn_cast<SymbolUserAttrInterface>(attribute.getValue()))
        if (!namesUnseenSymbol(op) &&
            failed(user.verifySymbolUses(op, symbolTables)))
          return WalkResult::interrupt();
    return op->hasTrait<OpTrait::SymbolTable>() ? WalkResult::skip()
                                                : WalkResult::advance();
  });
  return !walk.wasInterrupted();
}

/// An attribute such as `gpu.container_module` checks the ops in its module.
bool UnitVerifier::verifyModuleAttributes(Operation *root) {
  Operation *module = root->getParentOp();
  for (NamedAttribute attribute : module->getDiscardableAttrs())
    if (Dialect *dialect = attribute.getNameDialect())
      (void)dialect->verifyOperationAttribute(module, attribute);
  if (spliceRoot)
    return verdict.errors.empty();
  llvm::erase_if(verdict.errors, [&](const RawError &error) {
    WalkResult walk = root->walk([&](Operation *op) {
      return error.message.offset &&
                     unit.findName(op) == error.message.offset &&
                     !namesUnseenSymbol(op)
                 ? WalkResult::interrupt()
                 : WalkResult::advance();
    });
    return !walk.wasInterrupted();
  });
  return verdict.errors.empty();
}

Verdict UnitVerifier::run(ArrayRef<Operation *> ops) {
  std::optional<SmallVector<Operation *>> symbolUsers;
  if (surroundings.usesTwoCores && ops.size() == 1)
    symbolUsers = verifyOnTwoCores(ops.front());
  bool isSound = symbolUsers || passAll(ops, &UnitVerifier::verifyStructure);
  if (isSound && countUnsound() == 0 && surroundings.survey.hasSymbols)
    isSound = passAll(symbolUsers ? ArrayRef(*symbolUsers) : ops,
                      &UnitVerifier::verifySymbolUses) &&
              passAll(ops, &UnitVerifier::verifyModuleAttributes);
  if (!isSound && verdict.errors.empty())
    verdict.errors.push_back({{unit.findName(ops[0]), "failed to verify"}});
  if (!setAside.empty())
    verdict.errors = std::move(setAside);
  verdict.hasForgiven = forgivenCount != 0;
  return std::move(verdict);
}

std::optional<Verdict> UnitVerifier::runOnSplice(Operation *root, Block &block,
                                                 ArrayRef<Operation *> ops) {
  spliceRoot = root;
  if (!verifyBefore(root, block, ops))
    return std::nullopt;
  bool isSound = passAll(ops, &UnitVerifier::verifyStructure);
  if (isSound && !verifyAfter(root, block, ops))
    return std::nullopt;
  isSound = isSound && passAll(ops, &UnitVerifier::verifySymbolUses);
  if (forgivenCount != 0 || (isSound && !verifyModuleAttributes(root)))
    return std::nullopt;
  auto isPlaced = [](const RawError::Message &message) {
    return message.offset.has_value();
  };
  if (!isSound &&
      (verdict.errors.size() != 1 || !isPlaced(verdict.errors[0].message) ||
       !llvm::all_of(verdict.errors[0].notes, isPlaced)))
    return std::nullopt;
  return std::move(verdict);
}

} // namespace

Verdict verifyOps(const RawUnit &unit, ArrayRef<Operation *> ops,
                  const Surroundings &surroundings) {
  return UnitVerifier(unit, surroundings).run(ops);
}

std::optional<Verdict> verifySpliced(const RawUnit &excerpt, Operation *root,
                                     Block &block, ArrayRef<Operation *> ops,
                                     const Surroundings &surroundings) {
  return UnitVerifier(excerpt, surroundings).runOnSplice(root, block, ops);
}

} // namespace memlint
