// RUN: mlir-memlint fix --apply arena --arena-mode global %s > %t.mlir 2> %t.log
// RUN: %expect-fixed
// RUN: mlir-memlint fix --apply arena --arena-mode global %t.mlir | diff %t.mlir -
// RUN: %refusals

!t = memref<4xf32>
func.func private @use(!t)

// CHECK: memref.global "private" @global_arena : memref<16xi8> = uninitialized {alignment = 16 : i64}
// CHECK-NEXT: func.func @plain
// CHECK-NEXT: %arena = memref.get_global @global_arena : memref<16xi8>
// CHECK-NOT: memref.dealloc
// CHECK: return
func.func @plain() {
  %a = memref.alloc() : !t
  memref.dealloc %a : !t
  return
}

// WHY: the function can re-enter itself
func.func @recursive() {
  %a = memref.alloc() : !t
  call @recursive() : () -> ()
  memref.dealloc %a : !t
  return
}
