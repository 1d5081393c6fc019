// cf-loop-carried
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k1, %a[%c0] : memref<4xi32>
  cf.br ^head(%c0, %a : index, memref<4xi32>)
^head(%i: index, %cur: memref<4xi32>):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^body, ^exit
^body:
  %b = memref.alloc() : memref<4xi32>
  memref.store %k7, %b[%c0] : memref<4xi32>
  %x = memref.load %cur[%c0] : memref<4xi32>
  %y = arith.addi %x, %k3 : i32
  memref.store %y, %b[%c0] : memref<4xi32>
  memref.dealloc %cur : memref<4xi32>
  %j = arith.addi %i, %c1 : index
  cf.br ^head(%j, %b : index, memref<4xi32>)
^exit:
  %z = memref.load %cur[%c0] : memref<4xi32>
  memref.dealloc %cur : memref<4xi32>
  return %z : i32
}

// -----

// cf-loop-outer-buffer
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  cf.br ^head(%c0, %k1 : index, i32)
^head(%i: index, %s: i32):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^body, ^exit
^body:
  %x = memref.load %a[%c0] : memref<4xi32>
  %t = memref.alloc() : memref<4xi32>
  memref.store %k7, %t[%c0] : memref<4xi32>
  %y = memref.load %t[%c0] : memref<4xi32>
  memref.dealloc %t : memref<4xi32>
  %u = arith.muli %s, %x : i32
  %v = arith.addi %u, %y : i32
  %j = arith.addi %i, %c1 : index
  cf.br ^head(%j, %v : index, i32)
^exit:
  memref.dealloc %a : memref<4xi32>
  return %s : i32
}

// -----

// cf-irreducible
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  cf.cond_br %p, ^one(%c0, %k1 : index, i32), ^two(%c0, %k1 : index, i32)
^one(%i: index, %s: i32):
  %x = memref.load %a[%c0] : memref<4xi32>
  %u = arith.muli %s, %x : i32
  %j = arith.addi %i, %c1 : index
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^two(%j, %u : index, i32), ^exit(%u : i32)
^two(%i2: index, %s2: i32):
  %t = memref.alloc() : memref<4xi32>
  memref.store %k7, %t[%c0] : memref<4xi32>
  %y = memref.load %t[%c0] : memref<4xi32>
  memref.dealloc %t : memref<4xi32>
  %v = arith.addi %s2, %y : i32
  cf.br ^one(%i2, %v : index, i32)
^exit(%z: i32):
  memref.dealloc %a : memref<4xi32>
  return %z : i32
}

// -----

// cf-switch
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  memref.store %k7, %b[%c0] : memref<4xi32>
  %w = arith.index_cast %n : index to i32
  cf.switch %w : i32, [default: ^d(%a, %b : memref<4xi32>, memref<4xi32>), 0: ^d(%b, %a : memref<4xi32>, memref<4xi32>), 1: ^e]
^d(%u: memref<4xi32>, %v: memref<4xi32>):
  memref.dealloc %u : memref<4xi32>
  %t = memref.alloc() : memref<4xi32>
  memref.store %k1, %t[%c0] : memref<4xi32>
  %x = memref.load %v[%c0] : memref<4xi32>
  %y = memref.load %t[%c0] : memref<4xi32>
  memref.dealloc %v : memref<4xi32>
  memref.dealloc %t : memref<4xi32>
  %z = arith.addi %x, %y : i32
  return %z : i32
^e:
  memref.dealloc %a : memref<4xi32>
  memref.dealloc %b : memref<4xi32>
  return %k1 : i32
}

// -----

// cf-same-successor-twice
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  memref.store %k7, %b[%c0] : memref<4xi32>
  cf.cond_br %p, ^d(%a, %b : memref<4xi32>, memref<4xi32>), ^d(%b, %a : memref<4xi32>, memref<4xi32>)
^d(%u: memref<4xi32>, %v: memref<4xi32>):
  memref.dealloc %u : memref<4xi32>
  %x = memref.load %v[%c0] : memref<4xi32>
  memref.dealloc %v : memref<4xi32>
  return %x : i32
}

// -----

// cf-blocks-out-of-order
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  cf.br ^first
^last:
  %x = memref.load %a[%c0] : memref<4xi32>
  memref.dealloc %a : memref<4xi32>
  %z = arith.addi %x, %y : i32
  return %z : i32
^first:
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  cf.br ^mid
^mid:
  %t = memref.alloc() : memref<4xi32>
  memref.store %k7, %t[%c0] : memref<4xi32>
  %y = memref.load %t[%c0] : memref<4xi32>
  memref.dealloc %t : memref<4xi32>
  cf.br ^last
}

// -----

// cf-early-exit-in-loop
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k3 = arith.constant 3 : i32
  cf.br ^head(%c0 : index)
^head(%i: index):
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %stop = arith.cmpi eq, %i, %n : index
  cf.cond_br %stop, ^exit, ^latch
