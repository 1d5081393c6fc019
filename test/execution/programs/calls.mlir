// recursion-local
func.func private @f(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %w = arith.index_cast %n : index to i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %w, %a[%c0] : memref<4xi32>
  %more = arith.cmpi sgt, %n, %c0 : index
  %y = scf.if %more -> i32 {
    %m = arith.subi %n, %c1 : index
    %v = func.call @g(%m) : (index) -> i32
    scf.yield %v : i32
  } else {
    scf.yield %k1 : i32
  }
  %x = memref.load %a[%c0] : memref<4xi32>
  memref.dealloc %a : memref<4xi32>
  %z = arith.addi %x, %y : i32
  return %z : i32
}
func.func private @g(%n: index) -> i32 {
  %v = call @f(%n) : (index) -> i32
  return %v : i32
}
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %v = call @f(%n) : (index) -> i32
  return %v : i32
}

// -----

// recursion-indirect
func.func private @apply(%f: (index) -> i32, %n: index) -> i32 {
  %v = func.call_indirect %f(%n) : (index) -> i32
  return %v : i32
}
func.func private @get() -> ((index) -> i32) {
  %f = func.constant @f : (index) -> i32
  return %f : (index) -> i32
}
func.func private @f(%n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %w = arith.index_cast %n : index to i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %w, %a[%c0] : memref<4xi32>
  %more = arith.cmpi sgt, %n, %c0 : index
  %y = scf.if %more -> i32 {
    %m = arith.subi %n, %c1 : index
    %self = func.call @get() : () -> ((index) -> i32)
    %v = func.call @apply(%self, %m) : ((index) -> i32, index) -> i32
    scf.yield %v : i32
  } else {
    scf.yield %k1 : i32
  }
  %x = memref.load %a[%c0] : memref<4xi32>
  memref.dealloc %a : memref<4xi32>
  %z = arith.addi %x, %y : i32
  return %z : i32
}
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %v = call @f(%n) : (index) -> i32
  return %v : i32
}

// -----

// recursion-consumes
func.func private @f(%m: memref<4xi32>, %n: index) -> memref<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %more = arith.cmpi sgt, %n, %c0 : index
  %o = scf.if %more -> memref<4xi32> {
    %t = memref.alloc() : memref<4xi32>
    memref.store %k7, %t[%c0] : memref<4xi32>
    %x = memref.load %m[%c0] : memref<4xi32>
    %y = arith.addi %x, %k1 : i32
    memref.store %y, %t[%c0] : memref<4xi32>
    memref.dealloc %m : memref<4xi32>
    %j = arith.subi %n, %c1 : index
    %v = func.call @f(%t, %j) : (memref<4xi32>, index) -> memref<4xi32>
    scf.yield %v : memref<4xi32>
  } else {
    scf.yield %m : memref<4xi32>
  }
  return %o : memref<4xi32>
}
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %b = call @f(%a, %n) : (memref<4xi32>, index) -> memref<4xi32>
  %x = memref.load %b[%c0] : memref<4xi32>
  memref.dealloc %b : memref<4xi32>
  return %x : i32
}

// -----

// callee-frees-under-flag
func.func private @f(%m: memref<4xi32>, %own: i1) {
  scf.if %own {
    memref.dealloc %m : memref<4xi32>
  }
  return
}
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %x = memref.load %a[%c0] : memref<4xi32>
  call @f(%a, %p) : (memref<4xi32>, i1) -> ()
  %true = arith.constant true
  %np = arith.xori %p, %true : i1
  call @f(%a, %np) : (memref<4xi32>, i1) -> ()
  return %x : i32
}

// -----

// callee-returns-one-buffer-twice
func.func private @f(%p: i1) -> (memref<4xi32>, memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %b = scf.if %p -> memref<4xi32> {
    scf.yield %a : memref<4xi32>
  } else {
    %t = memref.alloc() : memref<4xi32>
    memref.store %k7, %t[%c0] : memref<4xi32>
    scf.yield %t : memref<4xi32>
  }
  return %a, %b : memref<4xi32>, memref<4xi32>
}
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %a, %b = call @f(%p) : (i1) -> (memref<4xi32>, memref<4xi32>)
  %x = memref.load %b[%c0] : memref<4xi32>
  memref.dealloc %a : memref<4xi32>
  scf.if %p {
  } else {
    memref.dealloc %b : memref<4xi32>
  }
  return %x : i32
}

// -----

// callee-frees-then-reads-same
func.func private @f(%a: memref<4xi32>, %b: memref<4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %x = memref.load %b[%c0] : memref<4xi32>
  memref.dealloc %a : memref<4xi32>
  return %x : i32
}
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %x = call @f(%a, %a) : (memref<4xi32>, memref<4xi32>) -> i32
  return %x : i32
}

// -----

