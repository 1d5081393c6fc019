// RUN: mlir-memlint fix --apply elevate %s > %t.mlir 2> %t.log
// RUN: %expect-fixed
// RUN: mlir-memlint fix --apply elevate %t.mlir | diff %t.mlir -
// RUN: mlir-memlint check %t.mlir
// RUN: %refusals

!t = memref<4xf32>
func.func private @use(!t)

// WHY: the function stops being thread-safe

memref.global "private" @global_alloc : !t = uninitialized

// CHECK: memref.global "private" @global_alloc_0 : !t = uninitialized {alignment = 64 : i64}
// CHECK-NEXT: func.func @keeps_alignment
// CHECK-NEXT: %a = memref.get_global @global_alloc_0 : !t
// CHECK-NEXT: %view = memref.cast
// CHECK-NEXT: return
func.func @keeps_alignment() {
  %a = memref.alloc() {alignment = 64 : i64} : !t
  %view = memref.cast %a : !t to memref<?xf32>
  memref.dealloc %view : memref<?xf32>
  return
}

// CHECK-LABEL: func.func @group
// CHECK-NEXT: %a = memref.get_global @global_alloc_1
// CHECK-NEXT: %b = memref.get_global @global_alloc_2
// CHECK-NOT: memref.dealloc
func.func @group(%c: i1) {
  %a = memref.alloc() : !t
  %b = memref.alloc() : !t
  %x = arith.select %c, %a, %b : !t
  %y = arith.select %c, %b, %a : !t
  memref.dealloc %x : !t
  memref.dealloc %y : !t
  return
}

// CHECK: @global_alloc_3 : memref<9xf32> = uninitialized
// CHECK: %a = memref.reinterpret_cast %flat_a to offset: [2], sizes: [4], strides: [2]
func.func @static_strides() {
  %a = memref.alloc() : memref<4xf32, strided<[2], offset: 2>>
  memref.dealloc %a : memref<4xf32, strided<[2], offset: 2>>
  return
}

// CHECK-LABEL: func.func @later_block
// CHECK: %a = memref.get_global
func.func @later_block() {
  cf.br ^next
^next:
  %a = memref.alloc() : !t
  memref.dealloc %a : !t
  return
}

// CHECK: module @nested {
// CHECK-NEXT: memref.global "private" @global_alloc :
module @nested {
  func.func @own_symbol_table() {
    %a = memref.alloc() : !t
    memref.dealloc %a : !t
    return
  }
}
