// A bufferized three-layer perceptron, with one leak and two buffers that a
// single-block planner would trip over. @main returns the first score.

func.func @classify(%images: memref<64x784xf32>, %w1: memref<784x512xf32>,
                    %w2: memref<512x256xf32>, %w3: memref<256x10xf32>,
                    %scores: memref<?x10xf32>, %squash: i1) {
  %zero = arith.constant 0.0 : f32

  %sums1 = memref.alloc() : memref<64x512xf32>
  linalg.fill ins(%zero : f32) outs(%sums1 : memref<64x512xf32>)
  linalg.matmul ins(%images, %w1 : memref<64x784xf32>, memref<784x512xf32>)
                outs(%sums1 : memref<64x512xf32>)

  %hidden1 = memref.alloc() : memref<64x512xf32>
  linalg.tanh ins(%sums1 : memref<64x512xf32>) outs(%hidden1 : memref<64x512xf32>)

  %sums2 = memref.alloc() : memref<64x256xf32>
  linalg.fill ins(%zero : f32) outs(%sums2 : memref<64x256xf32>)
  linalg.matmul ins(%hidden1, %w2 : memref<64x512xf32>, memref<512x256xf32>)
                outs(%sums2 : memref<64x256xf32>)

  // Each branch frees %sums2 for itself.
  %hidden2 = memref.alloc() : memref<64x256xf32>
  scf.if %squash {
    linalg.tanh ins(%sums2 : memref<64x256xf32>) outs(%hidden2 : memref<64x256xf32>)
    memref.dealloc %sums2 : memref<64x256xf32>
  } else {
    memref.copy %sums2, %hidden2 : memref<64x256xf32> to memref<64x256xf32>
    memref.dealloc %sums2 : memref<64x256xf32>
  }

  // A full batch takes the static buffer, and a partial one the dynamic buffer.
  %c0 = arith.constant 0 : index
  %c64 = arith.constant 64 : index
  %rows = memref.dim %scores, %c0 : memref<?x10xf32>
  %is_full = arith.cmpi eq, %rows, %c64 : index
  %full = memref.alloc() : memref<64x10xf32>
  %partial = memref.alloc(%rows) : memref<?x10xf32>
  %erased = memref.cast %full : memref<64x10xf32> to memref<?x10xf32>
  %logits = arith.select %is_full, %erased, %partial : memref<?x10xf32>
  %spare = arith.select %is_full, %partial, %erased : memref<?x10xf32>
  memref.dealloc %spare : memref<?x10xf32>

  %batch = memref.subview %hidden2[0, 0] [%rows, 256] [1, 1]
      : memref<64x256xf32> to memref<?x256xf32, strided<[256, 1]>>
  linalg.fill ins(%zero : f32) outs(%logits : memref<?x10xf32>)
  linalg.matmul ins(%batch, %w3 : memref<?x256xf32, strided<[256, 1]>>, memref<256x10xf32>)
                outs(%logits : memref<?x10xf32>)
  linalg.exp ins(%logits : memref<?x10xf32>) outs(%scores : memref<?x10xf32>)

  memref.dealloc %logits : memref<?x10xf32>
  memref.dealloc %hidden2 : memref<64x256xf32>
  memref.dealloc %sums1 : memref<64x512xf32>
  return
}

memref.global "private" constant @images : memref<64x784xf32> = dense<0.5>
memref.global "private" constant @w1 : memref<784x512xf32> = dense<0.002>
memref.global "private" constant @w2 : memref<512x256xf32> = dense<0.003>
memref.global "private" constant @w3 : memref<256x10xf32> = dense<0.005>

func.func @main() -> f32 {
  %images = memref.get_global @images : memref<64x784xf32>
  %w1 = memref.get_global @w1 : memref<784x512xf32>
  %w2 = memref.get_global @w2 : memref<512x256xf32>
  %w3 = memref.get_global @w3 : memref<256x10xf32>
  %storage = memref.alloca() : memref<64x10xf32>
  %scores = memref.cast %storage : memref<64x10xf32> to memref<?x10xf32>
  %squash = arith.constant true
  call @classify(%images, %w1, %w2, %w3, %scores, %squash)
      : (memref<64x784xf32>, memref<784x512xf32>, memref<512x256xf32>,
         memref<256x10xf32>, memref<?x10xf32>, i1) -> ()
  %c0 = arith.constant 0 : index
  %score = memref.load %scores[%c0, %c0] : memref<?x10xf32>
  return %score : f32
}
