// complementary-compares
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %x = memref.load %a[%c0] : memref<4xi32>
  %lo = arith.cmpi ult, %n, %c2 : index
  %hi = arith.cmpi uge, %n, %c2 : index
  scf.if %lo {
    memref.dealloc %a : memref<4xi32>
  }
  scf.if %hi {
    memref.dealloc %a : memref<4xi32>
  }
  return %x : i32
}

// -----

// complementary-compares-of-two-values
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %x = memref.load %a[%c0] : memref<4xi32>
  %m = arith.index_castui %p : i1 to index
  %lo = arith.cmpi slt, %n, %m : index
  %hi = arith.cmpi sle, %m, %n : index
  scf.if %lo {
    memref.dealloc %a : memref<4xi32>
  }
  scf.if %hi {
    memref.dealloc %a : memref<4xi32>
  }
  return %x : i32
}

// -----

// complementary-parity
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %x = memref.load %a[%c0] : memref<4xi32>
  %m = arith.remui %n, %c2 : index
  %even = arith.cmpi eq, %m, %c0 : index
  %odd = arith.cmpi eq, %m, %c1 : index
  scf.if %even {
    memref.dealloc %a : memref<4xi32>
  }
  scf.if %odd {
    memref.dealloc %a : memref<4xi32>
  }
  return %x : i32
}

// -----

// complementary-recomputed
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %x = memref.load %a[%c0] : memref<4xi32>
  %m1 = arith.addi %n, %c1 : index
  %lo = arith.cmpi slt, %m1, %c2 : index
  %hi = arith.cmpi sge, %n, %c1 : index
  scf.if %lo {
    memref.dealloc %a : memref<4xi32>
  }
  scf.if %hi {
    memref.dealloc %a : memref<4xi32>
  }
  return %x : i32
}

// -----

// complementary-floats
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %x = memref.load %a[%c0] : memref<4xi32>
  %w = arith.index_cast %n : index to i32
  %f = arith.sitofp %w : i32 to f32
  %h = arith.constant 1.5 : f32
  %lo = arith.cmpf olt, %f, %h : f32
  %hi = arith.cmpf uge, %f, %h : f32
  scf.if %lo {
    memref.dealloc %a : memref<4xi32>
  }
  scf.if %hi {
    memref.dealloc %a : memref<4xi32>
  }
  return %x : i32
}

// -----

// flag-as-integer
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %b, %own = scf.if %p -> (memref<4xi32>, i32) {
    %t = memref.alloc() : memref<4xi32>
    memref.store %k7, %t[%c0] : memref<4xi32>
    scf.yield %t, %k1 : memref<4xi32>, i32
  } else {
    scf.yield %a, %k3 : memref<4xi32>, i32
  }
  %x = memref.load %b[%c0] : memref<4xi32>
  %c = arith.cmpi eq, %own, %k1 : i32
  scf.if %c {
    memref.dealloc %b : memref<4xi32>
  }
  memref.dealloc %a : memref<4xi32>
  return %x : i32
}

// -----

// flag-widened
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %b = scf.if %p -> memref<4xi32> {
    %t = memref.alloc() : memref<4xi32>
    memref.store %k7, %t[%c0] : memref<4xi32>
    scf.yield %t : memref<4xi32>
  } else {
    scf.yield %a : memref<4xi32>
  }
  %x = memref.load %b[%c0] : memref<4xi32>
  %w = arith.extui %p : i1 to i32
  %c = arith.cmpi eq, %w, %k1 : i32
  scf.if %c {
    memref.dealloc %b : memref<4xi32>
  }
  memref.dealloc %a : memref<4xi32>
  return %x : i32
}

// -----

// flag-in-memory
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %cell = memref.alloca() : memref<i1>
  memref.store %p, %cell[] : memref<i1>
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %x = memref.load %a[%c0] : memref<4xi32>
  scf.if %p {
    memref.dealloc %a : memref<4xi32>
  }
  %f = memref.load %cell[] : memref<i1>
  scf.if %f {
  } else {
    memref.dealloc %a : memref<4xi32>
  }
  return %x : i32
}

// -----

// flag-loaded-twice
func.func private @f(%flags: memref<i1>) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %x = memref.load %a[%c0] : memref<4xi32>
  %f = memref.load %flags[] : memref<i1>
  scf.if %f {
    memref.dealloc %a : memref<4xi32>
  }
  %g = memref.load %flags[] : memref<i1>
  scf.if %g {
  } else {
    memref.dealloc %a : memref<4xi32>
  }
  return %x : i32
}
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %cell = memref.alloca() : memref<i1>
  memref.store %p, %cell[] : memref<i1>
  %x = call @f(%cell) : (memref<i1>) -> i32
  return %x : i32
}

