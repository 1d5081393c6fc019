// RUN: %expect-faults
// RUN: mlir-memlint fix %s | FileCheck %s --check-prefix=FIX
// A function that only kernels call is device code, wherever it stands.

// FIX: {{^}}func.func private @inner
// FIX-NOT: dealloc
// FIX: {{^}}func.func private @also_on_host

func.func private @inner() {
  %a = memref.alloc() : memref<4xf32, 3>
  return
}

func.func private @outer() {
  %a = memref.alloc() : memref<4xf32, 3>
  call @inner() : () -> ()
  return
}

func.func private @also_on_host() {
  // CHECK: :[[#@LINE+1]]:{{.*}} warning: %a is never freed
  %a = memref.alloc() : memref<4xf32, 3>
  return
}

func.func private @default_space() {
  // CHECK: :[[#@LINE+1]]:{{.*}} warning: %a is never freed
  %a = memref.alloc() : memref<4xf32>
  return
}

func.func private @exchange(%id: index, %x: f32) -> f32 {
  %c1 = arith.constant 1 : index
  %shared = memref.alloc() : memref<4xf32, 3>
  %other = arith.addi %id, %c1 : index
  memref.store %x, %shared[%id] : memref<4xf32, 3>
  gpu.barrier
  %y = memref.load %shared[%other] : memref<4xf32, 3>
  return %y : f32
}

func.func @main() {
  %c1 = arith.constant 1 : index
  call @also_on_host() : () -> ()
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    func.call @outer() : () -> ()
    func.call @also_on_host() : () -> ()
    func.call @default_space() : () -> ()
    gpu.terminator
  }
  return
}
