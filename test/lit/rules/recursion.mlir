// RUN: %expect-faults
// A cycle of private functions is judged by the arguments that can reach it.

func.func private @kept_false(%n: index, %bad: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<4xf32>
  scf.if %bad { memref.dealloc %a : memref<4xf32> }
  memref.dealloc %a : memref<4xf32>
  %more = arith.cmpi sgt, %n, %c0 : index
  scf.if %more {
    %less = arith.subi %n, %c1 : index
    func.call @kept_false(%less, %bad) : (index, i1) -> ()
  }
  return
}

func.func private @given_true(%n: index, %bad: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<4xf32>
  scf.if %bad { memref.dealloc %a : memref<4xf32> }
  // CHECK: :[[#@LINE+1]]:{{.*}} error: %a is freed twice
  memref.dealloc %a : memref<4xf32>
  %more = arith.cmpi sgt, %n, %c0 : index
  scf.if %more {
    %less = arith.subi %n, %c1 : index
    func.call @given_true(%less, %bad) : (index, i1) -> ()
  }
  return
}

func.func private @turns_true(%n: index, %bad: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<4xf32>
  scf.if %bad { memref.dealloc %a : memref<4xf32> }
  // CHECK: :[[#@LINE+1]]:{{.*}} error: %a is freed twice
  memref.dealloc %a : memref<4xf32>
  %more = arith.cmpi sgt, %n, %c0 : index
  scf.if %more {
    %less = arith.subi %n, %c1 : index
    func.call @turns_true(%less, %more) : (index, i1) -> ()
  }
  return
}

func.func private @never_goes_deeper(%n: index, %bad: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<4xf32>
  scf.if %bad { memref.dealloc %a : memref<4xf32> }
  memref.dealloc %a : memref<4xf32>
  %more = arith.cmpi sgt, %n, %c0 : index
  scf.if %more {
    %less = arith.subi %n, %c1 : index
    func.call @never_goes_deeper(%less, %more) : (index, i1) -> ()
  }
  return
}

func.func private @ping(%n: index, %bad: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<4xf32>
  scf.if %bad { memref.dealloc %a : memref<4xf32> }
  memref.dealloc %a : memref<4xf32>
  %more = arith.cmpi sgt, %n, %c0 : index
  scf.if %more {
    %less = arith.subi %n, %c1 : index
    func.call @pong(%less, %bad) : (index, i1) -> ()
  }
  return
}

func.func private @pong(%n: index, %bad: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %more = arith.cmpi sgt, %n, %c0 : index
  scf.if %more {
    %less = arith.subi %n, %c1 : index
    func.call @ping(%less, %bad) : (index, i1) -> ()
  }
  return
}

func.func private @tick(%n: index, %bad: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<4xf32>
  scf.if %bad { memref.dealloc %a : memref<4xf32> }
  // CHECK: :[[#@LINE+1]]:{{.*}} error: %a is freed twice
  memref.dealloc %a : memref<4xf32>
  %more = arith.cmpi sgt, %n, %c0 : index
  scf.if %more {
    %less = arith.subi %n, %c1 : index
    func.call @tock(%less, %bad) : (index, i1) -> ()
  }
  return
}

func.func private @tock(%n: index, %bad: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %more = arith.cmpi sgt, %n, %c0 : index
  scf.if %more {
    %less = arith.subi %n, %c1 : index
    func.call @tick(%less, %more) : (index, i1) -> ()
  }
  return
}

func.func private @never_called(%n: index, %bad: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<4xf32>
  scf.if %bad { memref.dealloc %a : memref<4xf32> }
  // CHECK: :[[#@LINE+1]]:{{.*}} error: %a is freed twice
  memref.dealloc %a : memref<4xf32>
  %more = arith.cmpi sgt, %n, %c0 : index
  scf.if %more {
    %less = arith.subi %n, %c1 : index
    func.call @never_called(%less, %bad) : (index, i1) -> ()
  }
  return
}

func.func private @counts_down(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : memref<4xf32>
  %last = arith.cmpi eq, %n, %c0 : index
  scf.if %last {
    memref.dealloc %a : memref<4xf32>
  } else {
    %less = arith.subi %n, %c1 : index
    func.call @counts_down(%less) : (index) -> ()
  }
  // CHECK: :[[#@LINE+1]]:{{.*}} error: %a is freed twice
  memref.dealloc %a : memref<4xf32>
  return
}

func.func @main(%n: index) {
  %true = arith.constant true
  %false = arith.constant false
  %c0 = arith.constant 0 : index
  %c100 = arith.constant 100 : index
  call @kept_false(%n, %false) : (index, i1) -> ()
  call @given_true(%n, %true) : (index, i1) -> ()
  call @turns_true(%n, %false) : (index, i1) -> ()
  call @never_goes_deeper(%c0, %false) : (index, i1) -> ()
  call @ping(%n, %false) : (index, i1) -> ()
  call @tick(%n, %false) : (index, i1) -> ()
  call @counts_down(%c100) : (index) -> ()
  return
}
