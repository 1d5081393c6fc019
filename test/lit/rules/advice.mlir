// RUN: mlir-memlint check --allow-incomplete %s | FileCheck %s --implicit-check-not=info: --implicit-check-not=hint:

!t = memref<4xf32>
func.func private @use(!t)

func.func @freed_in_both_arms(%c: i1) {
  // CHECK: :[[#@LINE+1]]:{{.*}}[cross-block-dealloc]
  %a = memref.alloc() : !t
  func.call @use(%a) : (!t) -> ()
  scf.if %c {
    memref.dealloc %a : !t
  } else {
    memref.dealloc %a : !t
  }
  return
}

func.func @freed_under_true() {
  %true = arith.constant true
  %a = memref.alloc() : !t
  func.call @use(%a) : (!t) -> ()
  scf.if %true {
    memref.dealloc %a : !t
  }
  return
}

// %a shares no free with %dynamic itself, only through %b.
func.func @chain_of_shared_frees(%c: i1, %d: i1, %n: index) {
  // CHECK: :[[#@LINE+1]]:{{.*}}[ineligible-group]
  %a = memref.alloc() : !t
  // CHECK: note: %dynamic has a dynamic shape
  // CHECK: :[[#@LINE+1]]:{{.*}}[ineligible-group]
  %b = memref.alloc() : !t
  %dynamic = memref.alloc(%n) : memref<?xf32>
  %cast = memref.cast %dynamic : memref<?xf32> to !t
  %first = arith.select %c, %a, %b : !t
  %rest = arith.select %c, %b, %a : !t
  %second = arith.select %d, %rest, %cast : !t
  %third = arith.select %d, %cast, %rest : !t
  func.call @use(%second) : (!t) -> ()
  memref.dealloc %first : !t
  memref.dealloc %second : !t
  memref.dealloc %third : !t
  return
}

func.func @only_written(%in: !t) {
  // CHECK: :[[#@LINE+1]]:{{.*}}[dead-alloc]
  %a = memref.alloc() : !t
  memref.copy %in, %a : !t to !t
  memref.dealloc %a : !t
  return
}

func.func @stored_as_a_value(%slot: memref<!t>) {
  %a = memref.alloc() : !t
  memref.store %a, %slot[] : memref<!t>
  return
}

func.func @clone_of_a_spent_buffer() -> !t {
  %a = memref.alloc() : !t
  func.call @use(%a) : (!t) -> ()
  // CHECK: :[[#@LINE+1]]:{{.*}}[redundant-clone]
  %b = bufferization.clone %a : !t to !t
  memref.dealloc %a : !t
  return %b : !t
}

func.func @clone_with_several_frees(%c: i1) {
  %a = memref.alloc() : !t
  func.call @use(%a) : (!t) -> ()
  // CHECK: :[[#@LINE+1]]:{{.*}}[cross-block-dealloc]
  %b = bufferization.clone %a : !t to !t
  memref.dealloc %a : !t
  scf.if %c {
    memref.dealloc %b : !t
  } else {
    memref.dealloc %b : !t
  }
  return
}

func.func @clone_that_is_changed(%in: !t) {
  %b = bufferization.clone %in : !t to !t
  func.call @use(%b) : (!t) -> ()
  memref.dealloc %b : !t
  return
}

func.func @in_loops() {
  affine.for %i = 0 to 8 {
    // CHECK: :[[#@LINE+1]]:{{.*}}[alloc-in-loop]
    %a = memref.alloc() : !t
    // CHECK: :[[#@LINE+1]]:{{.*}}[alloca-in-loop]
    %b = memref.alloca() : !t
    memref.alloca_scope {
      %scoped = memref.alloca() : !t
    }
    func.call @use(%a) : (!t) -> ()
    memref.dealloc %a : !t
  }
  return
}

// CHECK: :[[#@LINE+1]]:{{.*}}[not-analysed]
func.func @two_ways_into_a_cycle(%c: i1) {
  %a = memref.alloc() : !t
  func.call @use(%a) : (!t) -> ()
  cf.cond_br %c, ^left, ^right
^left:
  cf.br ^right
^right:
  cf.br ^left
}
