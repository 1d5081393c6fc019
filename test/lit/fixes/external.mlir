// RUN: mlir-memlint fix %s > %t.mlir 2> %t.log
// RUN: %expect-fixed
// RUN: %refusals
// RUN: mlir-memlint fix --unsafe %s 2>&1 > /dev/null | FileCheck %s --check-prefix=UNSAFE
// RUN: not mlir-memlint check --format json %s | FileCheck %s --check-prefix=JSON

!t = memref<4xf32>
func.func private @printMemrefF32(memref<*xf32>)
func.func private @unknown(!t)
func.func private @produce() -> !t

// CHECK-LABEL: @printed
// CHECK: call @printMemrefF32
// CHECK-NEXT: memref.dealloc %a
// JSON: "safe":true
func.func @printed() {
  %a = memref.alloc() : !t
  %any = memref.cast %a : !t to memref<*xf32>
  call @printMemrefF32(%any) : (memref<*xf32>) -> ()
  return
}

func.func private @forward(%x: !t) {
  call @unknown(%x) : (!t) -> ()
  return
}

// CHECK-LABEL: @through_a_callee
// CHECK-NOT: memref.dealloc
// WHY: refused insert-dealloc: it is not safe; declare @unknown under "functions"
// UNSAFE: applied insert-dealloc: Free %a after its last use, assuming that @unknown neither keeps nor frees it
// JSON: "safe":false
func.func @through_a_callee() {
  %a = memref.alloc() : !t
  call @forward(%a) : (!t) -> ()
  return
}

// WHY: refused insert-dealloc: it is not safe; declare @produce under "functions"
// UNSAFE: assuming that @produce returns a new buffer
func.func @result() {
  %a = call @produce() : () -> !t
  return
}
