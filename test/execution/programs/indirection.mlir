// nested-one-cell
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %box = memref.alloc() : memref<1xmemref<4xi32>>
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  memref.store %a, %box[%c0] : memref<1xmemref<4xi32>>
  %t = memref.alloc() : memref<4xi32>
  memref.store %k7, %t[%c0] : memref<4xi32>
  %y = memref.load %t[%c0] : memref<4xi32>
  memref.dealloc %t : memref<4xi32>
  %b = memref.load %box[%c0] : memref<1xmemref<4xi32>>
  %x = memref.load %b[%c0] : memref<4xi32>
  memref.dealloc %b : memref<4xi32>
  memref.dealloc %box : memref<1xmemref<4xi32>>
  %z = arith.addi %x, %y : i32
  return %z : i32
}

// -----

// nested-table
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %box = memref.alloc(%n) : memref<?xmemref<4xi32>>
  scf.for %i = %c0 to %n step %c1 {
    %w = arith.index_cast %i : index to i32
    %a = memref.alloc() : memref<4xi32>
    memref.store %w, %a[%c0] : memref<4xi32>
    memref.store %a, %box[%i] : memref<?xmemref<4xi32>>
  }
  %s = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %k1) -> i32 {
    %b = memref.load %box[%i] : memref<?xmemref<4xi32>>
    %x = memref.load %b[%c0] : memref<4xi32>
    memref.dealloc %b : memref<4xi32>
    %y = arith.addi %acc, %x : i32
    scf.yield %y : i32
  }
  memref.dealloc %box : memref<?xmemref<4xi32>>
  return %s : i32
}

// -----

// nested-copied-box
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %box = memref.alloca() : memref<1xmemref<4xi32>>
  %box2 = memref.alloca() : memref<1xmemref<4xi32>>
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  memref.store %a, %box[%c0] : memref<1xmemref<4xi32>>
  linalg.copy ins(%box : memref<1xmemref<4xi32>>) outs(%box2 : memref<1xmemref<4xi32>>)
  %t = memref.alloc() : memref<4xi32>
  memref.store %k7, %t[%c0] : memref<4xi32>
  %y = memref.load %t[%c0] : memref<4xi32>
  memref.dealloc %t : memref<4xi32>
  %b = memref.load %box2[%c0] : memref<1xmemref<4xi32>>
  %x = memref.load %b[%c0] : memref<4xi32>
  memref.dealloc %a : memref<4xi32>
  %z = arith.addi %x, %y : i32
  return %z : i32
}

// -----

// nested-previous-iteration
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %box = memref.alloca() : memref<memref<4xi32>>
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  memref.store %a, %box[] : memref<memref<4xi32>>
  scf.for %i = %c0 to %n step %c1 {
    %t = memref.alloc() : memref<4xi32>
    memref.store %k7, %t[%c0] : memref<4xi32>
    %old = memref.load %box[] : memref<memref<4xi32>>
    %x = memref.load %old[%c0] : memref<4xi32>
    %y = arith.addi %x, %k1 : i32
    memref.store %y, %t[%c0] : memref<4xi32>
    memref.dealloc %old : memref<4xi32>
    memref.store %t, %box[] : memref<memref<4xi32>>
  }
  %b = memref.load %box[] : memref<memref<4xi32>>
  %z = memref.load %b[%c0] : memref<4xi32>
  memref.dealloc %b : memref<4xi32>
  return %z : i32
}

// -----

// nested-out-parameter
func.func private @make(%box: memref<memref<4xi32>>) {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  memref.store %a, %box[] : memref<memref<4xi32>>
  return
}
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %box = memref.alloca() : memref<memref<4xi32>>
  call @make(%box) : (memref<memref<4xi32>>) -> ()
  %b = memref.load %box[] : memref<memref<4xi32>>
  %z = memref.load %b[%c0] : memref<4xi32>
  memref.dealloc %b : memref<4xi32>
  return %z : i32
}

// -----

// pointer-read-later
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %address = memref.extract_aligned_pointer_as_index %a : memref<4xi32> -> index
  %bits = arith.index_cast %address : index to i64
  %pointer = llvm.inttoptr %bits : i64 to !llvm.ptr
  %t = memref.alloc() : memref<4xi32>
  memref.store %k7, %t[%c0] : memref<4xi32>
  %y = memref.load %t[%c0] : memref<4xi32>
  memref.dealloc %t : memref<4xi32>
  %x = llvm.load %pointer : !llvm.ptr -> i32
  memref.dealloc %a : memref<4xi32>
  %z = arith.addi %x, %y : i32
  return %z : i32
}

