// RUN: mlir-memlint fix --apply arena --arena-mode arg %s > %t.mlir 2> %t.log
// RUN: %expect-fixed
// RUN: mlir-memlint fix --apply arena --arena-mode arg %t.mlir | diff %t.mlir -
// RUN: %refusals

!t = memref<4xf32>
func.func private @use(!t)

// CHECK-LABEL: @fits
// CHECK-NOT: memref.alloc
// CHECK: %a = memref.view %pool[%arena_at_0][] : memref<16xi8> to !t
// CHECK-NOT: memref.dealloc
func.func @fits(%pool: memref<16xi8>) {
  %a = memref.alloc() : !t
  memref.dealloc %a : !t
  return
}

// CHECK-LABEL: @dynamic
// CHECK: %a = memref.view %pool[%arena_at_0][] : memref<?xi8> to !t
func.func @dynamic(%pool: memref<?xi8>) {
  %a = memref.alloc() : !t
  memref.dealloc %a : !t
  return
}

// WHY-DAG: argument 0 has 15 bytes, and the arena needs 16
func.func @too_small(%pool: memref<15xi8>) {
  %a = memref.alloc() : !t
  memref.dealloc %a : !t
  return
}

// WHY-DAG: argument 0 is not a rank-1 i8 memref
func.func @wrong_type(%pool: !t) {
  %a = memref.alloc() : !t
  memref.dealloc %a : !t
  return
}

// WHY-DAG: argument 0 is in use
func.func @holds_data(%pool: memref<16xi8>) -> i8 {
  %a = memref.alloc() : !t
  memref.dealloc %a : !t
  %x = affine.load %pool[0] : memref<16xi8>
  return %x : i8
}
