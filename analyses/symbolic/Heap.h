// The state of every buffer, on all paths at once.
//
// An object is one run of an alloc, or another buffer that the unit meets. A
// value that carries a buffer is a diagram with objects for leaves, and each
// field of an object is a diagram too. A branch writes under its path, so the
// state is never copied and branches need no join.

#ifndef MEMLINT_ANALYSES_SYMBOLIC_HEAP_H
#define MEMLINT_ANALYSES_SYMBOLIC_HEAP_H

#include "analyses/model/Effects.h"
#include "analyses/symbolic/Conditions.h"

namespace memlint::symbolic {

using ObjectId = uint32_t;

/// Fields from 0 up are the cells of a container, and the rest are flags.
using Field = int64_t;
namespace field {
constexpr Field exists = -1;
constexpr Field freed = -2;
/// Someone else may keep it or free it.
constexpr Field escaped = -3;
} // namespace field

/// What a loop does about a field that it changes.
enum class Tracking : uint8_t {
  Ignored,
  /// If one pass stands for all iterations, it is raised after the loop.
  Noted,
  /// It is only ever raised, and counts as raised in all later iterations.
  Growing,
  /// It is part of the states that the fixpoint tells apart. Cells are too.
  Exact,
};

using Place = std::pair<ObjectId, Field>;

struct Object {
  /// Integer diagrams, for its `Storage` and its `Buffer`'s id. They are leaves
  /// unless the object stands for one of several.
  Integer storage, site;
  /// The op at whose end it dies, if it is on the stack.
  mlir::Operation *scope = nullptr;
  /// By `getGlobalName`, if it is a global.
  llvm::StringRef global;
  /// The call that left it in a slot, and the memref that the call was given.
  mlir::Operation *storedBy = nullptr;
  mlir::Value storedIn;
  /// It has been loaded from a slot, under a name that the alias graph lacks.
  bool isReloaded = false;
  /// Its size in each dimension, if that is known and not all are static.
  llvm::SmallVector<Integer, 0> sizes;
  /// Who has taken its place, and when.
  Node successor = unset;
  /// When its contents are read and written; kept for arguments only.
  Condition readIf = never, writtenIf = never;
  /// Some alias has another aligned pointer.
  bool isSliced = false;
  bool isReleased = false;
  bool isMemoised = false;
  llvm::SmallVector<std::pair<mlir::Operation *, Condition>, 1> frees;
  llvm::SmallVector<Field, 0> cells;
};

/// An object that a value may be, and when.
struct Target {
  ObjectId id;
  Condition guard;
};

class Heap {
public:
  explicit Heap(Conditions &conditions);

  /// A value that may be more objects than this is not taken apart.
  static constexpr unsigned maxTargets = 128;

  /// Returns the leaf for an object that exists where `guard` holds.
  Pointer create(Integer storage, Integer site, Condition guard);
  Pointer create(Storage storage, unsigned site, Condition guard);

  Object &operator[](ObjectId id) { return objects[id]; }
  ObjectId size() const { return objects.size(); }
  std::optional<ObjectId> getId(Node leaf) const;

  Pointer getPointer(ObjectId id) {
    return Pointer(conditions.makeLeaf({Leaf::Object, id}));
  }

  /// A new flag on every object, which starts false.
  Field addFlag(llvm::StringRef name, Tracking tracking);
  Tracking getTracking(Field field) const {
    return field >= 0 ? Tracking::Exact : flags[~field].tracking;
  }
  std::string getName(Field field) const;
  /// The flags that an object takes with it into a loop's states or a stand-in.
  llvm::ArrayRef<Field> getStateFlags() const { return stateFlags; }

  Condition read(ObjectId id, Field flag) const {
    assert(flag < 0 && "a cell holds more than conditions");
    return Condition(readCell(id, flag));
  }
  Node readCell(ObjectId id, Field field) const;
  void write(ObjectId id, Field field, Node value);
  void writeOnPath(ObjectId id, Field field, Node value) {
    write(id, field,
          conditions.choose(conditions.path, value, readCell(id, field)));
  }
  /// Makes a flag true where `guard` holds.
  void raise(ObjectId id, Field field, Condition guard);
  Condition hasStorage(ObjectId id, Storage storage);

  Condition cannotBeFreed(ObjectId id);

  /// The objects that the value may be where `guard` holds. A value with too
  /// many gets all of them, each under the whole of `guard`.
  llvm::SmallVector<Target, 2> getTargets(Pointer value, Condition guard);
  bool hasTooManyTargets(Node value);

  /// Replaces each object in the value, and makes any other leaf `never`.
  template <typename Get>
  auto gather(Node value, Get get) {
    using Result = decltype(get(ObjectId()));
    return conditions.map(value, [&](Node leaf) -> Result {
      std::optional<ObjectId> id = getId(leaf);
      return id ? get(*id) : Result(never);
    });
  }

  /// When the value names a freed object.
  Condition isDangling(Pointer value);

  /// When two different objects may be one buffer after all.
  Condition mayCoincide(ObjectId lhs, ObjectId rhs);
  /// Whether the object came from outside, so that it may coincide with others.
  bool isVague(ObjectId id) const;
  /// `haveSameOffset` is asked if both may be an object that has slices.
  Condition haveSameAddress(Pointer lhs, Pointer rhs,
                            llvm::function_ref<bool()> haveSameOffset);

  /// Returns a new object that takes over from whichever one the value is. It
  /// keeps a long chain of choices from touching every earlier buffer. Objects
  /// before `first` stay as they are.
  Pointer merge(Pointer value, ObjectId first);
  /// Returns a stand-in for a value with too many targets. Only that very value
  /// resolves to it.
  Pointer detach(Pointer value);
  /// The value with every merge applied.
  template <typename T>
  T resolve(T value) {
    return T(resolveNode(value));
  }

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
  Node resolveNode(Node value);
  Pointer createStandIn(Pointer value, Condition guard);

  Conditions &conditions;
  struct Flag {
    llvm::StringRef name;
    Tracking tracking;
  };
  llvm::SmallVector<Flag> flags;
  llvm::SmallVector<Field> stateFlags;
  std::vector<Object> objects;
  llvm::DenseMap<Place, Node> fields;
  std::vector<std::pair<Place, Node>> journal;
  Diagrams::Memo dangling;
  llvm::DenseMap<std::pair<ObjectId, ObjectId>, Condition> coincidences;
  llvm::DenseMap<Node, Node> standIns;
  bool hasMerged = false;
};

} // namespace memlint::symbolic

#endif // MEMLINT_ANALYSES_SYMBOLIC_HEAP_H
