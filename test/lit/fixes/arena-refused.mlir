// RUN: mlir-memlint fix --apply arena %s 2> %t.log | diff %s -
// RUN: %refusals

!t = memref<4xf32>
func.func private @use(!t)

// WHY: %a, it has a dynamic shape
func.func @dynamic(%n: index) {
  %a = memref.alloc(%n) : memref<?xf32>
  return
}

// WHY: %a, it has a layout that is not contiguous
func.func @gaps() {
  %a = memref.alloc() : memref<4xf32, strided<[2]>>
  return
}

// WHY: %a, it has a size that overflows 64 bits
func.func @huge() {
  %a = memref.alloc() : memref<4294967296x4294967296xf32>
  return
}

// WHY: %a, it escapes by return
func.func @returned() -> !t {
  %a = memref.alloc() : !t
  return %a : !t
}

// WHY: %a, it escapes through 'acme.keep' and is not freed on every path
func.func @kept() {
  %a = memref.alloc() : !t
  "acme.keep"(%a) : (!t) -> ()
  return
}

// WHY: %a, it has an error to fix first
func.func @faulty() {
  %a = memref.alloc() : !t
  memref.dealloc %a : !t
  func.call @use(%a) : (!t) -> ()
  return
}

// WHY: %a, it shares a free with %x, which is an argument
func.func @shares_with_an_argument(%c: i1, %x: !t) {
  %a = memref.alloc() : !t
  %either = arith.select %c, %a, %x : !t
  memref.dealloc %either : !t
  return
}

// WHY: %a, it shares a free with %made, which is the result of a call
func.func private @make() -> !t
func.func @shares_with_a_call_result(%c: i1) {
  %a = memref.alloc() : !t
  %made = call @make() : () -> !t
  %either = arith.select %c, %a, %made : !t
  memref.dealloc %either : !t
  return
}

// WHY: %a, it is allocated inside 'scf.forall', which may run in parallel
func.func @parallel() {
  scf.forall (%i) in (4) {
    %a = memref.alloc() : !t
    memref.dealloc %a : !t
  }
  return
}

// WHY: %a, it is carried to the next iteration
func.func @two_instances(%x: !t) {
  %last = affine.for %i = 0 to 4 iter_args(%old = %x) -> !t {
    %a = memref.alloc() : !t
    memref.copy %old, %a : !t to !t
    affine.yield %a : !t
  }
  return
}
