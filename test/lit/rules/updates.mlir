// RUN: %expect-faults
// An update never gives an accumulator its first value, in any kind of loop.

func.func @atomic(%x: f32) -> memref<8xf32> {
  %sum = memref.alloc() : memref<8xf32>
  scf.forall (%i, %j) in (8, 8) {
    // CHECK: :[[#@LINE+1]]:{{.*}} warning: %sum is read before it is written
    %old = memref.atomic_rmw addf %x, %sum[%i] : (f32, memref<8xf32>) -> f32
  }
  return %sum : memref<8xf32>
}

func.func @histogram(%bins: memref<8xindex>, %x: f32) -> memref<8xf32> {
  %sum = memref.alloc() : memref<8xf32>
  affine.for %i = 0 to 8 {
    %bin = affine.load %bins[%i] : memref<8xindex>
    // CHECK: :[[#@LINE+1]]:{{.*}} warning: %sum is read before it is written
    %old = memref.load %sum[%bin] : memref<8xf32>
    %new = arith.addf %old, %x : f32
    memref.store %new, %sum[%bin] : memref<8xf32>
  }
  return %sum : memref<8xf32>
}

func.func @masked(%n: index, %x: vector<4xf32>) -> memref<4xf32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %sum = memref.alloc() : memref<4xf32>
  %mask = vector.create_mask %n : vector<4xi1>
  // CHECK: :[[#@LINE+1]]:{{.*}} warning: %sum is read before it is written
  %old = vector.mask %mask { vector.transfer_read %sum[%c0], %pad : memref<4xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  %new = arith.addf %old, %x : vector<4xf32>
  vector.mask %mask { vector.transfer_write %new, %sum[%c0] : vector<4xf32>, memref<4xf32> } : vector<4xi1>
  return %sum : memref<4xf32>
}

func.func @filled_only_once(%x: f32) {
  affine.for %i = 0 to 8 {
    %t = memref.alloca() : memref<f32>
    affine.if affine_set<(i) : (i == 0)>(%i) {
      affine.store %x, %t[] : memref<f32>
    }
    // CHECK: :[[#@LINE+1]]:{{.*}} warning: %t is read where it has not been written
    %y = affine.load %t[] : memref<f32>
    vector.print %y : f32
  }
  return
}

func.func private @again() -> i1
func.func @filled_in_the_first_round(%a: memref<4x4xf32>, %x: f32) -> memref<4x4xf32> {
  %true = arith.constant true
  %false = arith.constant false
  %sum = memref.alloc() : memref<4x4xf32>
  cf.br ^round(%true : i1)
^round(%first: i1):
  cf.cond_br %first, ^fill, ^add
^add:
  linalg.matmul ins(%a, %a : memref<4x4xf32>, memref<4x4xf32>) outs(%sum : memref<4x4xf32>)
  cf.br ^next
^fill:
  linalg.fill ins(%x : f32) outs(%sum : memref<4x4xf32>)
  cf.br ^next
^next:
  %more = func.call @again() : () -> i1
  cf.cond_br %more, ^round(%false : i1), ^end
^end:
  return %sum : memref<4x4xf32>
}
