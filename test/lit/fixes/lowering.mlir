// RUN: mlir-memlint fix %s 2> %t.log | diff %s -
// RUN: %refusals
// RUN: mlir-memlint fix --apply remove-clone %s | diff %s -
// RUN: mlir-memlint plan %s | FileCheck %s --check-prefix=PLAN
// Fixes that would verify, and go wrong once the program is lowered.

!t = memref<4xi32>

func.func private @on_host_or_device(%on_host: i1) -> !t {
  %a = scf.if %on_host -> !t {
    %host = memref.alloc() : !t
    scf.yield %host : !t
  } else {
    %device = gpu.alloc () : !t
    scf.yield %device : !t
  }
  return %a : !t
}

// WHY: it is not known which op frees
func.func @either_allocator(%from: !t, %on_host: i1) {
  %a = call @on_host_or_device(%on_host) : (i1) -> !t
  gpu.memcpy %a, %from : !t, !t
  return
}

func.func private @maybe_free(%a: !t, %c: i1) {
  scf.if %c { memref.dealloc %a : !t }
  return
}

// A scope must stay one block, so it can take no guarded free.
// WHY: refused insert-dealloc
func.func @in_a_scope(%c: i1) {
  memref.alloca_scope {
    %a = memref.alloc() : !t
    func.call @maybe_free(%a, %c) : (!t, i1) -> ()
  }
  return
}

func.func @aligned_by_the_clone(%a: !t) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %copy = bufferization.clone %a : !t to !t
  %v = vector.load %copy[%c0] {alignment = 16} : !t, vector<4xi32>
  memref.dealloc %copy : !t
  return %v : vector<4xi32>
}

// PLAN: skipped %huge {{.*}} which not every call needs
func.func @rarely_huge(%c: i1, %i: index, %x: i32) {
  scf.if %c {
    %huge = memref.alloc() : memref<1000000000000xi32>
    memref.store %x, %huge[%i] : memref<1000000000000xi32>
    memref.dealloc %huge : memref<1000000000000xi32>
  }
  return
}
