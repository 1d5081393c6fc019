// free-on-last-iteration
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %end = arith.addi %n, %c1 : index
  %s = scf.for %i = %c0 to %end step %c1 iter_args(%acc = %k1) -> i32 {
    %x = memref.load %a[%c0] : memref<4xi32>
    %last = arith.cmpi eq, %i, %n : index
    scf.if %last {
      memref.dealloc %a : memref<4xi32>
    }
    %y = arith.addi %acc, %x : i32
    scf.yield %y : i32
  }
  return %s : i32
}

// -----

// free-on-first-iteration
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  scf.for %i = %c0 to %c3 step %c1 {
    %first = arith.cmpi eq, %i, %c0 : index
    scf.if %first {
      memref.dealloc %a : memref<4xi32>
    }
  }
  return %k1 : i32
}

// -----

// free-on-tenth-iteration
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %c9 = arith.constant 9 : index
  %c20 = arith.constant 20 : index
  scf.for %i = %c0 to %c20 step %c1 {
    %hit = arith.cmpi eq, %i, %c9 : index
    scf.if %hit {
      memref.dealloc %a : memref<4xi32>
    }
  }
  return %k1 : i32
}

// -----

// zero-trip-guard
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %b = scf.for %i = %c0 to %n step %c1 iter_args(%cur = %a) -> memref<4xi32> {
    %t = memref.alloc() : memref<4xi32>
    memref.store %k7, %t[%c0] : memref<4xi32>
    %later = arith.cmpi ne, %i, %c0 : index
    scf.if %later {
      memref.dealloc %cur : memref<4xi32>
    }
    scf.yield %t : memref<4xi32>
  }
  %x = memref.load %b[%c0] : memref<4xi32>
  %ran = arith.cmpi sgt, %n, %c0 : index
  scf.if %ran {
    memref.dealloc %b : memref<4xi32>
  }
  memref.dealloc %a : memref<4xi32>
  return %x : i32
}

// -----

// last-of-100
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %n100 = arith.constant 100 : index
  %n99 = arith.constant 99 : index
  scf.for %i = %c0 to %n100 step %c1 {
    %hit = arith.cmpi eq, %i, %n99 : index
    scf.if %hit {
      memref.dealloc %a : memref<4xi32>
    }
  }
  return %k1 : i32
}

// -----

// last-guarded
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %m = arith.subi %n, %c1 : index
  scf.for %i = %c0 to %n step %c1 {
    %hit = arith.cmpi eq, %i, %m : index
    scf.if %hit {
      memref.dealloc %a : memref<4xi32>
    }
  }
  %none = arith.cmpi sle, %n, %c0 : index
  scf.if %none {
    memref.dealloc %a : memref<4xi32>
  }
  return %k1 : i32
}

// -----

// last-by-next
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %m = arith.maxsi %n, %c1 : index
  scf.for %i = %c0 to %m step %c1 {
    %j = arith.addi %i, %c1 : index
    %hit = arith.cmpi sge, %j, %m : index
    scf.if %hit {
      memref.dealloc %a : memref<4xi32>
    }
  }
  return %k1 : i32
}

// -----

// first-of-max
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %m = arith.maxui %n, %c1 : index
  scf.for unsigned %i = %c0 to %m step %c1 {
    %hit = arith.cmpi eq, %i, %c0 : index
    scf.if %hit {
      memref.dealloc %a : memref<4xi32>
    }
  }
  return %k1 : i32
}

// -----

// first-of-n-to-n-plus-2
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %m = arith.addi %n, %c2 : index
  scf.for %i = %n to %m step %c1 {
    %hit = arith.cmpi eq, %i, %n : index
    scf.if %hit {
      memref.dealloc %a : memref<4xi32>
    }
  }
  return %k1 : i32
}

// -----

// first-of-dim
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %len = memref.dim %a, %c0 : memref<4xi32>
  scf.for %i = %c0 to %len step %c1 {
    %hit = arith.cmpi eq, %i, %c0 : index
    scf.if %hit {
      memref.dealloc %a : memref<4xi32>
    }
  }
  return %k1 : i32
}

// -----

// first-of-square
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %sq = arith.muli %n, %n overflow<nsw> : index
  %m = arith.ori %sq, %c1 : index
  scf.for %i = %c0 to %m step %c1 {
    %hit = arith.cmpi eq, %i, %c0 : index
    scf.if %hit {
      memref.dealloc %a : memref<4xi32>
    }
  }
  return %k1 : i32
}

// -----

// one-trip-by-step
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %m = arith.addi %n, %c1 : index
  %true = arith.constant true
  scf.for %i = %n to %m step %c3 {
    %hit = arith.andi %true, %true : i1
    scf.if %hit {
      memref.dealloc %a : memref<4xi32>
    }
  }
  return %k1 : i32
}

// -----

// one-trip-dynamic-step
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %m = arith.maxsi %n, %c1 : index
  %true = arith.constant true
  scf.for %i = %c0 to %m step %m {
    %hit = arith.andi %true, %true : i1
    scf.if %hit {
      memref.dealloc %a : memref<4xi32>
    }
  }
  return %k1 : i32
}

