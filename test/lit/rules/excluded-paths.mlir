// RUN: %expect-clean
// Each function has a fault on a path that the program itself rules out.

!t = memref<4xi32>

func.func @after_a_trap(%c: i1) {
  %a = memref.alloc() : !t
  scf.if %c {
    memref.dealloc %a : !t
    llvm.intr.trap
  }
  memref.dealloc %a : !t
  return
}

func.func private @require(%c: i1) {
  cf.assert %c, "required"
  return
}

func.func @asserted_by_a_callee(%c: i1) {
  %a = memref.alloc() : !t
  call @require(%c) : (i1) -> ()
  scf.if %c { memref.dealloc %a : !t }
  return
}

func.func @assumed(%c: i1) {
  llvm.intr.assume %c : i1
  %a = memref.alloc() : !t
  scf.if %c { memref.dealloc %a : !t }
  return
}

func.func @asserted_equal(%n: index, %m: index) {
  %c4 = arith.constant 4 : index
  %same = arith.cmpi eq, %n, %m : index
  cf.assert %same, "sizes differ"
  %small = arith.cmpi ult, %n, %c4 : index
  %large = arith.cmpi uge, %m, %c4 : index
  %a = memref.alloc() : !t
  scf.if %small { memref.dealloc %a : !t }
  scf.if %large { memref.dealloc %a : !t }
  return
}

func.func @asserted_positive(%x: f32) {
  %zero = arith.constant 0.0 : f32
  %positive = arith.cmpf ogt, %x, %zero : f32
  cf.assert %positive, "not positive"
  %natural = arith.cmpf oge, %x, %zero : f32
  %a = memref.alloc() : !t
  scf.if %natural { memref.dealloc %a : !t }
  return
}

func.func @equal_by_a_copy(%from: memref<?xi32>, %to: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  memref.copy %from, %to : memref<?xi32> to memref<?xi32>
  %n = memref.dim %from, %c0 : memref<?xi32>
  %m = memref.dim %to, %c0 : memref<?xi32>
  %four = arith.cmpi eq, %n, %c4 : index
  %other = arith.cmpi ne, %m, %c4 : index
  %a = memref.alloc() : !t
  scf.if %four { memref.dealloc %a : !t }
  scf.if %other { memref.dealloc %a : !t }
  return
}

memref.global "private" @setting : memref<i1> = dense<true>

func.func @a_global_that_nothing_writes() {
  %global = memref.get_global @setting : memref<i1>
  %c = memref.load %global[] : memref<i1>
  %a = memref.alloc() : !t
  scf.if %c { memref.dealloc %a : !t }
  return
}

llvm.func internal @internal(%c: i1) {
  %a = memref.alloc() : !t
  scf.if %c { memref.dealloc %a : !t }
  llvm.return
}

func.func @its_only_caller() {
  %true = arith.constant true
  llvm.call @internal(%true) : (i1) -> ()
  return
}