// -----

// flag-from-pure-call
func.func private @big(%n: index) -> i1 {
  %c1 = arith.constant 1 : index
  %b = arith.cmpi sgt, %n, %c1 : index
  return %b : i1
}
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %x = memref.load %a[%c0] : memref<4xi32>
  %f = call @big(%n) : (index) -> i1
  scf.if %f {
    memref.dealloc %a : memref<4xi32>
  }
  %g = call @big(%n) : (index) -> i1
  scf.if %g {
  } else {
    memref.dealloc %a : memref<4xi32>
  }
  return %x : i32
}

// -----

// affine-if-twice
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %x = memref.load %a[%c0] : memref<4xi32>
  affine.if affine_set<()[s] : (s - 2 >= 0)>()[%n] {
    memref.dealloc %a : memref<4xi32>
  }
  affine.if affine_set<()[s] : (1 - s >= 0)>()[%n] {
    memref.dealloc %a : memref<4xi32>
  }
  return %x : i32
}

// -----

// constant-global-flag
memref.global "private" constant @always : memref<i1> = dense<true>
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %g = memref.get_global @always : memref<i1>
  %f = memref.load %g[] : memref<i1>
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  scf.if %f {
    memref.dealloc %a : memref<4xi32>
  }
  return %k1 : i32
}

// -----

// condition-on-known-contents
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %x = memref.load %a[%c0] : memref<4xi32>
  %f = arith.cmpi eq, %x, %k3 : i32
  scf.if %f {
    memref.dealloc %a : memref<4xi32>
  }
  return %k1 : i32
}

// -----

// dim-equals-size
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %s = memref.alloca(%c1) : memref<?xi32>
  %big = arith.cmpi ugt, %n, %c1 : index
  %b = scf.if %big -> memref<?xi32> {
    %t = memref.alloc(%n) : memref<?xi32>
    scf.yield %t : memref<?xi32>
  } else {
    scf.yield %s : memref<?xi32>
  }
  %len = memref.dim %b, %c0 : memref<?xi32>
  %heap = arith.cmpi ugt, %len, %c1 : index
  scf.if %heap {
    memref.dealloc %b : memref<?xi32>
  }
  return %k1 : i32
}

// -----

// tag-in-the-buffer
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %s = memref.alloca() : memref<4xi32>
  memref.store %k1, %s[%c0] : memref<4xi32>
  %b = scf.if %p -> memref<4xi32> {
    %t = memref.alloc() : memref<4xi32>
    memref.store %k7, %t[%c0] : memref<4xi32>
    scf.yield %t : memref<4xi32>
  } else {
    scf.yield %s : memref<4xi32>
  }
  %x = memref.load %b[%c0] : memref<4xi32>
  %heap = arith.cmpi eq, %x, %k7 : i32
  scf.if %heap {
    memref.dealloc %b : memref<4xi32>
  }
  return %x : i32
}

// -----

// switch-then-compare
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  scf.index_switch %n
  case 1 {
    memref.dealloc %a : memref<4xi32>
    scf.yield
  }
  default {
  }
  %w = arith.index_cast %n : index to i32
  %f = arith.cmpi ne, %w, %k1 : i32
  scf.if %f {
    memref.dealloc %a : memref<4xi32>
  }
  return %k1 : i32
}

// -----

// transitive-compare
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %u = arith.index_castui %p : i1 to index
  %v = arith.index_castui %q : i1 to index
  %f = arith.cmpi slt, %n, %u : index
  %g = arith.cmpi slt, %u, %v : index
  %h = arith.cmpi sle, %v, %n : index
  %fg = arith.andi %f, %g : i1
  %never = arith.andi %fg, %h : i1
  scf.if %never {
    memref.dealloc %a : memref<4xi32>
  }
  memref.dealloc %a : memref<4xi32>
  return %k1 : i32
}

// -----

// bit-test
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %bit = arith.andi %n, %c1 : index
  %two = arith.cmpi eq, %bit, %c2 : index
  scf.if %two {
    memref.dealloc %a : memref<4xi32>
  }
  memref.dealloc %a : memref<4xi32>
  return %k1 : i32
}

// -----

// remainder-range
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %m = arith.remui %n, %c2 : index
  scf.index_switch %m
  case 0 {
    memref.dealloc %a : memref<4xi32>
    scf.yield
  }
  case 1 {
    memref.dealloc %a : memref<4xi32>
    scf.yield
  }
  default {
  }
  return %k1 : i32
}
