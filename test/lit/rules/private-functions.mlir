// RUN: %expect-faults
// RUN: mlir-memlint fix --diff %s 2>&1 | FileCheck %s --check-prefix=FIX
// A private function is judged by the arguments that its callers can pass.

// FIX-NOT: applied {{.*}}%never_leaks

!t = memref<4xf32>

func.func private @ordered(%x: index, %y: index) {
  %less = arith.cmpi slt, %x, %y : index
  %never_leaks = memref.alloc() : !t
  scf.if %less { memref.dealloc %never_leaks : !t }
  return
}

func.func private @packed(%bits: i32) {
  %c2 = arith.constant 2 : i32
  %c0 = arith.constant 0 : i32
  %bit = arith.andi %bits, %c2 : i32
  %set = arith.cmpi ne, %bit, %c0 : i32
  %a = memref.alloc() : !t
  scf.if %set { memref.dealloc %a : !t }
  // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
  memref.dealloc %a : !t
  return
}

func.func private @either(%first: i1, %second: i1) {
  %a = memref.alloc() : !t
  scf.if %first { memref.dealloc %a : !t }
  scf.if %second { memref.dealloc %a : !t }
  return
}

func.func private @passes_its_own(%first: i1, %second: i1) {
  call @either(%first, %second) : (i1, i1) -> ()
  return
}

func.func private @frees_each_time(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : !t
  scf.for %i = %c0 to %n step %c1 {
    // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
    memref.dealloc %a : !t
  }
  return
}

func.func private @nonempty(%in: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %in, %c0 : memref<?xf32>
  %any = arith.cmpi ne, %n, %c0 : index
  %a = memref.alloc() : !t
  scf.if %any { memref.dealloc %a : !t }
  return
}

func.func private @has_its_address_taken(%c: i1) {
  // CHECK: :[[#@LINE+1]]:{{.*}}[leak-on-path]
  %a = memref.alloc() : !t
  scf.if %c { memref.dealloc %a : !t }
  return
}

func.func private @has_no_caller(%c: i1) {
  // CHECK: :[[#@LINE+1]]:{{.*}}[leak-on-path]
  %a = memref.alloc() : !t
  scf.if %c { memref.dealloc %a : !t }
  return
}

func.func @main(%c: i1, %in: !t) -> ((i1) -> ()) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c100 = arith.constant 100 : index
  %true = arith.constant true
  call @ordered(%c1, %c4) : (index, index) -> ()
  scf.for %i = %c0 to %c4 step %c1 {
    %bits = arith.index_cast %i : index to i32
    func.call @packed(%bits) : (i32) -> ()
  }
  %not = arith.xori %c, %true : i1
  call @passes_its_own(%c, %not) : (i1, i1) -> ()
  call @frees_each_time(%c100) : (index) -> ()
  %any = memref.cast %in : !t to memref<?xf32>
  call @nonempty(%any) : (memref<?xf32>) -> ()
  call @has_its_address_taken(%true) : (i1) -> ()
  %f = constant @has_its_address_taken : (i1) -> ()
  return %f : (i1) -> ()
}
