// RUN: mlir-memlint fix --apply elevate %s 2> %t.log | diff %s -
// RUN: %refusals

!t = memref<4xf32>
func.func private @use(!t)

// WHY: it has a dynamic shape
func.func @dynamic(%n: index) {
  %a = memref.alloc(%n) : memref<?xf32>
  return
}

// WHY: it has symbol operands
func.func @dynamic_stride(%s: index) {
  %a = memref.alloc()[%s] : memref<4xf32, strided<[?]>>
  return
}

// WHY: it has a layout without static strides
func.func @not_strided() {
  %a = memref.alloc() : memref<4xf32, affine_map<(i) -> (i floordiv 2)>>
  return
}

// WHY: it is not directly in the function's body
func.func @nested(%c: i1) {
  scf.if %c {
    %a = memref.alloc() : !t
    memref.dealloc %a : !t
  }
  return
}

// WHY: it is in a block on a cycle
func.func @cycle(%c: i1) {
  cf.br ^again
^again:
  %a = memref.alloc() : !t
  memref.dealloc %a : !t
  cf.cond_br %c, ^again, ^done
^done:
  return
}

// WHY: the nearest symbol table is not a 'builtin.module'
gpu.module @kernels {
  func.func @on_the_device() {
    %a = memref.alloc() : !t
    memref.dealloc %a : !t
    return
  }
}

// WHY: it shares a free with %b, which has a dynamic shape
func.func @all_or_none(%c: i1, %n: index) {
  %a = memref.alloc() : !t
  %b = memref.alloc(%n) : memref<?xf32>
  %cast = memref.cast %b : memref<?xf32> to !t
  %x = arith.select %c, %a, %cast : !t
  memref.dealloc %x : !t
  return
}

// WHY: the function can re-enter itself
func.func @ping() {
  %a = memref.alloc() : !t
  call @pong() : () -> ()
  memref.dealloc %a : !t
  return
}
func.func @pong() {
  call @ping() : () -> ()
  return
}

// WHY: the function is called from a parallel region
func.func @leaf() {
  %a = memref.alloc() : !t
  memref.dealloc %a : !t
  return
}
func.func @middle() {
  call @leaf() : () -> ()
  return
}
func.func @threads() {
  scf.forall (%i) in (4) {
    func.call @middle() : () -> ()
  }
  return
}

// WHY: it escapes by return; only an unsafe fix elevates it
func.func @returned() -> !t {
  %a = memref.alloc() : !t
  return %a : !t
}