// -----

// affine-min-bound
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %m = affine.max affine_map<()[s] -> (s, 1)>()[%n]
  affine.for %i = 0 to %m {
    %hit = arith.cmpi eq, %i, %c0 : index
    scf.if %hit {
      memref.dealloc %a : memref<4xi32>
    }
  }
  return %k1 : i32
}

// -----

// chosen-iteration
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %m = arith.remui %n, %c3 : index
  scf.for %i = %c0 to %c3 step %c1 {
    %hit = arith.cmpi eq, %i, %m : index
    scf.if %hit {
      memref.dealloc %a : memref<4xi32>
    }
  }
  return %k1 : i32
}

// -----

// narrow-wraps
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %w = arith.index_cast %n : index to i2
  %one = arith.constant 1 : i2
  %zero = arith.constant 0 : i2
  %o = scf.for %i = %c0 to %c3 step %c1 iter_args(%u = %w) -> i2 {
    %hit = arith.cmpi eq, %u, %zero : i2
    scf.if %hit {
      memref.dealloc %a : memref<4xi32>
    }
    %v = arith.addi %u, %one : i2
    scf.yield %v : i2
  }
  %late = arith.cmpi eq, %o, %zero : i2
  scf.if %late {
    memref.dealloc %a : memref<4xi32>
  }
  return %k1 : i32
}

// -----

// ping-pong-by-parity
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %s = memref.alloca() : memref<4xi32>
  memref.store %k1, %s[%c0] : memref<4xi32>
  %o:2 = scf.for %i = %c0 to %n step %c1 iter_args(%u = %a, %v = %s) -> (memref<4xi32>, memref<4xi32>) {
    scf.yield %v, %u : memref<4xi32>, memref<4xi32>
  }
  %m = arith.remsi %n, %c2 : index
  %odd = arith.cmpi eq, %m, %c1 : index
  %heap = arith.select %odd, %o#1, %o#0 : memref<4xi32>
  memref.dealloc %heap : memref<4xi32>
  return %k1 : i32
}

// -----

// break-after-free
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %o = scf.while (%i = %c0) : (index) -> index {
    %x = memref.load %a[%c0] : memref<4xi32>
    %stop = arith.cmpi sge, %i, %n : index
    scf.if %stop {
      memref.dealloc %a : memref<4xi32>
    }
    %go = arith.cmpi slt, %i, %n : index
    scf.condition(%go) %i : index
  } do {
  ^bb0(%i: index):
    %j = arith.addi %i, %c1 : index
    scf.yield %j : index
  }
  return %k1 : i32
}

// -----

// countdown-after-free
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %o = scf.while (%i = %c3) : (index) -> index {
    %go = arith.cmpi ne, %i, %c0 : index
    scf.condition(%go) %i : index
  } do {
  ^bb0(%i: index):
    %x = memref.load %a[%c0] : memref<4xi32>
    %j = arith.subi %i, %c1 : index
    %stop = arith.cmpi eq, %j, %c0 : index
    scf.if %stop {
      memref.dealloc %a : memref<4xi32>
    }
    scf.yield %j : index
  }
  return %k1 : i32
}

// -----

// two-loops-same-count
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %s = memref.alloca() : memref<4xi32>
  %b = scf.for %i = %c0 to %n step %c1 iter_args(%cur = %s) -> memref<4xi32> {
    %first = arith.cmpi eq, %i, %c0 : index
    %t = scf.if %first -> memref<4xi32> {
      %u = memref.alloc() : memref<4xi32>
      memref.store %k7, %u[%c0] : memref<4xi32>
      scf.yield %u : memref<4xi32>
    } else {
      scf.yield %cur : memref<4xi32>
    }
    scf.yield %t : memref<4xi32>
  }
  scf.for %i = %c0 to %n step %c1 {
    %first = arith.cmpi eq, %i, %c0 : index
    scf.if %first {
      memref.dealloc %b : memref<4xi32>
    }
  }
  return %k1 : i32
}

// -----

// counter-from-loop
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %count = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %c0) -> index {
    %j = arith.addi %acc, %c1 : index
    scf.yield %j : index
  }
  %f = arith.cmpi sgt, %count, %c0 : index
  scf.if %f {
    memref.dealloc %a : memref<4xi32>
  }
  %g = arith.cmpi sle, %n, %c0 : index
  scf.if %g {
    memref.dealloc %a : memref<4xi32>
  }
  return %k1 : i32
}

// -----

// counter-from-constant-loop
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %count = scf.for %i = %c0 to %c3 step %c1 iter_args(%acc = %c0) -> index {
    %j = arith.addi %acc, %c1 : index
    scf.yield %j : index
  }
  %f = arith.cmpi eq, %count, %c3 : index
  scf.if %f {
    memref.dealloc %a : memref<4xi32>
  }
  return %k1 : i32
}
