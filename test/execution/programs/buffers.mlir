// realloc-grow
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k3 = arith.constant 3 : i32
  %a = memref.alloc(%c1) : memref<?xi32>
  memref.store %k3, %a[%c0] : memref<?xi32>
  %b = scf.for %i = %c0 to %n step %c1 iter_args(%cur = %a) -> memref<?xi32> {
    %size = arith.addi %i, %c2 : index
    %t = memref.realloc %cur(%size) : memref<?xi32> to memref<?xi32>
    scf.yield %t : memref<?xi32>
  }
  %x = memref.load %b[%c0] : memref<?xi32>
  memref.dealloc %b : memref<?xi32>
  return %x : i32
}

// -----

// realloc-static
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %other = memref.alloc() : memref<4xi32>
  memref.store %k7, %other[%c0] : memref<4xi32>
  %b = memref.realloc %a : memref<4xi32> to memref<8xi32>
  %x = memref.load %b[%c0] : memref<8xi32>
  %y = memref.load %other[%c0] : memref<4xi32>
  memref.dealloc %b : memref<8xi32>
  memref.dealloc %other : memref<4xi32>
  %z = arith.addi %x, %y : i32
  return %z : i32
}

// -----

// clone-then-write-source
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %b = bufferization.clone %a : memref<4xi32> to memref<4xi32>
  memref.store %k7, %a[%c0] : memref<4xi32>
  %x = memref.load %b[%c0] : memref<4xi32>
  %y = memref.load %a[%c0] : memref<4xi32>
  memref.dealloc %a : memref<4xi32>
  memref.dealloc %b : memref<4xi32>
  %z = arith.subi %x, %y : i32
  return %z : i32
}

// -----

// clone-in-loop-written
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %s = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %k1) -> i32 {
    %b = bufferization.clone %a : memref<4xi32> to memref<4xi32>
    %x = memref.load %b[%c0] : memref<4xi32>
    %y = arith.addi %x, %acc : i32
    memref.store %y, %b[%c0] : memref<4xi32>
    memref.dealloc %b : memref<4xi32>
    scf.yield %y : i32
  }
  memref.dealloc %a : memref<4xi32>
  return %s : i32
}

// -----

// clone-of-global-written-by-callee
memref.global "private" @g : memref<4xi32> = uninitialized
func.func private @bump() {
  %c0 = arith.constant 0 : index
  %k7 = arith.constant 7 : i32
  %g = memref.get_global @g : memref<4xi32>
  memref.store %k7, %g[%c0] : memref<4xi32>
  return
}
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %g = memref.get_global @g : memref<4xi32>
  memref.store %k3, %g[%c0] : memref<4xi32>
  %b = bufferization.clone %g : memref<4xi32> to memref<4xi32>
  call @bump() : () -> ()
  %x = memref.load %b[%c0] : memref<4xi32>
  memref.dealloc %b : memref<4xi32>
  return %x : i32
}

// -----

// clone-of-aliased-argument
func.func private @f(%a: memref<4xi32>, %out: memref<4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %k7 = arith.constant 7 : i32
  %b = bufferization.clone %a : memref<4xi32> to memref<4xi32>
  memref.store %k7, %out[%c0] : memref<4xi32>
  %x = memref.load %b[%c0] : memref<4xi32>
  memref.dealloc %b : memref<4xi32>
  return %x : i32
}
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %x = call @f(%a, %a) : (memref<4xi32>, memref<4xi32>) -> i32
  memref.dealloc %a : memref<4xi32>
  return %x : i32
}

// -----

// dead-alloc-with-result
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %x = memref.atomic_rmw addi %k1, %a[%c0] : (i32, memref<4xi32>) -> i32
  memref.dealloc %a : memref<4xi32>
  %d = memref.alloc(%n) : memref<?xi32>
  %len = memref.dim %d, %c0 : memref<?xi32>
  memref.dealloc %d : memref<?xi32>
  %w = arith.index_cast %len : index to i32
  %z = arith.addi %x, %w : i32
  return %z : i32
}

// -----

// dead-alloc-shared-writer
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %dead = memref.alloc() : memref<4xi32>
  %live = memref.alloc() : memref<4xi32>
  linalg.generic {indexing_maps = [affine_map<(d) -> (d)>, affine_map<(d) -> (d)>], iterator_types = ["parallel"]} outs(%dead, %live : memref<4xi32>, memref<4xi32>) {
  ^bb0(%o: i32, %o2: i32):
    linalg.yield %k3, %k7 : i32, i32
  }
  %x = memref.load %live[%c0] : memref<4xi32>
  memref.dealloc %dead : memref<4xi32>
  memref.dealloc %live : memref<4xi32>
  return %x : i32
}

// -----

// dead-alloc-writer-with-effect
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %dead = memref.alloc() : memref<4xi32>
  %live = memref.alloc() : memref<4xi32>
  memref.store %k1, %live[%c0] : memref<4xi32>
  linalg.generic {indexing_maps = [affine_map<(d) -> (d)>], iterator_types = ["reduction"]} outs(%dead : memref<4xi32>) {
  ^bb0(%o: i32):
    memref.store %k7, %live[%c0] : memref<4xi32>
    linalg.yield %k3 : i32
  }
  %x = memref.load %live[%c0] : memref<4xi32>
  memref.dealloc %dead : memref<4xi32>
  memref.dealloc %live : memref<4xi32>
  return %x : i32
}

