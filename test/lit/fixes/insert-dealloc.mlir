// RUN: mlir-memlint fix --apply insert-dealloc %s > %t.mlir 2> %t.log
// RUN: %expect-fixed
// RUN: mlir-memlint fix --apply insert-dealloc %t.mlir | diff %t.mlir -
// RUN: mlir-memlint check %t.mlir

!t = memref<4xf32>
func.func private @use(!t)

// CHECK-LABEL: @after_the_last_alias
// CHECK: affine.load %view
// CHECK-NEXT: memref.dealloc %a : !t
// CHECK-NEXT: %twice
func.func @after_the_last_alias() -> f32 {
  %a = memref.alloc() : !t
  func.call @use(%a) : (!t) -> ()
  %view = memref.cast %a : !t to memref<?xf32>
  %x = affine.load %view[0] : memref<?xf32>
  %twice = arith.addf %x, %x : f32
  return %twice : f32
}

// CHECK-LABEL: @missing_else
// CHECK: } else {
// CHECK-NEXT: memref.dealloc %a
// CHECK-NEXT: }
func.func @missing_else(%c: i1) {
  %a = memref.alloc() : !t
  scf.if %c {
    memref.dealloc %a : !t
  }
  return
}

// CHECK-LABEL: @returns_one_of_two
// CHECK: scf.if %c {
// CHECK-NEXT: } else {
// CHECK-NEXT: memref.dealloc %a
// CHECK: scf.if %c {
// CHECK-NEXT: memref.dealloc %b
func.func @returns_one_of_two(%c: i1) -> !t {
  %a = memref.alloc() : !t
  %b = memref.alloc() : !t
  %x = arith.select %c, %a, %b : !t
  return %x : !t
}

// CHECK-LABEL: @heap_or_stack
// CHECK: @use(%x)
// CHECK-NEXT: scf.if %c {
// CHECK-NEXT: memref.dealloc %x
func.func @heap_or_stack(%c: i1) {
  %x = scf.if %c -> !t {
    %a = memref.alloc() : !t
    scf.yield %a : !t
  } else {
    %b = memref.alloca() : !t
    scf.yield %b : !t
  }
  func.call @use(%x) : (!t) -> ()
  return
}

// CHECK-LABEL: @carried
// CHECK: %owns_old = arith.cmpi ne, %ptr_old, %ptr_borrowed
// CHECK-NEXT: scf.if %owns_old {
// CHECK-NEXT: memref.dealloc %old
// CHECK: scf.if %owns_last {
// CHECK-NEXT: memref.dealloc %last
func.func @carried(%n: index, %borrowed: !t) {
  %last = affine.for %i = 0 to %n iter_args(%old = %borrowed) -> !t {
    %new = memref.alloc() : !t
    memref.copy %old, %new : !t to !t
    affine.yield %new : !t
  }
  func.call @use(%last) : (!t) -> ()
  return
}

// CHECK-LABEL: @edge_needs_a_block
// CHECK: cf.cond_br %c, ^frees, ^free_0
// CHECK-NEXT: ^free_0:
// CHECK-NEXT: memref.dealloc %a
// CHECK-NEXT: cf.br ^done(%c : i1)
func.func @edge_needs_a_block(%c: i1) {
  %a = memref.alloc() : !t
  cf.cond_br %c, ^frees, ^done(%c : i1)
^frees:
  memref.dealloc %a : !t
  cf.br ^done(%c : i1)
^done(%flag: i1):
  return
}

// CHECK-LABEL: @after_the_await
// CHECK: async.await
// CHECK-NEXT: memref.dealloc %a
func.func @after_the_await() {
  %a = memref.alloc() : !t
  %task = async.execute {
    func.call @use(%a) : (!t) -> ()
    async.yield
  }
  async.await %task : !async.token
  return
}

// CHECK-LABEL: @on_the_device
// CHECK: gpu.dealloc %a
func.func @on_the_device() {
  %a = gpu.alloc () : !t
  return
}