// refcount
func.func private @release(%m: memref<4xi32>, %count: memref<i32>) {
  %k1 = arith.constant 1 : i32
  %old = memref.load %count[] : memref<i32>
  %new = arith.subi %old, %k1 : i32
  memref.store %new, %count[] : memref<i32>
  %last = arith.cmpi eq, %old, %k1 : i32
  scf.if %last {
    memref.dealloc %m : memref<4xi32>
  }
  return
}
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %count = memref.alloca() : memref<i32>
  %k2 = arith.constant 2 : i32
  memref.store %k2, %count[] : memref<i32>
  call @release(%a, %count) : (memref<4xi32>, memref<i32>) -> ()
  %x = memref.load %a[%c0] : memref<4xi32>
  call @release(%a, %count) : (memref<4xi32>, memref<i32>) -> ()
  return %x : i32
}

// -----

// global-flag
memref.global "private" @done : memref<i1> = uninitialized
func.func private @once(%m: memref<4xi32>) {
  %g = memref.get_global @done : memref<i1>
  %true = arith.constant true
  %was = memref.load %g[] : memref<i1>
  scf.if %was {
  } else {
    memref.dealloc %m : memref<4xi32>
    memref.store %true, %g[] : memref<i1>
  }
  return
}
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %g = memref.get_global @done : memref<i1>
  %false = arith.constant false
  memref.store %false, %g[] : memref<i1>
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  call @once(%a) : (memref<4xi32>) -> ()
  call @once(%a) : (memref<4xi32>) -> ()
  return %k1 : i32
}

// -----

// callee-returns-constant
func.func private @three() -> index {
  %c3 = arith.constant 3 : index
  return %c3 : index
}
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %m = call @three() : () -> index
  %f = arith.cmpi eq, %m, %c3 : index
  scf.if %f {
    memref.dealloc %a : memref<4xi32>
  }
  return %k1 : i32
}

// -----

// status-code
func.func private @try(%m: memref<4xi32>, %p: i1) -> i32 {
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %s = scf.if %p -> i32 {
    memref.dealloc %m : memref<4xi32>
    scf.yield %k1 : i32
  } else {
    scf.yield %k3 : i32
  }
  return %s : i32
}
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %s = call @try(%a, %p) : (memref<4xi32>, i1) -> i32
  %f = arith.cmpi ne, %s, %k1 : i32
  scf.if %f {
    memref.dealloc %a : memref<4xi32>
  }
  return %s : i32
}

// -----

// callee-frees-by-size
func.func private @big(%m: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %len = memref.dim %m, %c0 : memref<?xi32>
  %f = arith.cmpi ugt, %len, %c1 : index
  scf.if %f {
    memref.dealloc %m : memref<?xi32>
  }
  return
}
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %a = memref.alloc(%n) : memref<?xi32>
  call @big(%a) : (memref<?xi32>) -> ()
  %f = arith.cmpi ule, %n, %c1 : index
  scf.if %f {
    memref.dealloc %a : memref<?xi32>
  }
  return %k1 : i32
}

// -----

// freed-buffer-only-measured
func.func private @length(%m: memref<?xi32>) -> index {
  %c0 = arith.constant 0 : index
  %len = memref.dim %m, %c0 : memref<?xi32>
  return %len : index
}
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %a = memref.alloc(%n) : memref<?xi32>
  memref.dealloc %a : memref<?xi32>
  %len = call @length(%a) : (memref<?xi32>) -> index
  %w = arith.index_cast %len : index to i32
  return %w : i32
}

// -----

// callee-loop-frees-once
func.func private @drain(%m: memref<4xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %first = arith.cmpi eq, %i, %c0 : index
    scf.if %first {
      memref.dealloc %m : memref<4xi32>
    }
  }
  return
}
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  call @drain(%a, %c2) : (memref<4xi32>, index) -> ()
  return %k1 : i32
}

// -----

// callee-compares-two-arguments
func.func private @maybe(%m: memref<4xi32>, %i: index, %j: index) {
  %f = arith.cmpi slt, %i, %j : index
  scf.if %f {
    memref.dealloc %m : memref<4xi32>
  }
  return
}
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  call @maybe(%a, %n, %c2) : (memref<4xi32>, index, index) -> ()
  call @maybe(%a, %c1, %n) : (memref<4xi32>, index, index) -> ()
  return %k1 : i32
}

// -----

// private-callee-fixed-count
func.func private @grow(%m: memref<4xi32>, %n: index) -> memref<4xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k7 = arith.constant 7 : i32
  %b = scf.for %i = %c0 to %n step %c1 iter_args(%cur = %m) -> memref<4xi32> {
    %t = memref.alloc() : memref<4xi32>
    memref.store %k7, %t[%c0] : memref<4xi32>
    %later = arith.cmpi ne, %i, %c0 : index
    scf.if %later {
      memref.dealloc %cur : memref<4xi32>
    }
    scf.yield %t : memref<4xi32>
  }
  return %b : memref<4xi32>
}
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %s = memref.alloca() : memref<4xi32>
  %m = arith.addi %n, %c1 : index
  %b = call @grow(%s, %c3) : (memref<4xi32>, index) -> memref<4xi32>
  %x = memref.load %b[%c0] : memref<4xi32>
  memref.dealloc %b : memref<4xi32>
  return %x : i32
}
