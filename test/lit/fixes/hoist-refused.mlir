// RUN: mlir-memlint fix --apply hoist %s 2> %t.log | diff %s -
// RUN: %refusals

!t = memref<4xf32>
func.func private @use(!t)

// WHY: has a size that changes
func.func @grows() {
  affine.for %i = 0 to 4 {
    %a = memref.alloc(%i) : memref<?xf32>
    memref.dealloc %a : memref<?xf32>
  }
  return
}

// WHY: is carried to the next iteration
func.func @back_edge(%x: !t) {
  %last = affine.for %i = 0 to 4 iter_args(%old = %x) -> !t {
    %a = memref.alloc() : !t
    affine.yield %a : !t
  }
  return
}

// WHY: may be kept by 'acme.keep'
func.func @captured() {
  affine.for %i = 0 to 4 {
    %a = memref.alloc() : !t
    "acme.keep"(%a) : (!t) -> ()
    memref.dealloc %a : !t
  }
  return
}

// WHY: has its address observed
func.func @address() {
  affine.for %i = 0 to 4 {
    %a = memref.alloc() : !t
    %address = memref.extract_aligned_pointer_as_index %a : !t -> index
    memref.dealloc %a : !t
  }
  return
}

// WHY: is freed by 'memref.realloc'
func.func @reallocated() {
  affine.for %i = 0 to 4 {
    %a = memref.alloc() : !t
    %b = memref.realloc %a : !t to memref<8xf32>
    memref.dealloc %b : memref<8xf32>
  }
  return
}

// WHY: is in 'scf.forall', which may run in parallel
// WHY: is in 'acme.region', which may run in parallel
func.func @not_sequential() {
  affine.for %i = 0 to 4 {
    scf.forall (%j) in (4) {
      %a = memref.alloc() : !t
      memref.dealloc %a : !t
    }
    "acme.region"() ({
      %a = memref.alloc() : !t
      memref.dealloc %a : !t
      "acme.end"() : () -> ()
    }) : () -> ()
  }
  return
}

func.func @unreachable() {
  return
^never:
  affine.for %i = 0 to 4 {
    %a = memref.alloc() : !t
    memref.dealloc %a : !t
  }
  return
}

// WHY: may be negative when the loop does not run
func.func @size_is_valid_only_inside(%n: index) {
  %c1 = arith.constant 1 : index
  %size = arith.subi %n, %c1 : index
  scf.for %i = %c1 to %n step %c1 {
    %a = memref.alloc(%size) : memref<?xf32>
    memref.dealloc %a : memref<?xf32>
  }
  return
}

// The loop gives the stack back, and a hoisted alloca would stay.
func.func @restored() {
  affine.for %i = 0 to 4 {
    %top = llvm.intr.stacksave : !llvm.ptr
    %a = memref.alloca() : !t
    func.call @use(%a) : (!t) -> ()
    llvm.intr.stackrestore %top : !llvm.ptr
  }
  return
}
