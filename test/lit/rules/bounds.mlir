// RUN: %expect-faults

func.func @symbolic_size(%n: index, %x: f32) -> memref<?xf32> {
  %a = memref.alloc(%n) : memref<?xf32>
  // CHECK: :[[#@LINE+1]]:{{.*}} error: 'memref.store' reaches past the end of %a [out-of-bounds]
  memref.store %x, %a[%n] : memref<?xf32>
  return %a : memref<?xf32>
}

func.func @symbolic_loop(%a: memref<?xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xf32>
  affine.for %i = 0 to %n {
    affine.store %x, %a[%i] : memref<?xf32>
    // CHECK: :[[#@LINE+1]]:{{.*}} error: {{.*}} past the end
    affine.store %x, %a[%i + 1] : memref<?xf32>
    // CHECK: :[[#@LINE+1]]:{{.*}} error: {{.*}} before the start
    affine.store %x, %a[%i - 1] : memref<?xf32>
  }
  return
}

// Each of these is right for some arguments.
func.func @preconditions(%a: memref<8xf32>, %b: memref<?xf32>, %n: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %m = memref.dim %b, %c0 : memref<?xf32>
  affine.store %x, %a[symbol(%n) - 5] : memref<8xf32>
  affine.store %x, %b[100] : memref<?xf32>
  affine.for %i = 0 to %n {
    affine.store %x, %a[%i] : memref<8xf32>
  }
  affine.for %i = 0 to %m step 8 {
    affine.store %x, %b[%i + 7] : memref<?xf32>
  }
  return
}

func.func @guarded_by_data(%keep: memref<9xi1>, %a: memref<8xf32>, %x: f32) {
  affine.for %i = 0 to 9 {
    %c = affine.load %keep[%i] : memref<9xi1>
    scf.if %c {
      memref.store %x, %a[%i] : memref<8xf32>
    }
  }
  return
}

func.func @vectors(%a: memref<20xf32>, %v: vector<8xf32>) {
  affine.for %i = 0 to 20 step 8 {
    %left = affine.apply affine_map<(d) -> (20 - d)>(%i)
    %mask = vector.create_mask %left : vector<8xi1>
    vector.maskedstore %a[%i], %mask, %v : memref<20xf32>, vector<8xi1>, vector<8xf32>
    vector.transfer_write %v, %a[%i] : vector<8xf32>, memref<20xf32>
    vector.mask %mask { vector.transfer_write %v, %a[%i] {in_bounds = [true]} : vector<8xf32>, memref<20xf32> } : vector<8xi1>
    // CHECK: :[[#@LINE+2]]:{{.*}} error: 'vector.store' reaches past
    // CHECK: note: when %i is 16, it reaches index 20 of dimension 0, whose size is 20
    vector.store %v, %a[%i] : memref<20xf32>, vector<8xf32>
    // CHECK: :[[#@LINE+1]]:{{.*}} error: 'vector.transfer_write' reaches past
    vector.transfer_write %v, %a[%i] {in_bounds = [true]} : vector<8xf32>, memref<20xf32>
  }
  return
}

func.func @across_rows(%a: memref<4x4xf32>, %v: vector<8xf32>) {
  affine.vector_store %v, %a[1, 1] : memref<4x4xf32>, vector<8xf32>
  // CHECK: :[[#@LINE+1]]:{{.*}} error: 'affine.vector_store' reaches past
  affine.vector_store %v, %a[2, 1] : memref<4x4xf32>, vector<8xf32>
  return
}

func.func @grid(%a: memref<100xf32>, %x: f32) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c32 = arith.constant 32 : index
  %c100 = arith.constant 100 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %i = gpu.global_id x
    %inside = arith.cmpi ult, %i, %c100 : index
    scf.if %inside {
      memref.store %x, %a[%i] : memref<100xf32>
    }
    // CHECK: :[[#@LINE+2]]:{{.*}} error: 'memref.store' reaches past
    // CHECK: note: when %bx is 3 and %tx is 4,
    memref.store %x, %a[%i] : memref<100xf32>
    gpu.terminator
  }
  return
}

