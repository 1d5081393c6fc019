// RUN: mlir-memlint fix --apply zero-fill,privatize %s > %t.mlir 2> %t.log
// RUN: diff %s %t.mlir
// RUN: %refusals

// WHY: a loop takes its result
func.func @sum_of_each_row(%a: memref<4x8xf32>, %o: memref<4xf32>) {
  %t = memref.alloca() : memref<f32>
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 8 {
      %v = affine.load %a[%i, %j] : memref<4x8xf32>
      %x = affine.load %t[] : memref<f32>
      %s = arith.addf %x, %v : f32
      affine.store %s, %t[] : memref<f32>
    }
    %r = affine.load %t[] : memref<f32>
    affine.store %r, %o[%i] : memref<4xf32>
  }
  return
}

// WHY: 0 is not the neutral start for 'math.fma'
func.func @factor(%x: f32) -> memref<f32> {
  %t = memref.alloc() : memref<f32>
  %o = memref.load %t[] : memref<f32>
  %s = math.fma %o, %x, %x : f32
  memref.store %s, %t[] : memref<f32>
  return %t : memref<f32>
}

// WHY: 0 is not the neutral start for 'vector.outerproduct'
func.func @vector_maximum(%a: vector<4xf32>, %x: f32) -> memref<4xf32> {
  %c0 = arith.constant 0 : index
  %t = memref.alloc() : memref<4xf32>
  %o = vector.load %t[%c0] : memref<4xf32>, vector<4xf32>
  %s = vector.outerproduct %a, %x, %o {kind = #vector.kind<maxnumf>} : vector<4xf32>, f32
  vector.store %s, %t[%c0] : memref<4xf32>, vector<4xf32>
  return %t : memref<4xf32>
}

// WHY: it is in a device's memory
func.func @on_a_device(%a: memref<8xf32>, %h: memref<1xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %d = gpu.alloc () : memref<8xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c8, %sy = %c1, %sz = %c1) {
    %v = memref.load %a[%tx] : memref<8xf32>
    %o = memref.load %d[%tx] : memref<8xf32>
    %s = arith.addf %v, %o : f32
    memref.store %s, %d[%tx] : memref<8xf32>
    gpu.terminator
  }
  gpu.dealloc %d : memref<8xf32>
  return
}

// WHY: an iteration may read what it has not written itself
func.func @one_iteration_writes(%a: memref<8xf32>, %z: f32) {
  %c0 = arith.constant 0 : index
  %t = memref.alloc() : memref<f32>
  scf.forall (%i) in (8) {
    %c = arith.cmpi eq, %i, %c0 : index
    scf.if %c { memref.store %z, %t[] : memref<f32> }
    %w = memref.load %t[] : memref<f32>
    memref.store %w, %a[%i] : memref<8xf32>
  }
  memref.dealloc %t : memref<f32>
  return
}

// WHY: an iteration may read what it has not written itself
func.func @exchange(%a: memref<8xf32>, %b: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  affine.parallel (%i) = (0) to (8) {
    %v = affine.load %a[%i] : memref<8xf32>
    affine.store %v, %t[%i] : memref<8xf32>
    %w = affine.load %t[7 - %i] : memref<8xf32>
    affine.store %w, %b[%i] : memref<8xf32>
  }
  memref.dealloc %t : memref<8xf32>
  return
}

// WHY: an iteration may read what it has not written itself
func.func @loaded_index(%a: memref<8xf32>, %ix: memref<8xindex>) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %t = memref.alloc() : memref<9xf32>
  scf.forall (%i) in (8) {
    %v = memref.load %a[%i] : memref<8xf32>
    memref.store %v, %t[%i] : memref<9xf32>
    memref.store %v, %t[%c8] : memref<9xf32>
    %j = memref.load %ix[%i] : memref<8xindex>
    %w = memref.load %t[%j] : memref<9xf32>
    memref.store %w, %a[%i] : memref<8xf32>
  }
  memref.dealloc %t : memref<9xf32>
  return
}

