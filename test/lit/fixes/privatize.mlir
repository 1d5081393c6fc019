// RUN: mlir-memlint fix --apply privatize %s > %t.mlir
// RUN: %expect-fixed
// RUN: mlir-memlint check %t.mlir
// Several writes together may give a read its elements.

// CHECK-LABEL: func @running_total
// CHECK: affine.parallel
// CHECK-NEXT: %t = memref.alloc()
func.func @running_total(%out: memref<8x8xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %t = memref.alloca() : memref<8xf32>
  affine.parallel (%i) = (0) to (8) {
    affine.store %x, %t[0] : memref<8xf32>
    affine.for %j = 1 to 8 {
      %before = affine.load %t[%j - 1] : memref<8xf32>
      %sum = arith.addf %before, %x : f32
      affine.store %sum, %t[%j] : memref<8xf32>
    }
    %v = vector.load %t[%c0] : memref<8xf32>, vector<8xf32>
    vector.store %v, %out[%i, %c0] : memref<8x8xf32>, vector<8xf32>
  }
  return
}

// CHECK-LABEL: func @overwritten_sometimes
// CHECK: affine.parallel
// CHECK-NEXT: %t = memref.alloc()
func.func @overwritten_sometimes(%out: memref<8xf32>, %x: f32, %y: f32) {
  %t = memref.alloca() : memref<f32>
  affine.parallel (%i) = (0) to (8) {
    %old = affine.load %out[%i] : memref<8xf32>
    %less = arith.cmpf olt, %old, %x : f32
    affine.store %x, %t[] : memref<f32>
    scf.if %less {
      affine.store %y, %t[] : memref<f32>
    }
    %new = affine.load %t[] : memref<f32>
    affine.store %new, %out[%i] : memref<8xf32>
  }
  return
}
