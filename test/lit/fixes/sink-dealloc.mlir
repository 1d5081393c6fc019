// RUN: mlir-memlint fix --apply sink-dealloc %s > %t.mlir 2> %t.log
// RUN: %expect-fixed
// RUN: mlir-memlint fix --apply sink-dealloc %t.mlir | diff %t.mlir -
// RUN: mlir-memlint check --profile strict %t.mlir

!t = memref<4xf32>
func.func private @use(!t)

// CHECK: @use(%a)
// CHECK-NEXT: } else {
// CHECK-NEXT: }
// CHECK-NEXT: memref.dealloc %a
func.func @freed_in_both_arms(%c: i1) {
  %a = memref.alloc() : !t
  scf.if %c {
    func.call @use(%a) : (!t) -> ()
    memref.dealloc %a : !t
  } else {
    memref.dealloc %a : !t
  }
  return
}