func.func @views_and_copies(%in: memref<?xf32>, %tag: memref<1xi32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %pool = memref.alloca() : memref<16xi8>
  // CHECK: :[[#@LINE+1]]:{{.*}} error: 'memref.view' reaches past
  %slot = memref.view %pool[%c4][] : memref<16xi8> to memref<4xf32>
  %a = memref.alloca(%c4) : memref<?xf32>
  // CHECK: :[[#@LINE+1]]:{{.*}} error: 'memref.reinterpret_cast' reaches past
  %wide = memref.reinterpret_cast %a to offset: [0], sizes: [2, 3], strides: [3, 1] : memref<?xf32> to memref<2x3xf32>
  %eight = memref.subview %in[0] [%c8] [1] : memref<?xf32> to memref<?xf32, strided<[1]>>
  // CHECK: :[[#@LINE+1]]:{{.*}} error: 'memref.copy' reaches past the end of %a
  memref.copy %eight, %a : memref<?xf32, strided<[1]>> to memref<?xf32>
  // CHECK: :[[#@LINE+1]]:{{.*}} error: 'memref.dma_start' reaches past the end of %a
  memref.dma_start %in[%c0], %a[%c0], %c8, %tag[%c0] : memref<?xf32>, memref<?xf32>, memref<1xi32>
  memref.dma_wait %tag[%c0], %c8 : memref<1xi32>
  return
}

func.func private @clear(%a: memref<8xf32>, %n: index) {
  %zero = arith.constant 0.0 : f32
  affine.for %i = 0 to %n {
    // CHECK: :[[#@LINE+1]]:{{.*}} error: 'affine.store' reaches past the end of %a, in a call from @constant_arguments [
    affine.store %zero, %a[%i] : memref<8xf32>
  }
  return
}
func.func private @forward(%a: memref<8xf32>, %n: index) {
  call @clear(%a, %n) : (memref<8xf32>, index) -> ()
  return
}
func.func @constant_arguments(%a: memref<8xf32>) {
  %c8 = arith.constant 8 : index
  %c9 = arith.constant 9 : index
  call @forward(%a, %c8) : (memref<8xf32>, index) -> ()
  // CHECK: :[[#@LINE+1]]:{{.*}} note: with the arguments of this call, it reaches index 8
  call @forward(%a, %c9) : (memref<8xf32>, index) -> ()
  return
}

func.func @other_counters(%a: memref<8xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %0 = scf.while (%i = %c0) : (index) -> index {
    %goes_on = arith.cmpi sle, %i, %c8 : index
    scf.condition(%goes_on) %i : index
  } do {
  ^bb0(%i: index):
    // CHECK: :[[#@LINE+2]]:{{.*}} error: 'memref.store' reaches past
    // CHECK: note: when %i is 8,
    memref.store %x, %a[%i] : memref<8xf32>
    %next = arith.addi %i, %c2 : index
    scf.yield %next : index
  }
  %1 = affine.for %i = 0 to 4 iter_args(%at = %c0) -> index {
    memref.store %x, %a[%at] : memref<8xf32>
    %next = arith.addi %at, %c2 : index
    // CHECK: :[[#@LINE+1]]:{{.*}} error: 'memref.store' reaches past
    memref.store %x, %a[%next] : memref<8xf32>
    affine.yield %next : index
  }
  return
}

// The loop never runs, and neither does the block where its branches join.
func.func @empty_cycle(%a: memref<0xf32>, %c: i1, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  cf.br ^head(%c0 : index)
^head(%i: index):
  %goes_on = arith.cmpi slt, %i, %c0 : index
  cf.cond_br %goes_on, ^body, ^end
^body:
  cf.cond_br %c, ^store, ^join
^store:
  memref.store %x, %a[%i] : memref<0xf32>
  cf.br ^join
^join:
  memref.store %x, %a[%c0] : memref<0xf32>
  %next = arith.addi %i, %c1 : index
  cf.br ^head(%next : index)
^end:
  return
}

func.func @aligned_in_one_branch(%a: memref<16xf32>, %isAligned: i1) {
  %c1 = arith.constant 1 : index
  scf.if %isAligned {
    %b = memref.assume_alignment %a, 16 : memref<16xf32>
  } else {
    %v = vector.load %a[%c1] {alignment = 8} : memref<16xf32>, vector<4xf32>
  }
  return
}

func.func @coalesced(%a: memref<8x8xf32>, %flat: memref<64xf32>, %x: f32) {
  affine.for %k = 0 to 64 {
    %at:2 = affine.delinearize_index %k into (8, 8) : index, index
    memref.store %x, %a[%at#0, %at#1] : memref<8x8xf32>
    %back = affine.linearize_index [%at#0, %at#1] by (8, 8) : index
    memref.store %x, %flat[%back] : memref<64xf32>
  }
  affine.for %k = 0 to 65 {
    %at:2 = affine.delinearize_index %k into (8) : index, index
    // CHECK: :[[#@LINE+2]]:{{.*}} error: 'memref.store' reaches past the end of %a
    // CHECK: note: when %k is 64, it reaches index 8 of dimension 0
    memref.store %x, %a[%at#0, %at#1] : memref<8x8xf32>
  }
  return
}
