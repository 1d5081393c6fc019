// RUN: %expect-faults

!t = memref<4xf32>
func.func private @use(!t)

func.func @one_select(%c: i1) {
  // CHECK: :[[#@LINE+1]]:{{.*}}[leak-on-path]
  %a = memref.alloc() : !t
  // CHECK: :[[#@LINE+1]]:{{.*}}[leak-on-path]
  %b = memref.alloc() : !t
  %x = arith.select %c, %a, %b : !t
  memref.dealloc %x : !t
  return
}

func.func @two_flags(%c: i1, %d: i1) {
  // CHECK: :[[#@LINE+1]]:{{.*}}[leak-on-path]
  %a = memref.alloc() : !t
  scf.if %c {
    memref.dealloc %a : !t
  }
  scf.if %d {
    // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
    memref.dealloc %a : !t
  }
  return
}

func.func @overlapping_ranges(%n: index) {
  %c4 = arith.constant 4 : index
  %a = memref.alloc() : !t
  %small = arith.cmpi sle, %n, %c4 : index
  %large = arith.cmpi sge, %n, %c4 : index
  scf.if %small {
    memref.dealloc %a : !t
  }
  scf.if %large {
    // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
    memref.dealloc %a : !t
  }
  return
}

func.func @never_taken() {
  %false = arith.constant false
  // CHECK: :[[#@LINE+1]]:{{.*}}[missing-dealloc]
  %a = memref.alloc() : !t
  scf.if %false {
    memref.dealloc %a : !t
  }
  return
}

func.func @early_return(%flags: memref<i1>) {
  // CHECK: :[[#@LINE+1]]:{{.*}}[leak-on-path]
  %a = memref.alloc() : !t
  %stop = memref.load %flags[] : memref<i1>
  cf.cond_br %stop, ^early, ^late
^early:
  return
^late:
  memref.dealloc %a : !t
  return
}

func.func @one_case_forgets(%n: index) {
  // CHECK: :[[#@LINE+1]]:{{.*}}[leak-on-path]
  %a = memref.alloc() : !t
  scf.index_switch %n
  case 3 {
    scf.yield
  }
  default {
    memref.dealloc %a : !t
  }
  return
}

func.func @returns_one_of_two(%c: i1) -> !t {
  // CHECK: :[[#@LINE+1]]:{{.*}}[leak-on-path]
  %a = memref.alloc() : !t
  // CHECK: :[[#@LINE+1]]:{{.*}}[leak-on-path]
  %b = memref.alloc() : !t
  %x = arith.select %c, %a, %b : !t
  return %x : !t
}

func.func @only_the_first_use_is_reported() {
  %a = memref.alloc() : !t
  memref.dealloc %a : !t
  // CHECK: :[[#@LINE+1]]:{{.*}}[use-after-free]
  func.call @use(%a) : (!t) -> ()
  func.call @use(%a) : (!t) -> ()
  return
}

memref.global "private" @table : !t = uninitialized
func.func @frees_a_global(%c: i1) {
  // CHECK: :[[#@LINE+1]]:{{.*}}[leak-on-path]
  %a = memref.alloc() : !t
  %g = memref.get_global @table : !t
  %x = arith.select %c, %a, %g : !t
  // CHECK: :[[#@LINE+1]]:{{.*}}[invalid-free]
  memref.dealloc %x : !t
  return
}

func.func @two_bits_of_one_argument(%flags: i32, %x: !t) {
  %zero = arith.constant 0 : i32
  %two = arith.constant 2 : i32
  %shifted = arith.shrui %flags, %two : i32
  %third = arith.trunci %shifted : i32 to i1
  %masked = arith.andi %flags, %two : i32
  %second = arith.cmpi ne, %masked, %zero : i32
  scf.if %third {
    memref.dealloc %x : !t
  }
  scf.if %second {
    // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
    memref.dealloc %x : !t
  }
  return
}

func.func @frees_twice_whichever_it_is(%n: index) {
  %true = arith.constant true
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%s = %c0) -> index {
    %t = arith.addi %s, %i : index
    scf.yield %t : index
  }
  %unknown = arith.cmpi eq, %sum, %c1 : index
  %b = scf.if %unknown -> memref<4xf32> {
    %x = memref.alloc() : memref<4xf32>
    scf.yield %x : memref<4xf32>
  } else {
    %y = memref.alloc() : memref<4xf32>
    scf.yield %y : memref<4xf32>
  }
  bufferization.dealloc (%b : memref<4xf32>) if (%true)
  // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
  bufferization.dealloc (%b : memref<4xf32>) if (%true)
  return
}
