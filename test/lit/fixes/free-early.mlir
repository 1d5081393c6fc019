// RUN: mlir-memlint fix --apply free-early %s > %t.mlir 2> %t.log
// RUN: %expect-fixed
// RUN: mlir-memlint fix --apply free-early %t.mlir | diff %t.mlir -
// RUN: mlir-memlint check %t.mlir
// RUN: %refusals

!t = memref<4xf32>
func.func private @use(!t)

// CHECK-LABEL: @after_each_last_use
// CHECK: @use(%a)
// CHECK-NEXT: }
// CHECK-NEXT: memref.dealloc %a
// CHECK-NEXT: @use(%b)
// CHECK-NEXT: memref.dealloc %b
// CHECK-NEXT: return
func.func @after_each_last_use() {
  %true = arith.constant true
  %a = memref.alloc() : !t
  %b = memref.alloc() : !t
  affine.for %i = 0 to 4 {
    func.call @use(%a) : (!t) -> ()
  }
  func.call @use(%b) : (!t) -> ()
  memref.dealloc %b : !t
  scf.if %true {
    memref.dealloc %a : !t
  }
  return
}

// WHY-DAG: %a may still be in use by 'acme.start'
// WHY-DAG: %x may have other names outside this function
func.func @refused(%x: !t, %y: !t) {
  %a = memref.alloc() : !t
  "acme.start"(%a) : (!t) -> ()
  func.call @use(%x) : (!t) -> ()
  func.call @use(%y) : (!t) -> ()
  memref.dealloc %a : !t
  memref.dealloc %x : !t
  return
}
