// RUN: %expect-clean

!t = memref<4xf32>
func.func private @use(!t)

func.func @replaces_each_time(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = memref.alloc() : !t
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%old = %first) -> !t {
    %new = memref.alloc() : !t
    memref.copy %old, %new : !t to !t
    memref.dealloc %old : !t
    scf.yield %new : !t
  }
  memref.dealloc %last : !t
  return
}

func.func @swaps(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : !t
  %b = memref.alloc() : !t
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a, %y = %b) -> (!t, !t) {
    memref.copy %x, %y : !t to !t
    scf.yield %y, %x : !t, !t
  }
  memref.dealloc %r#0 : !t
  memref.dealloc %r#1 : !t
  return
}

func.func @carries_a_flag(%n: index, %borrowed: !t, %c: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %true = arith.constant true
  %false = arith.constant false
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%x = %borrowed, %owned = %false) -> (!t, i1) {
    %next:2 = scf.if %c -> (!t, i1) {
      %new = bufferization.clone %x : !t to !t
      scf.if %owned {
        memref.dealloc %x : !t
      }
      scf.yield %new, %true : !t, i1
    } else {
      scf.yield %x, %owned : !t, i1
    }
    scf.yield %next#0, %next#1 : !t, i1
  }
  scf.if %r#1 {
    memref.dealloc %r#0 : !t
  }
  return
}

func.func @runs_once() {
  %a = memref.alloc() : !t
  affine.for %i = 0 to 1 {
    memref.dealloc %a : !t
  }
  return
}

func.func @frees_in_the_last_of_many() {
  %c999 = arith.constant 999 : index
  %a = memref.alloc() : !t
  affine.for %i = 0 to 1000 {
    func.call @use(%a) : (!t) -> ()
    %last = arith.cmpi eq, %i, %c999 : index
    scf.if %last {
      memref.dealloc %a : !t
    }
  }
  return
}

func.func @cycle_of_blocks(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = memref.alloc() : !t
  cf.br ^head(%c0, %first : index, !t)
^head(%i: index, %x: !t):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^body, ^done
^body:
  %new = bufferization.clone %x : !t to !t
  memref.dealloc %x : !t
  %next = arith.addi %i, %c1 : index
  cf.br ^head(%next, %new : index, !t)
^done:
  memref.dealloc %x : !t
  return
}

func.func @fills_and_empties_a_table() {
  %table = memref.alloca() : memref<3x!t>
  affine.for %i = 0 to 3 {
    %a = memref.alloc() : !t
    affine.store %a, %table[%i] : memref<3x!t>
  }
  affine.for %i = 0 to 3 {
    %a = affine.load %table[%i] : memref<3x!t>
    memref.dealloc %a : !t
  }
  return
}

// Only a negative count would skip the loop.
func.func @frees_in_the_last_iteration(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : !t
  %end = arith.addi %n, %c1 : index
  scf.for %i = %c0 to %end step %c1 {
    %last = arith.cmpi eq, %i, %n : index
    scf.if %last {
      memref.dealloc %a : !t
    }
  }
  return
}
