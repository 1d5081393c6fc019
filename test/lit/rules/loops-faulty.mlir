// RUN: %expect-faults

!t = memref<4xf32>
func.func private @use(!t)

func.func @drops_the_old_one(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // CHECK: :[[#@LINE+1]]:{{.*}}[leak-on-path]
  %first = memref.alloc() : !t
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%old = %first) -> !t {
    // CHECK: :[[#@LINE+1]]:{{.*}}[leak-on-path]
    %new = memref.alloc() : !t
    scf.yield %new : !t
  }
  memref.dealloc %last : !t
  return
}

func.func @may_not_run_or_run_twice(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // CHECK: :[[#@LINE+1]]:{{.*}}[leak-on-path]
  %a = memref.alloc() : !t
  scf.for %i = %c0 to %n step %c1 {
    // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
    memref.dealloc %a : !t
  }
  return
}

func.func @carries_what_it_freed(%n: index, %borrowed: !t) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%old = %borrowed) -> !t {
    // CHECK: :[[#@LINE+1]]:{{.*}}[use-after-free]
    func.call @use(%old) : (!t) -> ()
    %new = memref.alloc() : !t
    memref.dealloc %new : !t
    scf.yield %new : !t
  }
  return
}

func.func @skips_one_late_iteration() {
  %c50 = arith.constant 50 : index
  affine.for %i = 0 to 100 {
    // CHECK: :[[#@LINE+1]]:{{.*}}[leak-on-path]
    %a = memref.alloc() : !t
    %usual = arith.cmpi ne, %i, %c50 : index
    scf.if %usual {
      memref.dealloc %a : !t
    }
  }
  return
}

func.func @used_in_a_cycle(%n: index, %c: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // CHECK: :[[#@LINE+1]]:{{.*}}[leak-on-path]
  %a = memref.alloc() : !t
  scf.if %c {
    memref.dealloc %a : !t
  }
  cf.br ^head(%c0 : index)
^head(%i: index):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^body, ^done
^body:
  // CHECK: :[[#@LINE+1]]:{{.*}}[use-after-free]
  func.call @use(%a) : (!t) -> ()
  %next = arith.addi %i, %c1 : index
  cf.br ^head(%next : index)
^done:
  return
}

func.func @freed_by_every_thread() {
  %a = memref.alloc() : !t
  scf.forall (%i) in (4) {
    // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
    memref.dealloc %a : !t
  }
  return
}

func.func @frees_one_entry_twice() {
  %table = memref.alloca() : memref<3x!t>
  affine.for %i = 0 to 3 {
    // CHECK: :[[#@LINE+1]]:{{.*}}[leak-on-path]
    %a = memref.alloc() : !t
    affine.store %a, %table[%i] : memref<3x!t>
  }
  affine.for %i = 0 to 2 {
    %a = affine.load %table[1] : memref<3x!t>
    // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
    memref.dealloc %a : !t
  }
  return
}

func.func @frees_in_a_late_iteration() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c500 = arith.constant 500 : index
  %c1024 = arith.constant 1024 : index
  %a = memref.alloc() : !t
  scf.for %i = %c0 to %c1024 step %c1 {
    // CHECK: :[[#@LINE+1]]:{{.*}}[use-after-free]
    func.call @use(%a) : (!t) -> ()
    %now = arith.cmpi eq, %i, %c500 : index
    scf.if %now {
      memref.dealloc %a : !t
    }
  }
  return
}

func.func @frees_in_the_last_trip_of_a_cycle_and_after_it() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c128 = arith.constant 128 : index
  %a = memref.alloc() : !t
  cf.br ^body(%c0 : index)
^body(%i: index):
  %next = arith.addi %i, %c1 : index
  %last = arith.cmpi eq, %next, %c128 : index
  scf.if %last {
    memref.dealloc %a : !t
  }
  %more = arith.cmpi slt, %next, %c128 : index
  cf.cond_br %more, ^body(%next : index), ^done
^done:
  // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
  memref.dealloc %a : !t
  return
}
