// RUN: mlir-memlint fix --apply remove-dead-alloc,remove-clone %s > %t.mlir 2> %t.log
// RUN: %expect-fixed
// RUN: mlir-memlint fix --apply remove-dead-alloc,remove-clone %t.mlir | diff %t.mlir -
// RUN: mlir-memlint check %t.mlir

!t = memref<4xf32>
func.func private @use(!t)

// CHECK-LABEL: @only_written
// CHECK-NEXT: return
func.func @only_written(%x: f32) {
  %a = memref.alloc() : !t
  %view = memref.cast %a : !t to memref<?xf32>
  linalg.fill ins(%x : f32) outs(%view : memref<?xf32>)
  memref.dealloc %a : !t
  return
}

// CHECK-LABEL: @spent_source
// CHECK: @use(%a)
// CHECK-NEXT: return %a
func.func @spent_source() -> !t {
  %a = memref.alloc() : !t
  func.call @use(%a) : (!t) -> ()
  %b = bufferization.clone %a : !t to !t
  memref.dealloc %a : !t
  return %b : !t
}

// CHECK-LABEL: @only_read
// CHECK-NEXT: affine.load %in[0]
// CHECK-NEXT: return
func.func @only_read(%in: !t) -> f32 {
  %b = bufferization.clone %in : !t to !t
  %x = affine.load %b[0] : !t
  memref.dealloc %b : !t
  return %x : f32
}

// The two arguments may be one buffer.
// CHECK-LABEL: @source_may_change
// CHECK-NEXT: bufferization.clone
func.func @source_may_change(%in: !t, %out: !t, %y: f32) -> f32 {
  %b = bufferization.clone %in : !t to !t
  affine.store %y, %out[0] : !t
  %x = affine.load %b[0] : !t
  memref.dealloc %b : !t
  return %x : f32
}
