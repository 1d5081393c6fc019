// What a rule subscribes to, to find faults along the interpreter's paths.
//
// The interpreter knows no checker. Each has the machine to read, a log to
// report to, and any state of its own: members, or flags from `Heap::addFlag`,
// which follow branches and loops. Hooks act on `Conditions::path`.

#ifndef MEMLINT_ANALYSES_SYMBOLIC_CHECKER_H
#define MEMLINT_ANALYSES_SYMBOLIC_CHECKER_H

#include "analyses/symbolic/Heap.h"
#include "analyses/symbolic/Ownership.h"

namespace memlint::symbolic {

class Machine;

/// An op uses a buffer's contents, or returns the buffer.
struct AccessEvent {
  mlir::Operation *op;
  /// How the op refers to it.
  mlir::Value name;
  Pointer pointer;
  Condition readIf, writtenIf;
};

/// An op is about to free a buffer.
struct FreeEvent {
  mlir::Operation *op;
  mlir::Value name;
  Pointer pointer;
  Condition when;
};

/// No name reaches a heap object any more, and it may not have been freed.
struct DropEvent {
  ObjectId id;
  /// When it exists here, and when it is then still allocated.
  Condition reach, isOpen;
  /// No op of the unit frees it or hands it on.
  bool isNeverReleased;
};

class Checker {
public:
  Checker(Machine &machine, const CheckerKind &kind);
  virtual ~Checker() = default;

  virtual void onAccess(const AccessEvent &) {}
  virtual void onReturn(const AccessEvent &) {}
  virtual void onFree(const FreeEvent &) {}
  /// For each object that a free really releases.
  virtual void onRelease(mlir::Operation *free, Target) {}
  /// The op may keep the value, perhaps by storing it where others can reach
  /// it.
  virtual void onCapture(mlir::Operation *, mlir::Value) {}
  /// The op has stored a buffer in a cell of a local container.
  virtual void onStore(mlir::Operation *, Place) {}
  /// The terminator ends the scope of some stack buffers.
  virtual void onScopeEnd(mlir::Operation *terminator) {}
  /// Returns false if a closer look at the loop around it might decide more.
  virtual bool onDrop(const DropEvent &) { return true; }
  /// The interpreter has ended, and this is what it found.
  virtual void onFinish(Ownership &) {}

protected:
  /// A fault of this checker's rule.
  Fault makeFault(Event event, mlir::Operation *op, mlir::Value name) const {
    return {kind.code, event, kind.blocksRewrites, op, name};
  }

  Machine &machine;
  Conditions &conditions;
  Heap &heap;

private:
  CheckerKind kind;
};

template <typename T>
std::unique_ptr<Checker> makeChecker(Machine &machine,
                                     const CheckerKind &kind) {
  return std::make_unique<T>(machine, kind);
}

} // namespace memlint::symbolic

#endif // MEMLINT_ANALYSES_SYMBOLIC_CHECKER_H
