// RUN: %expect-faults

func.func @padding(%in: memref<2x2xf32>, %out: memref<4x4xf32>) {
  %padded = memref.alloca() : memref<4x4xf32>
  %copy = memref.alloca() : memref<4x4xf32>
  %inside = memref.subview %padded[1, 1] [2, 2] [1, 1] : memref<4x4xf32> to memref<2x2xf32, strided<[4, 1], offset: 5>>
  memref.copy %in, %inside : memref<2x2xf32> to memref<2x2xf32, strided<[4, 1], offset: 5>>
  memref.copy %padded, %copy : memref<4x4xf32> to memref<4x4xf32>
  %fine = affine.load %copy[1, 2] : memref<4x4xf32>
  vector.print %fine : f32
  // CHECK: :[[#@LINE+2]]:{{.*}} warning: %copy is read where it has not been written
  // CHECK: note: this copies it from
  linalg.exp ins(%copy : memref<4x4xf32>) outs(%out : memref<4x4xf32>)
  // CHECK: :[[#@LINE+1]]:{{.*}} warning: %padded is read where
  memref.copy %padded, %out : memref<4x4xf32> to memref<4x4xf32>
  return
}

func.func @overwritten(%out: memref<4xf32>, %x: f32) {
  %empty = memref.alloca() : memref<4xf32>
  memref.copy %empty, %out : memref<4xf32> to memref<4xf32>
  linalg.fill ins(%x : f32) outs(%out : memref<4xf32>)
  return
}

func.func @one_branch(%c: i1, %x: f32) -> f32 {
  %a = memref.alloca() : memref<f32>
  scf.if %c {
    memref.store %x, %a[] : memref<f32>
  }
  // CHECK: :[[#@LINE+2]]:{{.*}} warning: %a is read where
  // CHECK: note: when %c is false,
  %r = memref.load %a[] : memref<f32>
  return %r : f32
}

func.func private @use(memref<4xf32>)
func.func private @fill(%a: memref<?xf32>, %n: index, %x: f32) {
  affine.for %i = 0 to %n {
    affine.store %x, %a[%i] : memref<?xf32>
  }
  return
}
func.func @calls(%n: index, %x: f32) -> (f32, f32, f32) {
  %unknown = memref.alloca() : memref<4xf32>
  call @use(%unknown) : (memref<4xf32>) -> ()
  %0 = affine.load %unknown[3] : memref<4xf32>
  %a = memref.alloca(%n) : memref<?xf32>
  %last = affine.apply affine_map<()[n] -> (n - 1)>()[%n]
  call @fill(%a, %last, %x) : (memref<?xf32>, index, f32) -> ()
  %1 = affine.load %a[0] : memref<?xf32>
  // CHECK: :[[#@LINE+1]]:{{.*}} warning: %a is read where
  %2 = memref.load %a[%last] : memref<?xf32>
  return %0, %1, %2 : f32, f32, f32
}

// The old value is ignored, or chosen only once it is there.
func.func @no_use(%in: memref<4xf32>, %x: f32) -> memref<f32> {
  %c0 = arith.constant 0 : index
  %sum = memref.alloc() : memref<f32>
  affine.for %i = 0 to 4 {
    %old = affine.load %sum[] : memref<f32>
    %first = arith.cmpi eq, %i, %c0 : index
    %start = arith.select %first, %x, %old : f32
    %new = arith.addf %start, %x : f32
    affine.store %new, %sum[] : memref<f32>
  }
  return %sum : memref<f32>
}

// The inner cycle reads what its last round wrote.
func.func @cycles(%x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  cf.br ^outer
^outer:
  %a = memref.alloca() : memref<f32>
  cf.br ^inner(%c0 : index)
^inner(%i: index):
  %is_later = arith.cmpi sgt, %i, %c0 : index
  cf.cond_br %is_later, ^read, ^write
^read:
  %old = memref.load %a[] : memref<f32>
  vector.print %old : f32
  cf.br ^write
^write:
  memref.store %x, %a[] : memref<f32>
  %next = arith.addi %i, %c1 : index
  %goes_on = arith.cmpi slt, %next, %c4 : index
  cf.cond_br %goes_on, ^inner(%next : index), ^outer
}

func.func @masked_tail(%n: index, %v: vector<8xf32>, %x: f32, %out: memref<?xf32>) {
  %a = memref.alloca(%n) : memref<?xf32>
  affine.for %i = 0 to %n step 8 {
    vector.transfer_write %v, %a[%i] : vector<8xf32>, memref<?xf32>
  }
  affine.for %i = 0 to %n step 8 {
    %w = vector.transfer_read %a[%i], %x : memref<?xf32>, vector<8xf32>
    %s = arith.addf %w, %v : vector<8xf32>
    vector.transfer_write %s, %out[%i] : vector<8xf32>, memref<?xf32>
  }
  return
}

// -----

func.func private @allocate() -> memref<f32> {
  %a = memref.alloc() : memref<f32>
  return %a : memref<f32>
}
func.func @from_a_callee() -> f32 {
  %a = call @allocate() : () -> memref<f32>
  // CHECK: :[[#@LINE+1]]:{{.*}} warning: %a is read before it is written
  %r = memref.load %a[] : memref<f32>
  memref.dealloc %a : memref<f32>
  return %r : f32
}

// -----

// CHECK: warning: %a is read before it is written, and so are 4 more buffers
// CHECK: note: %e is read before it is written
!t = memref<4xf32>
func.func @never_filled(%out: !t) {
  %a = memref.alloca() : !t
  %b = memref.alloca() : !t
  %c = memref.alloca() : !t
  %d = memref.alloca() : !t
  %e = memref.alloca() : !t
  linalg.add ins(%a, %b : !t, !t) outs(%out : !t)
  linalg.add ins(%c, %d : !t, !t) outs(%out : !t)
  linalg.add ins(%a, %e : !t, !t) outs(%out : !t)
  return
}

