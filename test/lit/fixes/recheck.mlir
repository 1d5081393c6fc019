// RUN: not mlir-memlint check %s | FileCheck %s --implicit-check-not=alloca-in-loop --implicit-check-not=uninitialized-read
// RUN: mlir-memlint fix --apply hoist,sink-dealloc %s 2> %t.log > %t.mlir
// RUN: %refusals
// The recheck of a fix counts the access rules too.

// WHY: applied sink-dealloc
// WHY: refused hoist: it would cause a stack-overflow
func.func @restored(%a: memref<1500000xf32>) {
  %leak = memref.alloc() : memref<4xf32>
  affine.for %i = 0 to 2 {
    %top = llvm.intr.stacksave : !llvm.ptr
    %t = memref.alloca() : memref<1500000xf32>
    memref.copy %a, %t : memref<1500000xf32> to memref<1500000xf32>
    memref.copy %t, %a : memref<1500000xf32> to memref<1500000xf32>
    llvm.intr.stackrestore %top : !llvm.ptr
  }
  affine.for %i = 0 to 2 {
    %top = llvm.intr.stacksave : !llvm.ptr
    %t = memref.alloca() : memref<1500000xf32>
    memref.copy %a, %t : memref<1500000xf32> to memref<1500000xf32>
    memref.copy %t, %a : memref<1500000xf32> to memref<1500000xf32>
    llvm.intr.stackrestore %top : !llvm.ptr
  }
  return
}

// The unwritten read is no new fault, though only the repair shows it.
// CHECK: [use-after-free]
func.func @freed_and_unwritten() -> f32 {
  %a = memref.alloc() : memref<f32>
  memref.dealloc %a : memref<f32>
  %x = memref.load %a[] : memref<f32>
  return %x : f32
}
