// RUN: mlir-memlint fix %s > %t.mlir 2> %t.log
// RUN: %expect-fixed
// RUN: mlir-memlint fix %t.mlir | diff %t.mlir -
// RUN: mlir-memlint check %t.mlir

!t = memref<4xf32>
func.func private @use(!t)

// CHECK-LABEL: @freed_twice
// CHECK: memref.dealloc %a
// CHECK-NEXT: return
func.func @freed_twice() {
  %a = memref.alloc() : !t
  memref.dealloc %a : !t
  memref.dealloc %a : !t
  return
}

// CHECK-LABEL: @frees_the_stack
// CHECK-NEXT: memref.alloca
// CHECK-NEXT: return
func.func @frees_the_stack(%c: i1) {
  %a = memref.alloca() : !t
  scf.if %c {
    memref.dealloc %a : !t
  }
  return
}

// CHECK-LABEL: @frees_its_result
// CHECK-NEXT: memref.alloc
// CHECK-NEXT: return
func.func @frees_its_result() -> !t {
  %a = memref.alloc() : !t
  memref.dealloc %a : !t
  return %a : !t
}

// CHECK-LABEL: @freed_too_soon
// CHECK-COUNT-2: @use(%a)
// CHECK-NEXT: memref.dealloc %a : !t loc("model.py":7:1)
func.func @freed_too_soon() {
  %a = memref.alloc() : !t
  memref.dealloc %a : !t loc("model.py":7:1)
  func.call @use(%a) : (!t) -> ()
  func.call @use(%a) : (!t) -> ()
  return
}

// CHECK-LABEL: @freed_in_a_loop
// CHECK: @use(%a)
// CHECK-NEXT: }
// CHECK-NEXT: memref.dealloc %a
func.func @freed_in_a_loop() {
  %a = memref.alloc() : !t
  affine.for %i = 0 to 4 {
    func.call @use(%a) : (!t) -> ()
    memref.dealloc %a : !t
  }
  return
}

// Correct code stays as it is.
// CHECK-LABEL: @freed_in_both_arms
// CHECK-COUNT-2: memref.dealloc %a
func.func @freed_in_both_arms(%c: i1) {
  %a = memref.alloc() : !t
  scf.if %c {
    memref.dealloc %a : !t
  } else {
    memref.dealloc %a : !t
  }
  return
}

// CHECK-LABEL: @list_freed_too_soon
// CHECK: @use(%b)
// CHECK-NEXT: bufferization.dealloc (%a, %b
func.func @list_freed_too_soon() {
  %true = arith.constant true
  %a = memref.alloc() : !t
  %b = memref.alloc() : !t
  bufferization.dealloc (%a, %b : !t, !t) if (%true, %true)
  func.call @use(%a) : (!t) -> ()
  func.call @use(%b) : (!t) -> ()
  return
}
