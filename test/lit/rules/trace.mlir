// RUN: mlir-memlint check --debug-interpreter %s 2>&1 | FileCheck %s
// RUN: mlir-memlint check --debug-interpreter %s 2>&1 | FileCheck %s --check-prefix=OTHER

// CHECK: @f: op [[#]] 'memref.alloc' on path 1
// CHECK-NEXT: result 0 = #[[#OBJECT:]]
// CHECK: @f: op [[#]] 'memref.dealloc' on path ([[TEST:v[0-9]+]] ?
// CHECK-NEXT: #[[#OBJECT]].freed = ([[TEST]] ?
// CHECK: #[[#OBJECT]].freed = 1
func.func @f(%c: i1) {
  %a = memref.alloc() : memref<4xf32>
  scf.if %c {
    memref.dealloc %a : memref<4xf32>
  } else {
    memref.dealloc %a : memref<4xf32>
  }
  return
}

// OTHER: @g: op [[#]] 'memref.alloca' on path 1
func.func @g() {
  %a = memref.alloca() : memref<4xf32>
  return
}