^latch:
  memref.dealloc %a : memref<4xi32>
  %j = arith.addi %i, %c1 : index
  cf.br ^head(%j : index)
^exit:
  %x = memref.load %a[%c0] : memref<4xi32>
  memref.dealloc %a : memref<4xi32>
  return %x : i32
}

// -----

// index-switch
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %b = scf.index_switch %n -> memref<4xi32>
  case 0 {
    scf.yield %a : memref<4xi32>
  }
  case 2 {
    %t = memref.alloc() : memref<4xi32>
    memref.store %k7, %t[%c0] : memref<4xi32>
    memref.dealloc %a : memref<4xi32>
    scf.yield %t : memref<4xi32>
  }
  default {
    %t = memref.alloc() : memref<4xi32>
    memref.store %k1, %t[%c0] : memref<4xi32>
    memref.dealloc %a : memref<4xi32>
    scf.yield %t : memref<4xi32>
  }
  %x = memref.load %b[%c0] : memref<4xi32>
  memref.dealloc %b : memref<4xi32>
  return %x : i32
}

// -----

// execute-region
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %b = scf.execute_region -> memref<4xi32> {
    %a = memref.alloc() : memref<4xi32>
    memref.store %k3, %a[%c0] : memref<4xi32>
    cf.cond_br %p, ^x, ^y
  ^x:
    scf.yield %a : memref<4xi32>
  ^y:
    %t = memref.alloc() : memref<4xi32>
    memref.store %k7, %t[%c0] : memref<4xi32>
    memref.dealloc %a : memref<4xi32>
    scf.yield %t : memref<4xi32>
  }
  %x = memref.load %b[%c0] : memref<4xi32>
  memref.dealloc %b : memref<4xi32>
  return %x : i32
}

// -----

// rotate-three
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k1, %a[%c0] : memref<4xi32>
  %b = memref.alloc() : memref<4xi32>
  memref.store %k3, %b[%c0] : memref<4xi32>
  %c = memref.alloc() : memref<4xi32>
  memref.store %k7, %c[%c0] : memref<4xi32>
  %o:3 = scf.for %i = %c0 to %n step %c1 iter_args(%u = %a, %v = %b, %w = %c) -> (memref<4xi32>, memref<4xi32>, memref<4xi32>) {
    %x = memref.load %u[%c0] : memref<4xi32>
    %y = memref.load %v[%c0] : memref<4xi32>
    %z = arith.addi %x, %y : i32
    memref.store %z, %w[%c0] : memref<4xi32>
    scf.yield %v, %w, %u : memref<4xi32>, memref<4xi32>, memref<4xi32>
  }
  memref.dealloc %o#0 : memref<4xi32>
  %t = memref.alloc() : memref<4xi32>
  memref.store %k1, %t[%c0] : memref<4xi32>
  %x = memref.load %o#1[%c0] : memref<4xi32>
  memref.dealloc %o#1 : memref<4xi32>
  memref.dealloc %o#2 : memref<4xi32>
  memref.dealloc %t : memref<4xi32>
  return %x : i32
}

// -----

// affine-loops
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %o:2 = affine.for %i = 0 to %n iter_args(%acc = %k1, %cur = %a) -> (i32, memref<4xi32>) {
    %t = memref.alloc() : memref<4xi32>
    affine.store %acc, %t[0] : memref<4xi32>
    %x = affine.load %cur[0] : memref<4xi32>
    %u = memref.alloc() : memref<4xi32>
    affine.store %k7, %u[0] : memref<4xi32>
    %y = affine.load %t[0] : memref<4xi32>
    %w = affine.load %u[0] : memref<4xi32>
    %z = arith.addi %x, %y : i32
    %zz = arith.addi %z, %w : i32
    memref.dealloc %u : memref<4xi32>
    memref.dealloc %cur : memref<4xi32>
    affine.yield %zz, %t : i32, memref<4xi32>
  }
  memref.dealloc %o#1 : memref<4xi32>
  return %o#0 : i32
}

// -----

// affine-dynamic-hoist
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %s = affine.for %i = 0 to 3 iter_args(%acc = %k1) -> i32 {
    %size = affine.apply affine_map<(d) -> (d + 1)>(%i)
    %t = memref.alloc(%size) : memref<?xi32>
    memref.store %acc, %t[%i] : memref<?xi32>
    %x = memref.load %t[%i] : memref<?xi32>
    memref.dealloc %t : memref<?xi32>
    %y = arith.addi %x, %k3 : i32
    affine.yield %y : i32
  }
  return %s : i32
}

// -----

// hoist-negative-size-zero-trip
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %size = arith.subi %n, %c1 : index
  %s = scf.for %i = %c1 to %n step %c1 iter_args(%acc = %k1) -> i32 {
    %t = memref.alloc(%size) : memref<?xi32>
    memref.store %acc, %t[%c0] : memref<?xi32>
    %x = memref.load %t[%c0] : memref<?xi32>
    memref.dealloc %t : memref<?xi32>
    %y = arith.addi %x, %k3 : i32
    scf.yield %y : i32
  }
  return %s : i32
}

