// RUN: mlir-memlint fix --apply arena %s > %t.mlir 2> %t.log
// RUN: %expect-fixed
// RUN: mlir-memlint fix --apply arena %t.mlir | diff %t.mlir -
// RUN: mlir-memlint check %t.mlir

!t = memref<4xf32>
func.func private @use(!t)

// CHECK-LABEL: @reuses_after_the_last_use
// CHECK: memref<16xi8>
// CHECK: %a = memref.view %arena[%arena_at_0][] {tag = 1 : i32} : memref<16xi8> to !t loc("a.py":1:2) // first
// CHECK: %b = memref.view %arena[%arena_at_0][]
// CHECK: {{^}}  // released
// CHECK-NEXT: memref.dealloc %arena
func.func @reuses_after_the_last_use() {
  %a = memref.alloc() {tag = 1 : i32} : !t loc("a.py":1:2) // first
  %b = memref.alloc() : !t
  func.call @use(%a) : (!t) -> ()
  func.call @use(%b) : (!t) -> ()
  memref.dealloc %a : !t // released
  memref.dealloc %b : !t
  return
}

// CHECK-LABEL: @a_loop_keeps_it_alive
// CHECK: memref<32xi8>
func.func @a_loop_keeps_it_alive() {
  %outer = memref.alloc() : !t
  affine.for %i = 0 to 4 {
    func.call @use(%outer) : (!t) -> ()
    %inner = memref.alloc() : !t
    func.call @use(%inner) : (!t) -> ()
    memref.dealloc %inner : !t
  }
  memref.dealloc %outer : !t
  return
}

// CHECK-LABEL: @an_address_lives_until_the_free
// CHECK: memref<32xi8>
func.func @an_address_lives_until_the_free() {
  %a = memref.alloc() : !t
  %address = memref.extract_aligned_pointer_as_index %a : !t -> index
  %b = memref.alloc() : !t
  func.call @use(%b) : (!t) -> ()
  memref.dealloc %b : !t
  memref.dealloc %a : !t
  return
}

// CHECK-LABEL: @an_unknown_op_keeps_it_until_the_free
// CHECK: memref<32xi8>
func.func @an_unknown_op_keeps_it_until_the_free() {
  %a = memref.alloc() : !t
  "acme.start"(%a) : (!t) -> ()
  %b = memref.alloc() : !t
  func.call @use(%b) : (!t) -> ()
  memref.dealloc %b : !t
  memref.dealloc %a : !t
  return
}

// CHECK-LABEL: @branches_share
// CHECK: memref<16xi8>
// CHECK: @use(%x)
// CHECK-NEXT: memref.dealloc %arena
func.func @branches_share(%c: i1) {
  scf.if %c {
    %a = memref.alloc() : !t
    func.call @use(%a) : (!t) -> ()
    memref.dealloc %a : !t
  } else {
    %b = memref.alloc() : !t
    func.call @use(%b) : (!t) -> ()
    memref.dealloc %b : !t
  }
  %x = memref.alloc() : !t
  func.call @use(%x) : (!t) -> ()
  scf.if %c {
    memref.dealloc %x : !t
  } else {
    memref.dealloc %x : !t
  }
  return
}

// CHECK-LABEL: @every_exit
// CHECK: ^left:
// CHECK-NEXT: memref.dealloc %arena
// CHECK: ^right:
// CHECK: memref.dealloc %arena
// CHECK-NEXT: return
func.func @every_exit(%c: i1) {
  cf.cond_br %c, ^left, ^right
^left:
  return
^right:
  %a = memref.alloc() : !t
  func.call @use(%a) : (!t) -> ()
  memref.dealloc %a : !t
  return
}

// CHECK-LABEL: @around_the_result
// CHECK: %result = memref.alloc()
// CHECK: bufferization.dealloc (%dynamic : memref<?xf32>) if (%true) retain (%result : !t)
func.func @around_the_result(%n: index) -> !t {
  %true = arith.constant true
  %a = memref.alloc() : !t
  %dynamic = memref.alloc(%n) : memref<?xf32>
  %result = memref.alloc() : !t
  %owned = bufferization.dealloc (%a, %dynamic : !t, memref<?xf32>) if (%true, %true) retain (%result : !t)
  return %result : !t
}

// CHECK-LABEL: @memory_spaces
// CHECK-DAG: %arena = memref.alloc() {{.*}} : memref<16xi8>
// CHECK-DAG: %arena_0 = memref.alloc() {{.*}} : memref<16xi8, 1>
// CHECK: %b = memref.cast %view_b : memref<2x2xf32, 1> to memref<2x2xf32, strided<[2, 1]>, 1>
func.func @memory_spaces() {
  %a = memref.alloc() : !t
  %b = memref.alloc() : memref<2x2xf32, strided<[2, 1]>, 1>
  memref.dealloc %a : !t
  memref.dealloc %b : memref<2x2xf32, strided<[2, 1]>, 1>
  return
}