// -----

func.func @sum_that_a_flag_drops(%a: memref<8xf32>, %o: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  %f = arith.constant false
  call @axpy(%a, %t, %f) : (memref<8xf32>, memref<8xf32>, i1) -> ()
  memref.copy %t, %o : memref<8xf32> to memref<8xf32>
  memref.dealloc %t : memref<8xf32>
  return
}
func.func private @axpy(%a: memref<8xf32>, %t: memref<8xf32>, %acc: i1) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : memref<8xf32>) outs(%t : memref<8xf32>) {
  ^bb0(%x: f32, %y: f32):
    %s = arith.addf %x, %y : f32
    %r = arith.select %acc, %s, %x : f32
    linalg.yield %r : f32
  }
  return
}

func.func @first_step_ignores_the_output(%a: memref<8xf32>, %first: i1) -> memref<8xf32> {
  %t = memref.alloc() : memref<8xf32>
  linalg.generic {indexing_maps = [affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]} ins(%a, %a : memref<8xf32>, memref<8xf32>) outs(%t : memref<8xf32>) {
  ^bb0(%x: f32, %w: f32, %y: f32):
    %k = linalg.index 1 : index
    %c0 = arith.constant 0 : index
    %f = arith.cmpi eq, %k, %c0 : index
    %s = arith.addf %x, %y : f32
    %r = arith.select %f, %x, %s : f32
    linalg.yield %r : f32
  }
  return %t : memref<8xf32>
}

func.func @lanes_that_are_not_stored(%a: memref<6xf32>, %o: memref<6xf32>) {
  %c0 = arith.constant 0 : index
  %z = arith.constant 0.0 : f32
  %t = memref.alloca() : memref<8xf32>
  %s = memref.subview %t[0][6][1] : memref<8xf32> to memref<6xf32, strided<[1]>>
  memref.copy %a, %s : memref<6xf32> to memref<6xf32, strided<[1]>>
  %v = vector.load %t[%c0] : memref<8xf32>, vector<8xf32>
  %w = arith.mulf %v, %v : vector<8xf32>
  vector.transfer_write %w, %o[%c0] : vector<8xf32>, memref<6xf32>
  return
}

func.func @atomic_assign(%v: i8, %o: memref<4xi8>) {
  %t = memref.alloca() : memref<4xi8>
  affine.for %i = 0 to 4 {
    %x = memref.atomic_rmw assign %v, %t[%i] : (i8, memref<4xi8>) -> i8
  }
  memref.copy %t, %o : memref<4xi8> to memref<4xi8>
  return
}

func.func @atomic_bit_field(%v: i8) -> memref<1xi8> {
  %c0 = arith.constant 0 : index
  %m = arith.constant -16 : i8
  %t = memref.alloc() : memref<1xi8>
  %x = memref.atomic_rmw andi %m, %t[%c0] : (i8, memref<1xi8>) -> i8
  %y = memref.atomic_rmw ori %v, %t[%c0] : (i8, memref<1xi8>) -> i8
  return %t : memref<1xi8>
}

func.func @bit_field(%v: i8) -> memref<i8> {
  %keep = arith.constant -16 : i8
  %t = memref.alloc() : memref<i8>
  %old = memref.load %t[] : memref<i8>
  %cleared = arith.andi %old, %keep : i8
  %new = arith.ori %cleared, %v : i8
  memref.store %new, %t[] : memref<i8>
  return %t : memref<i8>
}

func.func @only_carried(%a: memref<8xf32>, %z: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %t = memref.alloca() : memref<f32>
  %r = scf.for %i = %c0 to %c8 step %c1 iter_args(%p = %z) -> f32 {
    %old = memref.load %t[] : memref<f32>
    %v = memref.load %a[%i] : memref<8xf32>
    memref.store %v, %t[] : memref<f32>
    scf.yield %old : f32
  }
  memref.store %r, %a[%c0] : memref<8xf32>
  return
}

func.func @new_in_each_iteration(%a: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %t = memref.alloca() : memref<8xf32>
    %v = affine.load %a[%i] : memref<8xf32>
    affine.store %v, %t[%i] : memref<8xf32>
    // CHECK: :[[#@LINE+1]]:{{.*}} warning: %t is read where
    %w = affine.load %t[7 - %i] : memref<8xf32>
    %s = arith.addf %w, %w : f32
    affine.store %s, %a[%i] : memref<8xf32>
  }
  return
}

func.func @device_accumulator(%a: memref<8xf32>, %h: memref<1xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %d = gpu.alloc () : memref<8xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c8, %sy = %c1, %sz = %c1) {
    %v = memref.load %a[%tx] : memref<8xf32>
    // CHECK: :[[#@LINE+1]]:{{.*}} warning: %d is read before
    %o = memref.load %d[%tx] : memref<8xf32>
    %s = arith.addf %v, %o : f32
    memref.store %s, %d[%tx] : memref<8xf32>
    gpu.terminator
  }
  gpu.dealloc %d : memref<8xf32>
  return
}

func.func @sum_in_a_cycle_of_blocks(%a: memref<4x4xf32>, %n: index) -> memref<4x4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sum = memref.alloc() : memref<4x4xf32>
  cf.br ^test(%c0 : index)
^test(%i: index):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^body, ^end
^body:
  // CHECK: :[[#@LINE+1]]:{{.*}} warning: %sum is read before it is written
  linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%sum : memref<4x4xf32>)
  linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%sum : memref<4x4xf32>)
  %next = arith.addi %i, %c1 : index
  cf.br ^test(%next : index)
^end:
  return %sum : memref<4x4xf32>
}
