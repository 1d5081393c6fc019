// RUN: %expect-faults

!t = memref<4xf32>
func.func private @use(!t)

func.func @llvm_logic(%n: i32, %c: i1) {
  %c5 = llvm.mlir.constant(5 : i32) : i32
  %small = llvm.icmp "slt" %n, %c5 : i32
  %both = llvm.and %small, %c : i1
  %a = memref.alloc() : !t
  scf.if %both { memref.dealloc %a : !t }
  // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
  memref.dealloc %a : !t
  return
}

func.func @size_of_an_alloc() {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  // CHECK: :[[#@LINE+1]]:{{.*}}[missing-dealloc]
  %a = memref.alloc(%c4) : memref<?xf32>
  %n = memref.dim %a, %c0 : memref<?xf32>
  %empty = arith.cmpi eq, %n, %c0 : index
  scf.if %empty { memref.dealloc %a : memref<?xf32> }
  return
}

func.func @unrelated_order(%x: index, %y: index, %z: index) {
  %xy = arith.cmpi slt, %x, %y : index
  %yz = arith.cmpi slt, %y, %z : index
  scf.if %xy {
    // CHECK: :[[#@LINE+1]]:{{.*}}[leak-on-path]
    %a = memref.alloc() : !t
    scf.if %yz { memref.dealloc %a : !t }
  }
  return
}

func.func @loop_with_unread_bounds(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %bits = math.ctpop %n : index
  %a = memref.alloc() : !t
  memref.dealloc %a : !t
  scf.for %i = %c0 to %bits step %c1 {
    // CHECK: :[[#@LINE+1]]:{{.*}}[use-after-free]
    func.call @use(%a) : (!t) -> ()
  }
  return
}