// -----

// base-buffer-offset
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<8xi32>
  %b = memref.alloc() : memref<8xi32>
  linalg.fill ins(%k3 : i32) outs(%a : memref<8xi32>)
  linalg.fill ins(%k7 : i32) outs(%b : memref<8xi32>)
  %base, %off, %size, %stride = memref.extract_strided_metadata %b : memref<8xi32> -> memref<i32>, index, index, index
  %v = memref.reinterpret_cast %base to offset: [4], sizes: [4], strides: [1] : memref<i32> to memref<4xi32, strided<[1], offset: 4>>
  %x = memref.load %v[%c0] : memref<4xi32, strided<[1], offset: 4>>
  %y = memref.load %a[%c0] : memref<8xi32>
  memref.dealloc %base : memref<i32>
  memref.dealloc %a : memref<8xi32>
  %z = arith.subi %x, %y : i32
  return %z : i32
}

// -----

// odd-element-sizes
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<3xi24>
  %b = memref.alloc() : memref<17xi1>
  %c = memref.alloc() : memref<2xvector<3xi32>>
  %d = memref.alloc() : memref<0xi32>
  %f = memref.alloc() : memref<i32>
  %w = arith.constant 70000 : i24
  %v = arith.constant dense<9> : vector<3xi32>
  linalg.fill ins(%w : i24) outs(%a : memref<3xi24>)
  linalg.fill ins(%p : i1) outs(%b : memref<17xi1>)
  memref.store %v, %c[%c1] : memref<2xvector<3xi32>>
  memref.store %k3, %f[] : memref<i32>
  %x = memref.load %a[%c2] : memref<3xi24>
  %y = memref.load %b[%c0] : memref<17xi1>
  %u = memref.load %c[%c1] : memref<2xvector<3xi32>>
  %g = memref.load %f[] : memref<i32>
  %uu = vector.extract %u[2] : i32 from vector<3xi32>
  %xx = arith.extui %x : i24 to i32
  %z = arith.select %y, %xx, %uu : i32
  %zz = arith.addi %z, %z : i32
  %zzz = arith.addi %zz, %g : i32
  memref.dealloc %a : memref<3xi24>
  memref.dealloc %b : memref<17xi1>
  memref.dealloc %c : memref<2xvector<3xi32>>
  memref.dealloc %d : memref<0xi32>
  memref.dealloc %f : memref<i32>
  return %zzz : i32
}

// -----

// unranked-and-transposed
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k3 = arith.constant 3 : i32
  %k7 = arith.constant 7 : i32
  %a = memref.alloc() : memref<2x2xi32>
  linalg.fill ins(%k3 : i32) outs(%a : memref<2x2xi32>)
  %tr = memref.transpose %a (i, j) -> (j, i) : memref<2x2xi32> to memref<2x2xi32, strided<[1, 2]>>
  %b = memref.alloc() : memref<4xi32>
  memref.store %k1, %b[%c0] : memref<4xi32>
  %u = memref.cast %b : memref<4xi32> to memref<*xi32>
  %t = memref.alloc() : memref<4xi32>
  memref.store %k7, %t[%c0] : memref<4xi32>
  %y = memref.load %t[%c0] : memref<4xi32>
  memref.dealloc %t : memref<4xi32>
  %x = memref.load %tr[%c0, %c0] : memref<2x2xi32, strided<[1, 2]>>
  %back = memref.cast %u : memref<*xi32> to memref<4xi32>
  %w = memref.load %back[%c0] : memref<4xi32>
  memref.dealloc %u : memref<*xi32>
  memref.dealloc %a : memref<2x2xi32>
  %z = arith.addi %x, %y : i32
  %zz = arith.addi %z, %w : i32
  return %zz : i32
}

// -----

// shape-operand
func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %k3 = arith.constant 3 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k3, %a[%c0] : memref<4xi32>
  %shape = memref.alloc() : memref<2xindex>
  memref.store %c2, %shape[%c0] : memref<2xindex>
  memref.store %c2, %shape[%c1] : memref<2xindex>
  %t = memref.alloc() : memref<2xindex>
  linalg.fill ins(%c0 : index) outs(%t : memref<2xindex>)
  %zero = memref.load %t[%c0] : memref<2xindex>
  %v = memref.reshape %a(%shape) : (memref<4xi32>, memref<2xindex>) -> memref<?x?xi32>
  %len = memref.dim %v, %c1 : memref<?x?xi32>
  %x = memref.load %v[%zero, %zero] : memref<?x?xi32>
  %w = arith.index_cast %len : index to i32
  %z = arith.addi %x, %w : i32
  memref.dealloc %shape : memref<2xindex>
  memref.dealloc %t : memref<2xindex>
  memref.dealloc %a : memref<4xi32>
  return %z : i32
}
