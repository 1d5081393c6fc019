// The state of every buffer, on all paths at once.
//
// An object is one run of an alloc, or another buffer that the unit meets. A
// value that carries a buffer is a diagram with objects for leaves, and each
// field of an object is a diagram too. A branch writes under its path, so the
// state is never copied and branches need no join.

#ifndef MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_HEAP_H
#define MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_HEAP_H

#include "analyses/buffers/Effects.h"
#include "analyses/buffers/ownership/Conditions.h"

namespace memlint::ownership {

using ObjectId = uint32_t;

/// Fields from 0 up are the cells of a container.
using Field = int64_t;
namespace field {
constexpr Field exists = -1;
constexpr Field freed = -2;
/// Someone else may keep it or free it.
constexpr Field escaped = -3;
/// A use after its free has been reported.
constexpr Field blamed = -4;
} // namespace field

using Place = std::pair<ObjectId, Field>;

struct Object {
  /// Integer diagrams, for its `Storage` and its `Buffer`'s id. They are leaves
  /// unless the object stands for one of several.
  Node storage, site;
  /// The op at whose end it dies, if it is on the stack.
  mlir::Operation *scope = nullptr;
  /// By `getGlobalName`, if it is a global.
  llvm::StringRef global;
  /// Who has taken its place, and when.
  Node successor = unset;
  /// When its contents are used; kept for arguments only.
  Node used = never;
  /// Some alias has another aligned pointer.
  bool isSliced = false;
  bool isReleased = false;
  bool isMemoised = false;
  llvm::SmallVector<std::pair<mlir::Operation *, Node>, 1> frees;
  llvm::SmallVector<Field, 0> cells;
};

/// An object that a value may be, and when.
struct Target {
  ObjectId id;
  Node guard;
};

class Heap {
public:
  explicit Heap(Conditions &conditions) : conditions(conditions) {}

  /// A value that may be more objects than this is not taken apart.
  static constexpr unsigned maxTargets = 128;

  /// Returns the leaf for an object that exists where `guard` holds.
  Node create(Node storage, Node site, Node guard);
  Node create(Storage storage, unsigned site, Node guard);

  Object &operator[](ObjectId id) { return objects[id]; }
  ObjectId size() const { return objects.size(); }
  std::optional<ObjectId> getId(Node leaf) const;

  Node read(ObjectId id, Field field) const;
  void write(ObjectId id, Field field, Node value);
  void writeOnPath(ObjectId id, Field field, Node value) {
    write(id, field,
          conditions.choose(conditions.path, value, read(id, field)));
  }
  /// Makes a flag true where `guard` holds.
  void raise(ObjectId id, Field field, Node guard);
  Node hasStorage(ObjectId id, Storage storage);

  /// The objects that the value may be where `guard` holds. A value with too
  /// many gets all of them, each under the whole of `guard`.
  llvm::SmallVector<Target, 2> getTargets(Node value, Node guard);
  bool hasTooManyTargets(Node value);

  /// Replaces each object in the value, and makes any other leaf `never`.
  Node gather(Node value, llvm::function_ref<Node(ObjectId)> get);

  /// When the value names a freed object.
  Node isDangling(Node value);

  /// When two different objects may be one buffer after all.
  Node mayCoincide(ObjectId lhs, ObjectId rhs);
  /// Whether the object came from outside, so that it may coincide with others.
  bool isVague(ObjectId id) const;
  Node haveSameAddress(Node lhs, Node rhs);

  /// Returns a new object that takes over from whichever one the value is. It
  /// keeps a long chain of choices from touching every earlier buffer. Objects
  /// before `first` stay as they are.
  Node merge(Node value, ObjectId first);
  /// Returns a stand-in for a value with too many targets. Only that very value
  /// resolves to it.
  Node detach(Node value);
  /// The value with every merge applied.
  Node resolve(Node value);

  struct Checkpoint {
    size_t journalSize;
    ObjectId objectCount;
  };
  Checkpoint getCheckpoint() const { return {journal.size(), size()}; }
  /// The fields of older objects that differ from then, with their old values.
  llvm::SmallVector<std::pair<Place, Node>> getChanges(Checkpoint since) const;
  /// Newer objects keep their ids, and no longer exist.
  void rollBack(Checkpoint to);

private:
  Node createStandIn(Node value, Node guard);

  Conditions &conditions;
  std::vector<Object> objects;
  llvm::DenseMap<Place, Node> fields;
  std::vector<std::pair<Place, Node>> journal;
  Diagrams::Memo dangling;
  llvm::DenseMap<std::pair<ObjectId, ObjectId>, Node> coincidences;
  llvm::DenseMap<Node, Node> standIns;
  bool hasMerged = false;
};

} // namespace memlint::ownership

#endif // MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_HEAP_H
