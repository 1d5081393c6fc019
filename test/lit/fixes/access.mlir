// RUN: mlir-memlint fix --apply match-dealloc,zero-fill,privatize,hoist %s > %t.mlir 2> %t.log
// RUN: %expect-fixed
// RUN: %refusals
// RUN: mlir-memlint fix %s | grep -v '^//' | FileCheck %s --check-prefix=PLAIN --implicit-check-not=linalg.fill
// RUN: not mlir-memlint check --format json %s | tr -d ' \n' | FileCheck %s --check-prefix=JSON

// JSON-DAG: "id":"match-dealloc"{{[^}]*}}"safe":true
// JSON-DAG: "id":"zero-fill"{{[^}]*}}"safe":false
// JSON-DAG: "id":"privatize"{{[^}]*}}"safe":false

!t = memref<4xf32>

// CHECK-LABEL: @allocators
// CHECK: gpu.dealloc %device
// CHECK-NEXT: memref.dealloc %host
// PLAIN: gpu.dealloc %device
func.func @allocators() {
  %device = gpu.alloc () : !t
  %host = memref.alloc() : !t
  memref.dealloc %device : !t
  gpu.dealloc %host : !t
  return
}

// CHECK-LABEL: @sum
// CHECK-NEXT: memref.alloc
// CHECK-NEXT: %zero = arith.constant 0.0 : f32
// CHECK-NEXT: linalg.fill ins(%zero : f32) outs(%sum : memref<f32>)
// CHECK-NEXT: linalg.reduce
func.func @sum(%in: !t) -> memref<f32> {
  %sum = memref.alloc() : memref<f32>
  linalg.reduce { arith.addf } ins(%in : !t) outs(%sum : memref<f32>) dimensions = [0]
  return %sum : memref<f32>
}

// WHY: 0 is not the neutral start for 'arith.maximumf'
func.func @maximum(%in: !t) -> memref<f32> {
  %most = memref.alloc() : memref<f32>
  linalg.reduce { arith.maximumf } ins(%in : !t) outs(%most : memref<f32>) dimensions = [0]
  return %most : memref<f32>
}

// CHECK-LABEL: @scratch
// CHECK-NEXT: affine.parallel
// CHECK-NEXT: %cell = memref.alloc()
// CHECK: affine.store %y, %out
// CHECK-NEXT: memref.dealloc %cell
// CHECK-NEXT: }
// CHECK-NEXT: return
// PLAIN: @scratch
// PLAIN-NEXT: %cell = memref.alloca()
func.func @scratch(%out: !t, %x: f32) {
  %cell = memref.alloca() : memref<f32>
  affine.parallel (%i) = (0) to (4) {
    affine.store %x, %cell[] : memref<f32>
    %y = affine.load %cell[] : memref<f32>
    affine.store %y, %out[%i] : !t
  }
  return
}

// WHY: it is also used outside the loop
func.func @result(%x: f32) -> f32 {
  %cell = memref.alloca() : memref<f32>
  affine.parallel (%i) = (0) to (4) {
    affine.store %x, %cell[] : memref<f32>
  }
  %r = affine.load %cell[] : memref<f32>
  return %r : f32
}

// CHECK-LABEL: @piles_up
// CHECK-NEXT: %a = memref.alloca()
// CHECK-NEXT: affine.for
func.func @piles_up(%in: !t) {
  affine.for %i = 0 to 1000000 {
    %a = memref.alloca() : !t
    memref.copy %in, %a : !t to !t
  }
  return
}

// WHY: is carried to the next iteration
func.func @carried(%in: !t) {
  %last = affine.for %i = 0 to 4 iter_args(%old = %in) -> !t {
    %a = memref.alloca() : !t
    memref.copy %old, %a : !t to !t
    affine.yield %a : !t
  }
  return
}

// CHECK-LABEL: @tile_in_a_kernel
// CHECK: scf.forall
// CHECK-NEXT: %tile = memref.alloca()
// CHECK-NOT: memref.dealloc
// CHECK: gpu.terminator
func.func @tile_in_a_kernel(%in: !t, %out: memref<8xf32>, %at: memref<8xindex>) {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %tile = memref.alloca() : !t
    scf.forall (%i) in (8) {
      memref.copy %in, %tile : !t to !t
      %j = memref.load %at[%i] : memref<8xindex>
      %x = memref.load %tile[%j] : !t
      memref.store %x, %out[%i] : memref<8xf32>
    }
    gpu.terminator
  }
  return
}
