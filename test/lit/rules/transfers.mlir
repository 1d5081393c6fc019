// RUN: %expect-faults
// A buffer must outlive the DMA or the stream's work that uses it.

!t = memref<4xf32>
!fast = memref<4xf32, 1>
!tag = memref<1xi32>

func.func @freed_after_the_dma(%to: !fast, %tag: !tag, %x: f32) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %a = memref.alloc() : !t
  linalg.fill ins(%x : f32) outs(%a : !t)
  memref.dma_start %a[%c0], %to[%c0], %c4, %tag[%c0] : !t, !fast, !tag
  memref.dma_wait %tag[%c0], %c4 : !tag
  memref.dealloc %a : !t
  return
}

func.func @freed_during_the_dma(%to: !fast, %tag: !tag, %x: f32) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %a = memref.alloc() : !t
  linalg.fill ins(%x : f32) outs(%a : !t)
  // CHECK: :[[#@LINE+1]]:{{.*}}[use-after-free]
  memref.dma_start %a[%c0], %to[%c0], %c4, %tag[%c0] : !t, !fast, !tag
  memref.dealloc %a : !t
  memref.dma_wait %tag[%c0], %c4 : !tag
  return
}

func.func @freed_on_the_same_stream(%host: !t) {
  %start = gpu.wait async
  %device, %made = gpu.alloc async [%start] () : !t
  %copied = gpu.memcpy async [%made] %device, %host : !t, !t
  %freed = gpu.dealloc async [%copied] %device : !t
  gpu.wait [%freed]
  return
}

func.func @freed_after_a_later_token(%device: !t, %other: !t, %x: f32) {
  %a = memref.alloc() : !t
  linalg.fill ins(%x : f32) outs(%a : !t)
  %start = gpu.wait async
  %first = gpu.memcpy async [%start] %device, %a : !t, !t
  %second = gpu.memcpy async [%first] %other, %device : !t, !t
  gpu.wait [%second]
  memref.dealloc %a : !t
  return
}

func.func @another_stream_is_awaited(%device: !t, %other: !t, %x: f32) {
  %a = memref.alloc() : !t
  linalg.fill ins(%x : f32) outs(%a : !t)
  %one = gpu.wait async
  %two = gpu.wait async
  // CHECK: :[[#@LINE+1]]:{{.*}}[use-after-free]
  %copied = gpu.memcpy async [%one] %device, %a : !t, !t
  %cleared = gpu.memset async [%two] %other, %x : !t, f32
  gpu.wait [%cleared]
  memref.dealloc %a : !t
  gpu.wait [%copied]
  return
}

func.func @queued_behind_a_callee(%h: memref<8xf32>, %o: memref<8xf32>) {
  %t0 = gpu.wait async
  %d, %t1 = gpu.alloc async [%t0] () : memref<8xf32>
  %t2 = call @upload(%t1, %d, %h) : (!gpu.async.token, memref<8xf32>, memref<8xf32>) -> !gpu.async.token
  %t3 = gpu.memcpy async [%t2] %o, %d : memref<8xf32>, memref<8xf32>
  %t4 = gpu.dealloc async [%t3] %d : memref<8xf32>
  gpu.wait [%t4]
  return
}
func.func private @upload(%t: !gpu.async.token, %d: memref<8xf32>, %h: memref<8xf32>) -> !gpu.async.token {
  %u = gpu.memcpy async [%t] %d, %h : memref<8xf32>, memref<8xf32>
  return %u : !gpu.async.token
}