// WHY: an iteration may read what it has not written itself
func.func @may_write(%a: memref<8xindex>, %out: memref<8x8xf32>, %x: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %t = memref.alloca() : memref<8xf32>
  affine.parallel (%i) = (0) to (8) {
    affine.store %x, %t[0] : memref<8xf32>
    %k = affine.load %a[%i] : memref<8xindex>
    memref.store %x, %t[%k] : memref<8xf32>
    %y = affine.load %t[1] : memref<8xf32>
    affine.store %y, %out[%i, 0] : memref<8x8xf32>
  }
  return
}

// WHY: an iteration may read what it has not written itself
func.func @loop_may_be_short(%a: memref<8xindex>, %out: memref<8x8xf32>, %x: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %t = memref.alloca() : memref<8xf32>
  affine.parallel (%i) = (0) to (8) {
    affine.store %x, %t[0] : memref<8xf32>
    affine.for %j = 0 to %n {
      affine.store %x, %t[%j] : memref<8xf32>
    }
    %y = affine.load %t[1] : memref<8xf32>
    affine.store %y, %out[%i, 0] : memref<8x8xf32>
  }
  return
}

// WHY: an iteration may read what it has not written itself
func.func @later_iterations_write_less(%a: memref<8xindex>, %out: memref<8x8xf32>, %x: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %t = memref.alloca() : memref<8xf32>
  affine.parallel (%i) = (0) to (8) {
    affine.for %j = 0 to affine_map<(i) -> (8 - i)>(%i) {
      affine.store %x, %t[%j] : memref<8xf32>
    }
    %y = affine.load %t[1] : memref<8xf32>
    affine.store %y, %out[%i, 0] : memref<8x8xf32>
  }
  return
}

// WHY: an iteration may read what it has not written itself
func.func @copies_all_lanes(%a: memref<8xindex>, %out: memref<8x8xf32>, %x: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %t = memref.alloca() : memref<8xf32>
  affine.parallel (%i) = (0) to (8) {
    affine.store %x, %t[0] : memref<8xf32>
    %v = vector.load %t[%c0] : memref<8xf32>, vector<8xf32>
    vector.store %v, %out[%i, %c0] : memref<8x8xf32>, vector<8xf32>
  }
  return
}

// WHY: an iteration may read what it has not written itself
func.func @read_is_not_followed(%a: memref<8xindex>, %out: memref<8x8xf32>, %x: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %t = memref.alloca() : memref<8xf32>
  affine.parallel (%i) = (0) to (8) {
    affine.store %x, %t[0] : memref<8xf32>
    %mask = vector.constant_mask [8] : vector<8xi1>
    %rest = vector.broadcast %x : f32 to vector<8xf32>
    %v = vector.expandload %t[%c0], %mask, %rest : memref<8xf32>, vector<8xi1>, vector<8xf32> into vector<8xf32>
    vector.store %v, %out[%i, %c0] : memref<8x8xf32>, vector<8xf32>
  }
  return
}

// WHY: it would need a free
func.func @stack_has_its_own_space(%a: memref<8xindex>, %out: memref<8x8xf32>, %x: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %t = memref.alloca() : memref<8xf32, 5>
  affine.parallel (%i) = (0) to (8) {
    affine.store %x, %t[0] : memref<8xf32, 5>
    %y = affine.load %t[0] : memref<8xf32, 5>
    affine.store %y, %out[%i, 0] : memref<8x8xf32>
  }
  return
}

// WHY: 0 is not the neutral start for 'arith.minimumf'
func.func @sum_and_minimum(%x: f32) -> memref<2xf32> {
  %t = memref.alloc() : memref<2xf32>
  %a = affine.load %t[0] : memref<2xf32>
  %sum = arith.addf %a, %x : f32
  affine.store %sum, %t[0] : memref<2xf32>
  %b = affine.load %t[1] : memref<2xf32>
  %least = arith.minimumf %b, %x : f32
  affine.store %least, %t[1] : memref<2xf32>
  return %t : memref<2xf32>
}
