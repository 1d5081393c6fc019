// RUN: mlir-memlint fix --apply hoist %s > %t.mlir 2> %t.log
// RUN: %expect-fixed
// RUN: mlir-memlint fix --apply hoist %t.mlir | diff %t.mlir -
// RUN: mlir-memlint check %t.mlir

!t = memref<4xf32>
func.func private @use(!t)

// CHECK-LABEL: @invariant_size
// CHECK-NEXT: %size = arith.muli %n, %n
// CHECK-NEXT: %a = memref.alloc(%size)
// CHECK-NEXT: affine.for
// CHECK-NEXT: affine.for
// CHECK-NEXT: linalg.fill
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: memref.dealloc %a
func.func @invariant_size(%n: index, %x: f32) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 4 {
      %size = arith.muli %n, %n : index
      %a = memref.alloc(%size) : memref<?xf32>
      linalg.fill ins(%x : f32) outs(%a : memref<?xf32>)
      memref.dealloc %a : memref<?xf32>
    }
  }
  return
}

// CHECK-LABEL: @name_is_taken
// CHECK-NEXT: %hoisted_a = memref.alloc()
// CHECK: @use(%hoisted_a)
// CHECK: memref.dealloc %hoisted_a
func.func @name_is_taken() {
  affine.for %i = 0 to 4 {
    %a = memref.alloc() : !t
    func.call @use(%a) : (!t) -> ()
    memref.dealloc %a : !t
  }
  %a = memref.alloca() : !t
  return
}

// CHECK-LABEL: @forwarded_from_before
// CHECK-NEXT: %a = memref.alloc()
// CHECK-NOT: memref.dealloc
// CHECK: @use(%last)
// CHECK-NEXT: memref.dealloc %last
// CHECK-NEXT: return
func.func @forwarded_from_before(%flag: memref<i1>) {
  %last = scf.while : () -> !t {
    %a = memref.alloc() : !t
    %more = memref.load %flag[] : memref<i1>
    scf.condition(%more) %a : !t
  } do {
  ^bb0(%x: !t):
    func.call @use(%x) : (!t) -> ()
    memref.dealloc %x : !t
    scf.yield
  }
  func.call @use(%last) : (!t) -> ()
  memref.dealloc %last : !t
  return
}
