// RUN: echo '{"stackBudget": "6KiB"}' > %t.json
// RUN: not mlir-memlint check %s | FileCheck %s --implicit-check-not=uninitialized-read
// RUN: mlir-memlint fix --config %t.json --apply hoist,sink-dealloc %s 2> %t.log > %t.mlir
// RUN: %refusals
// The recheck of a fix counts the access rules too.

// WHY: applied sink-dealloc
// WHY: refused hoist: it would cause a stack-overflow
func.func @never_taken(%a: memref<4096xi8>) {
  affine.for %i = 0 to 2 {
    affine.if affine_set<(i) : (i == 2)>(%i) {
      %t = memref.alloca() : memref<4096xi8>
      memref.copy %a, %t : memref<4096xi8> to memref<4096xi8>
      memref.copy %t, %a : memref<4096xi8> to memref<4096xi8>
    }
  }
  affine.for %i = 0 to 2 {
    affine.if affine_set<(i) : (i == 2)>(%i) {
      %t = memref.alloca() : memref<4096xi8>
      memref.copy %a, %t : memref<4096xi8> to memref<4096xi8>
      memref.copy %t, %a : memref<4096xi8> to memref<4096xi8>
    }
  }
  return
}

// The unwritten read is no new fault, though only the repair shows it.
// CHECK: [use-after-free]
func.func @freed_and_unwritten() -> f32 {
  %a = memref.alloc() : memref<f32>
  memref.dealloc %a : memref<f32>
  %x = memref.load %a[] : memref<f32>
  return %x : f32
}
