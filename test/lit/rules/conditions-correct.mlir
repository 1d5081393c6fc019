// RUN: %expect-clean

!t = memref<4xf32>
func.func private @use(!t)

func.func @opposite_selects(%c: i1) {
  %a = memref.alloc() : !t
  %b = memref.alloc() : !t
  %x = arith.select %c, %a, %b : !t
  %y = arith.select %c, %b, %a : !t
  memref.dealloc %x : !t
  func.call @use(%y) : (!t) -> ()
  memref.dealloc %y : !t
  return
}

func.func @negated_flag(%c: i1) {
  %true = arith.constant true
  %a = memref.alloc() : !t
  %not = arith.xori %c, %true : i1
  scf.if %c {
    memref.dealloc %a : !t
  }
  scf.if %not {
    func.call @use(%a) : (!t) -> ()
    memref.dealloc %a : !t
  }
  return
}

func.func @complementary_ranges(%n: index) {
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %a = memref.alloc() : !t
  %small = arith.cmpi ult, %n, %c5 : index
  %large = arith.cmpi ugt, %n, %c4 : index
  scf.if %small {
    memref.dealloc %a : !t
  }
  scf.if %large {
    memref.dealloc %a : !t
  }
  return
}

// The two tests exclude each other in a way that the analysis does not model.
func.func @related_by_arithmetic(%n: i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %a = memref.alloc() : !t
  %low = arith.andi %n, %one : i32
  %rest = arith.remui %n, %two : i32
  %even = arith.cmpi eq, %low, %zero : i32
  %odd = arith.cmpi eq, %rest, %one : i32
  scf.if %even {
    memref.dealloc %a : !t
  }
  scf.if %odd {
    memref.dealloc %a : !t
  }
  return
}

func.func @related_through_memory(%flags: memref<i1>) {
  %a = memref.alloc() : !t
  %first = memref.load %flags[] : memref<i1>
  scf.if %first {
    memref.dealloc %a : !t
  }
  %second = memref.load %flags[] : memref<i1>
  scf.if %second {
  } else {
    memref.dealloc %a : !t
  }
  return
}

func.func @flag_in_a_variable(%c: i1) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %done = memref.alloca() : memref<i32>
  memref.store %zero, %done[] : memref<i32>
  %a = memref.alloc() : !t
  scf.if %c {
    memref.dealloc %a : !t
    memref.store %one, %done[] : memref<i32>
  }
  %state = memref.load %done[] : memref<i32>
  %open = arith.cmpi eq, %state, %zero : i32
  scf.if %open {
    memref.dealloc %a : !t
  }
  return
}

func.func @asserted(%c: i1) {
  %a = memref.alloc() : !t
  cf.assert %c, "always"
  scf.if %c {
    memref.dealloc %a : !t
  }
  return
}

func.func private @abort()
func.func @aborts(%c: i1) {
  %a = memref.alloc() : !t
  cf.cond_br %c, ^fail, ^done
^fail:
  func.call @abort() : () -> ()
  return
^done:
  memref.dealloc %a : !t
  return
}

func.func @compares_addresses(%c: i1, %borrowed: !t) {
  %x = scf.if %c -> !t {
    %a = memref.alloc() : !t
    scf.yield %a : !t
  } else {
    scf.yield %borrowed : !t
  }
  %p = memref.extract_aligned_pointer_as_index %x : !t -> index
  %q = memref.extract_aligned_pointer_as_index %borrowed : !t -> index
  %owned = arith.cmpi ne, %p, %q : index
  scf.if %owned {
    memref.dealloc %x : !t
  }
  return
}

func.func @metadata_is_no_use() -> index {
  %c0 = arith.constant 0 : index
  %a = memref.alloc() : !t
  %base, %offset, %size, %stride = memref.extract_strided_metadata %a : !t -> memref<f32>, index, index, index
  memref.dealloc %base : memref<f32>
  %n = memref.dim %a, %c0 : !t
  return %n : index
}

func.func @one_bit_read_two_ways(%flags: i32, %x: !t) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %shifted = arith.shrui %flags, %one : i32
  %set = arith.trunci %shifted : i32 to i1
  %masked = arith.andi %flags, %two : i32
  %clear = arith.cmpi eq, %masked, %zero : i32
  scf.if %set {
    memref.dealloc %x : !t
  }
  scf.if %clear {
    memref.dealloc %x : !t
  }
  return
}