// -----

// pointer-through-call
func.func private @address(%m: memref<4xi32>) -> i64 {
  %address = memref.extract_aligned_pointer_as_index %m : memref<4xi32> -> index
  %bits = arith.index_cast %address : index to i64
  return %bits : i64
}
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %bits = call @address(%a) : (memref<4xi32>) -> i64
  %pointer = llvm.inttoptr %bits : i64 to !llvm.ptr
  %t = memref.alloc() : memref<4xi32>
  memref.store %k7, %t[%c0] : memref<4xi32>
  %y = memref.load %t[%c0] : memref<4xi32>
  memref.dealloc %t : memref<4xi32>
  %x = llvm.load %pointer : !llvm.ptr -> i32
  memref.dealloc %a : memref<4xi32>
  %z = arith.addi %x, %y : i32
  return %z : i32
}

// -----

// pointer-compared
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %x = memref.load %a[%c0] : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  memref.store %k7, %b[%c0] : memref<4xi32>
  %y = memref.load %b[%c0] : memref<4xi32>
  %pa = memref.extract_aligned_pointer_as_index %a : memref<4xi32> -> index
  %pb = memref.extract_aligned_pointer_as_index %b : memref<4xi32> -> index
  %same = arith.cmpi eq, %pa, %pb : index
  %z = arith.select %same, %x, %y : i32
  memref.dealloc %a : memref<4xi32>
  memref.dealloc %b : memref<4xi32>
  return %z : i32
}

// -----

// pointer-compared-in-callee
func.func private @same(%a: memref<4xi32>, %b: memref<4xi32>) -> i1 {
  %pa = memref.extract_aligned_pointer_as_index %a : memref<4xi32> -> index
  %pb = memref.extract_aligned_pointer_as_index %b : memref<4xi32> -> index
  %same = arith.cmpi eq, %pa, %pb : index
  return %same : i1
}
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %b = bufferization.clone %a : memref<4xi32> to memref<4xi32>
  %same = call @same(%a, %b) : (memref<4xi32>, memref<4xi32>) -> i1
  %z = arith.select %same, %k1, %k7 : i32
  memref.dealloc %a : memref<4xi32>
  memref.dealloc %b : memref<4xi32>
  return %z : i32
}

// -----

// ring-of-two
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %box = memref.alloca() : memref<2xmemref<4xi32>>
  %a = memref.alloc() : memref<4xi32>
  memref.store %k1, %a[%c0] : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  memref.store %k3, %b[%c0] : memref<4xi32>
  memref.store %a, %box[%c0] : memref<2xmemref<4xi32>>
  memref.store %b, %box[%c1] : memref<2xmemref<4xi32>>
  scf.for %i = %c0 to %n step %c1 {
    %slot = arith.remui %i, %c2 : index
    %old = memref.load %box[%slot] : memref<2xmemref<4xi32>>
    %x = memref.load %old[%c0] : memref<4xi32>
    memref.dealloc %old : memref<4xi32>
    %t = memref.alloc() : memref<4xi32>
    memref.store %x, %t[%c0] : memref<4xi32>
    memref.store %t, %box[%slot] : memref<2xmemref<4xi32>>
  }
  %u = memref.load %box[%c0] : memref<2xmemref<4xi32>>
  %v = memref.load %box[%c1] : memref<2xmemref<4xi32>>
  %z = memref.load %v[%c0] : memref<4xi32>
  memref.dealloc %u : memref<4xi32>
  memref.dealloc %v : memref<4xi32>
  return %z : i32
}

// -----

// table-of-100
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n100 = arith.constant 100 : index
  %box = memref.alloca() : memref<100xmemref<4xi32>>
  scf.for %i = %c0 to %n100 step %c1 {
    %w = arith.index_cast %i : index to i32
    %a = memref.alloc() : memref<4xi32>
    memref.store %w, %a[%c0] : memref<4xi32>
    memref.store %a, %box[%i] : memref<100xmemref<4xi32>>
  }
  %u = memref.load %box[%n] : memref<100xmemref<4xi32>>
  %z = memref.load %u[%c0] : memref<4xi32>
  scf.for %i = %c0 to %n100 step %c1 {
    %b = memref.load %box[%i] : memref<100xmemref<4xi32>>
    memref.dealloc %b : memref<4xi32>
  }
  return %z : i32
}