// The first result owns the buffer, which lives on under the second.
// CHECK-LABEL: @yielded_twice
// CHECK: @use(%r#1)
// CHECK-NEXT: memref.dealloc %r#0
func.func @yielded_twice() {
  %r:2 = scf.execute_region -> (!t, !t) {
    %a = memref.alloc() : !t
    scf.yield %a, %a : !t, !t
  }
  func.call @use(%r#1) : (!t) -> ()
  return
}

// CHECK-LABEL: @loop_takes_over
// CHECK: affine.yield
// CHECK-NEXT: }
// CHECK-NEXT: memref.dealloc %last
// CHECK-NEXT: return
func.func @loop_takes_over(%n: index) {
  %first = memref.alloc(%n) : memref<?xf32>
  %last = affine.for %i = 0 to %n iter_args(%old = %first) -> memref<?xf32> {
    %new = memref.realloc %old(%i) : memref<?xf32> to memref<?xf32>
    affine.yield %new : memref<?xf32>
  }
  return
}

memref.global "private" @table : !t = uninitialized
func.func private @fresh_or_global(%flag: memref<i1>) -> !t {
  %c = memref.load %flag[] : memref<i1>
  %x = scf.if %c -> !t {
    %a = memref.alloc() : !t
    scf.yield %a : !t
  } else {
    %g = memref.get_global @table : !t
    scf.yield %g : !t
  }
  return %x : !t
}

// CHECK-LABEL: @callee_may_give_a_global
// CHECK: %global{{.*}} = memref.get_global @table
// CHECK: scf.if %owns_x
// CHECK-NEXT: memref.dealloc %x
func.func @callee_may_give_a_global(%flag: memref<i1>) {
  %x = call @fresh_or_global(%flag) : (memref<i1>) -> !t
  call @use(%x) : (!t) -> ()
  return
}

// CHECK-LABEL: @inside_an_unknown_op
// CHECK: memref.copy %a, %a
// CHECK-NEXT: memref.dealloc %a
// CHECK-NEXT: acme.end
func.func @inside_an_unknown_op() {
  "acme.loop"() ({
    %a = memref.alloc() : !t
    memref.copy %a, %a : !t to !t
    "acme.end"() : () -> ()
  }) : () -> ()
  return
}

// CHECK-LABEL: @the_branch_decides
// CHECK: call @use(%x)
// CHECK-NEXT: scf.if %c {
// CHECK-NEXT: memref.dealloc %x
func.func @the_branch_decides(%c: i1) {
  %b = memref.alloca() : !t
  cf.cond_br %c, ^heap, ^done(%b : !t)
^heap:
  %a = memref.alloc() : !t
  cf.br ^done(%a : !t)
^done(%x: !t):
  call @use(%x) : (!t) -> ()
  return
}

// CHECK-LABEL: @needs_a_flag
// CHECK: memref.store %flag_x_true, %flag_x[]
// CHECK-NEXT: cf.br ^done(%a
// CHECK: memref.store %flag_x_false, %flag_x[]
// CHECK: %owns_x = memref.load %flag_x[]
// CHECK-NEXT: scf.if %owns_x {
func.func @needs_a_flag(%n: i32) {
  cf.switch %n : i32, [default: ^stack, 0: ^heap]
^heap:
  %a = memref.alloc() : !t
  cf.br ^done(%a : !t)
^stack:
  %b = memref.alloca() : !t
  cf.br ^done(%b : !t)
^done(%x: !t):
  call @use(%x) : (!t) -> ()
  return
}

func.func private @release(%x: !t, %owned: i1) {
  scf.if %owned {
    memref.dealloc %x : !t
  }
  return
}

// CHECK-LABEL: @callee_frees_under_a_flag
// CHECK: @release(%a, %c)
// CHECK-NEXT: scf.if %c {
// CHECK-NEXT: } else {
// CHECK-NEXT: memref.dealloc %a
// CHECK: @release(%b, %false)
// CHECK-NEXT: memref.dealloc %b
func.func @callee_frees_under_a_flag(%c: i1) {
  %false = arith.constant false
  %a = memref.alloc() : !t
  call @release(%a, %c) : (!t, i1) -> ()
  %b = memref.alloc() : !t
  call @release(%b, %false) : (!t, i1) -> ()
  return
}
