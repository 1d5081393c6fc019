// RUN: not mlir-memlint check %s | FileCheck %s

!t = memref<4xf32>
func.func private @use(!t)

// CHECK: error: %a is freed twice on some paths
// CHECK: note: %a is allocated here
// CHECK: note: 'memref.alloc' comes from model.py:12:3
// CHECK: note: %x can be %a
// CHECK: note: %view can be %a
// CHECK: note: when %c is true
// CHECK: note: %a was freed here
func.func @branches(%c: i1, %borrowed: !t) {
  %a = memref.alloc() : !t loc("model.py":12:3)
  %x = arith.select %c, %a, %borrowed : !t
  %view = memref.cast %x : !t to memref<?xf32>
  memref.dealloc %a : !t
  memref.dealloc %view : memref<?xf32>
  return
}

// CHECK: error: %x is freed twice
// CHECK: note: %x is an argument
// CHECK: note: in iteration 2 of this loop
// CHECK: note: %x was freed here in an earlier iteration
func.func @iterations(%x: !t) {
  affine.for %i = 0 to 8 {
    memref.dealloc %x : !t
  }
  return
}
