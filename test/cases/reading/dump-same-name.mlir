// -----// IR Dump After BufferLoopHoistingPass (buffer-loop-hoisting) //----- //
func.func @main(%arg0: index, %arg1: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %alloc = memref.alloc() : memref<8xf32> // fault: leak-on-path
  scf.for %arg2 = %c0 to %arg0 step %c1 {
    func.call @use(%alloc) : (memref<8xf32>) -> () // fault: use-after-free
    memref.dealloc %alloc : memref<8xf32> // fault: double-free
  }
  return
}

// -----// IR Dump After CSE (cse) //----- //
func.func @main(%arg0: index, %arg1: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %alloc = memref.alloc() : memref<8xf32> // fault: leak-on-path
  scf.for %arg2 = %c0 to %arg0 step %c1 {
    func.call @use(%alloc) : (memref<8xf32>) -> () // fault: use-after-free
    memref.dealloc %alloc : memref<8xf32> // fault: double-free
  }
  return
}

// -----// IR Dump After BufferLoopHoistingPass (buffer-loop-hoisting) //----- //
func.func private @use(memref<8xf32>)

// -----// IR Dump After CSE (cse) //----- //
func.func private @use(memref<8xf32>)

// -----// IR Dump After BufferLoopHoistingPass (buffer-loop-hoisting) //----- //
func.func @main() {
  return
}

// -----// IR Dump After CSE (cse) //----- //
func.func @main() {
  return
}

// -----// IR Dump After Canonicalizer (canonicalize) //----- //
module {
  module @a {
    func.func @main(%arg0: index, %arg1: f32) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %alloc = memref.alloc() : memref<8xf32> // fault: leak-on-path
      scf.for %arg2 = %c0 to %arg0 step %c1 {
        func.call @use(%alloc) : (memref<8xf32>) -> () // fault: use-after-free
        memref.dealloc %alloc : memref<8xf32> // fault: double-free
      }
      return
    }
    func.func private @use(memref<8xf32>)
  }
  module @b {
    func.func @main() {
      return
    }
  }
}