// -----

// cache-in-global
memref.global "private" @cache : memref<memref<4xi32>> = uninitialized
func.func private @keep(%m: memref<4xi32>) {
  %g = memref.get_global @cache : memref<memref<4xi32>>
  memref.store %m, %g[] : memref<memref<4xi32>>
  return
}
func.func private @make() -> memref<4xi32> {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  call @keep(%a) : (memref<4xi32>) -> ()
  return %a : memref<4xi32>
}
func.func private @read() -> i32 {
  %c0 = arith.constant 0 : index
  %g = memref.get_global @cache : memref<memref<4xi32>>
  %m = memref.load %g[] : memref<memref<4xi32>>
  %x = memref.load %m[%c0] : memref<4xi32>
  return %x : i32
}
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k7 = arith.constant 7 : i32
  %a = call @make() : () -> memref<4xi32>
  %b = bufferization.clone %a : memref<4xi32> to memref<4xi32>
  memref.store %k7, %b[%c0] : memref<4xi32>
  %y = memref.load %b[%c0] : memref<4xi32>
  memref.dealloc %b : memref<4xi32>
  %x = call @read() : () -> i32
  memref.dealloc %a : memref<4xi32>
  %z = arith.subi %x, %y : i32
  return %z : i32
}

// -----

// stack-lent-through-global
memref.global "private" @current : memref<memref<4xi32>> = uninitialized
func.func private @read() -> i32 {
  %c0 = arith.constant 0 : index
  %g = memref.get_global @current : memref<memref<4xi32>>
  %m = memref.load %g[] : memref<memref<4xi32>>
  %x = memref.load %m[%c0] : memref<4xi32>
  return %x : i32
}
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %s = memref.alloca() : memref<4xi32>
  memref.store %k3, %s[%c0] : memref<4xi32>
  %g = memref.get_global @current : memref<memref<4xi32>>
  memref.store %s, %g[] : memref<memref<4xi32>>
  %x = call @read() : () -> i32
  return %x : i32
}

// -----

// stack-in-heap-box
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %s = memref.alloca() : memref<4xi32>
  memref.store %k3, %s[%c0] : memref<4xi32>
  %box = memref.alloc() : memref<2xmemref<4xi32>>
  %part = memref.subview %box[0] [1] [1] : memref<2xmemref<4xi32>> to memref<1xmemref<4xi32>, strided<[1]>>
  memref.store %s, %part[%c0] : memref<1xmemref<4xi32>, strided<[1]>>
  %m = memref.load %box[%c0] : memref<2xmemref<4xi32>>
  %x = memref.load %m[%c0] : memref<4xi32>
  memref.dealloc %box : memref<2xmemref<4xi32>>
  return %x : i32
}

// -----

// free-through-pointer-test
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  memref.store %k7, %b[%c0] : memref<4xi32>
  %u = arith.select %p, %a, %b : memref<4xi32>
  %pu = memref.extract_aligned_pointer_as_index %u : memref<4xi32> -> index
  %pa = memref.extract_aligned_pointer_as_index %a : memref<4xi32> -> index
  %d = arith.subi %pu, %pa : index
  %same = arith.cmpi eq, %d, %c0 : index
  %other = arith.select %same, %b, %a : memref<4xi32>
  memref.dealloc %u : memref<4xi32>
  memref.dealloc %other : memref<4xi32>
  return %k1 : i32
}

// -----

// views-have-different-pointers
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %raw = memref.alloc() : memref<32xi8>
  %n16 = arith.constant 16 : index
  %u = memref.view %raw[%c0][] : memref<32xi8> to memref<4xi32>
  %v = memref.view %raw[%n16][] : memref<32xi8> to memref<4xi32>
  %pu = memref.extract_aligned_pointer_as_index %u : memref<4xi32> -> index
  %pv = memref.extract_aligned_pointer_as_index %v : memref<4xi32> -> index
  %differ = arith.cmpi ne, %pu, %pv : index
  scf.if %differ {
    memref.dealloc %raw : memref<32xi8>
  }
  return %k1 : i32
}

// -----

// allocation-is-not-null
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %pa = memref.extract_aligned_pointer_as_index %a : memref<4xi32> -> index
  %some = arith.cmpi ne, %pa, %c0 : index
  scf.if %some {
    memref.dealloc %a : memref<4xi32>
  }
  return %k1 : i32
}
