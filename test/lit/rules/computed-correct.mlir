// RUN: %expect-clean

// Each function is correct because of a value that the analysis cannot compute.

!t = memref<4xf32>

func.func @bound_is_never_zero(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : !t
  %end = arith.maxui %n, %c1 : index
  scf.for %i = %c0 to %end step %c1 {
    %first = arith.cmpi eq, %i, %c0 : index
    scf.if %first {
      memref.dealloc %a : !t
    }
  }
  return
}

func.func @one_long_step(%n: index, %x: !t) {
  %c0 = arith.constant 0 : index
  scf.for %i = %c0 to %n step %n {
    memref.dealloc %x : !t
  }
  return
}

func.func private @three() -> i32 {
  %three = arith.constant 3 : i32
  return %three : i32
}

memref.global "private" constant @setting : memref<i32> = dense<3>

func.func @tests_of_constants() {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %called = call @three() : () -> i32
  %counted = affine.for %i = 0 to 3 iter_args(%sum = %zero) -> i32 {
    %next = arith.addi %sum, %one : i32
    affine.yield %next : i32
  }
  %global = memref.get_global @setting : memref<i32>
  %configured = memref.load %global[] : memref<i32>
  %local = memref.alloca() : memref<4xi32>
  linalg.fill ins(%one : i32) outs(%local : memref<4xi32>)
  %filled = affine.load %local[0] : memref<4xi32>

  %for_called = memref.alloc() : !t
  %if_called = arith.cmpi sgt, %called, %zero : i32
  scf.if %if_called {
    memref.dealloc %for_called : !t
  }

  %for_counted = memref.alloc() : !t
  %if_counted = arith.cmpi sgt, %counted, %zero : i32
  scf.if %if_counted {
    memref.dealloc %for_counted : !t
  }

  %for_configured = memref.alloc() : !t
  %if_configured = arith.cmpi sgt, %configured, %zero : i32
  scf.if %if_configured {
    memref.dealloc %for_configured : !t
  }

  %for_filled = memref.alloc() : !t
  %if_filled = arith.cmpi sgt, %filled, %zero : i32
  scf.if %if_filled {
    memref.dealloc %for_filled : !t
  }
  return
}
