// RUN: %expect-faults

!t = memref<4xf32>
func.func private @use(!t)

func.func private @release(%x: !t, %owned: i1) {
  scf.if %owned {
    memref.dealloc %x : !t
  }
  return
}

func.func private @same(%x: !t) -> !t {
  return %x : !t
}

func.func private @same_or_copy(%x: !t, %copy: i1) -> !t {
  %r = scf.if %copy -> !t {
    %new = bufferization.clone %x : !t to !t
    scf.yield %new : !t
  } else {
    scf.yield %x : !t
  }
  return %r : !t
}

memref.global "private" @table : !t = uninitialized
func.func private @get_table() -> !t {
  %g = memref.get_global @table : !t
  return %g : !t
}

memref.global "private" @slot : memref<!t> = uninitialized
func.func private @keep(%x: !t) {
  %slot = memref.get_global @slot : memref<!t>
  memref.store %x, %slot[] : memref<!t>
  return
}

func.func private @free_at_the_bottom(%x: !t, %depth: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %done = arith.cmpi sle, %depth, %c0 : index
  scf.if %done {
    memref.dealloc %x : !t
  } else {
    %less = arith.subi %depth, %c1 : index
    func.call @free_at_the_bottom(%x, %less) : (!t, index) -> ()
  }
  return
}

func.func @correct(%c: i1, %n: index) {
  %true = arith.constant true
  %a = memref.alloc() : !t
  %alias = call @same(%a) : (!t) -> !t
  %maybe = call @same_or_copy(%alias, %c) : (!t, i1) -> !t
  call @release(%maybe, %c) : (!t, i1) -> ()
  call @release(%alias, %true) : (!t, i1) -> ()
  %table = call @get_table() : () -> !t
  %kept = memref.alloc() : !t
  call @keep(%kept) : (!t) -> ()
  %b = memref.alloc() : !t
  call @free_at_the_bottom(%b, %n) : (!t, index) -> ()
  return
}

func.func private @make() -> !t
func.func @faulty(%c: i1, %n: index) {
  // CHECK: :[[#@LINE+1]]:{{.*}}[leak-on-path]
  %a = memref.alloc() : !t
  call @release(%a, %c) : (!t, i1) -> ()
  %b = memref.alloc() : !t
  %alias = call @same(%b) : (!t) -> !t
  memref.dealloc %b : !t
  // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
  memref.dealloc %alias : !t
  %table = call @get_table() : () -> !t
  // CHECK: :[[#@LINE+1]]:{{.*}}[invalid-free]
  memref.dealloc %table : !t
  // CHECK: :[[#@LINE+1]]:{{.*}}[missing-dealloc]
  %made = call @make() : () -> !t
  %d = memref.alloc() : !t
  call @free_at_the_bottom(%d, %n) : (!t, index) -> ()
  // CHECK: :[[#@LINE+1]]:{{.*}}[use-after-free]
  func.call @use(%d) : (!t) -> ()
  return
}