// -----

// parallel-reduce
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %s = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%k1) -> i32 {
    %x = memref.load %a[%c0] : memref<4xi32>
    %t = memref.alloc() : memref<4xi32>
    memref.store %k7, %t[%c0] : memref<4xi32>
    %y = memref.load %t[%c0] : memref<4xi32>
    memref.dealloc %t : memref<4xi32>
    %z = arith.addi %x, %y : i32
    scf.reduce(%z : i32) {
    ^bb0(%l: i32, %m: i32):
      %sum = arith.addi %l, %m : i32
      scf.reduce.return %sum : i32
    }
  }
  memref.dealloc %a : memref<4xi32>
  return %s : i32
}

// -----

// generic-body
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %out = memref.alloc() : memref<4xi32>
  linalg.generic {indexing_maps = [affine_map<(d) -> (d)>], iterator_types = ["parallel"]} outs(%out : memref<4xi32>) {
  ^bb0(%o: i32):
    %x = memref.load %a[%c0] : memref<4xi32>
    %t = memref.alloc() : memref<4xi32>
    memref.store %k7, %t[%c0] : memref<4xi32>
    %y = memref.load %t[%c0] : memref<4xi32>
    memref.dealloc %t : memref<4xi32>
    %z = arith.addi %x, %y : i32
    linalg.yield %z : i32
  }
  %v = memref.load %out[%c3] : memref<4xi32>
  memref.dealloc %a : memref<4xi32>
  memref.dealloc %out : memref<4xi32>
  return %v : i32
}

// -----

// stack-or-heap
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k3 = arith.constant 3 : i32
  %s = memref.alloca() : memref<4xi32>
  %small = arith.cmpi ult, %n, %c2 : index
  %b = scf.if %small -> memref<4xi32> {
    scf.yield %s : memref<4xi32>
  } else {
    %t = memref.alloc() : memref<4xi32>
    scf.yield %t : memref<4xi32>
  }
  memref.store %k3, %b[%c0] : memref<4xi32>
  %x = memref.load %b[%c0] : memref<4xi32>
  %big = arith.cmpi ugt, %n, %c1 : index
  scf.if %big {
    memref.dealloc %b : memref<4xi32>
  }
  return %x : i32
}

// -----

// while-forwarded
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k7 = arith.constant 7 : i32
  %o:3 = scf.while (%i = %c0, %acc = %k1) : (index, i32) -> (index, i32, memref<4xi32>) {
    %t = memref.alloc() : memref<4xi32>
    memref.store %acc, %t[%c0] : memref<4xi32>
    %more = arith.cmpi slt, %i, %n : index
    scf.condition(%more) %i, %acc, %t : index, i32, memref<4xi32>
  } do {
  ^bb0(%i: index, %acc: i32, %m: memref<4xi32>):
    %u = memref.alloc() : memref<4xi32>
    memref.store %k7, %u[%c0] : memref<4xi32>
    %x = memref.load %m[%c0] : memref<4xi32>
    %w = memref.load %u[%c0] : memref<4xi32>
    memref.dealloc %m : memref<4xi32>
    memref.dealloc %u : memref<4xi32>
    %y = arith.addi %x, %w : i32
    %j = arith.addi %i, %c1 : index
    scf.yield %j, %y : index, i32
  }
  %x = memref.load %o#2[%c0] : memref<4xi32>
  memref.dealloc %o#2 : memref<4xi32>
  return %x : i32
}

// -----

// while-forwarded-in-outer-loop
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %b = scf.for %k = %c0 to %c2 step %c1 iter_args(%prev = %a) -> memref<4xi32> {
    %o:2 = scf.while (%i = %c0) : (index) -> (index, memref<4xi32>) {
      %t = memref.alloc() : memref<4xi32>
      memref.store %k7, %t[%c0] : memref<4xi32>
      %x = memref.load %prev[%c0] : memref<4xi32>
      %y = arith.addi %x, %k1 : i32
      memref.store %y, %t[%c0] : memref<4xi32>
      %more = arith.cmpi slt, %i, %n : index
      scf.condition(%more) %i, %t : index, memref<4xi32>
    } do {
    ^bb0(%i: index, %m: memref<4xi32>):
      memref.dealloc %m : memref<4xi32>
      %j = arith.addi %i, %c1 : index
      scf.yield %j : index
    }
    memref.dealloc %prev : memref<4xi32>
    scf.yield %o#1 : memref<4xi32>
  }
  %x = memref.load %b[%c0] : memref<4xi32>
  memref.dealloc %b : memref<4xi32>
  return %x : i32
}

// -----

// assert-guards-the-free
func.func @f(%p: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %x = memref.load %a[%c0] : memref<4xi32>
  cf.assert %p, "must hold"
  scf.if %p {
    memref.dealloc %a : memref<4xi32>
  }
  return %x : i32
}
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %true = arith.constant true
  %x = call @f(%true) : (i1) -> i32
  return %x : i32
}
