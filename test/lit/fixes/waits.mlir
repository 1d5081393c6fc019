// RUN: mlir-memlint fix %s > %t.mlir 2> %t.log
// RUN: %expect-fixed
// RUN: %refusals
// A free goes after whatever waits for the buffer's last use.

!t = memref<4xf32>
func.func private @use(!t)

// CHECK-LABEL: @through_a_dependency
// CHECK: async.await %second
// CHECK-NEXT: memref.dealloc %a
func.func @through_a_dependency() {
  %a = memref.alloc() : !t
  %first = async.execute {
    func.call @use(%a) : (!t) -> ()
    async.yield
  }
  %second = async.execute [%first] { async.yield }
  async.await %second : !async.token
  return
}

// CHECK-LABEL: @group_filled_in_a_loop
// CHECK: async.await_all
// CHECK-NEXT: memref.dealloc %a
// WHY: no telling when 'async.execute' is done
func.func @group_filled_in_a_loop(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : !t
  %group = async.create_group %n : !async.group
  scf.for %i = %c0 to %n step %c1 {
    %own = memref.alloc() : !t
    %task = async.execute {
      memref.copy %a, %own : !t to !t
      async.yield
    }
    %rank = async.add_to_group %task, %group : !async.token
  }
  async.await_all %group
  return
}

// CHECK-LABEL: @on_a_stream
// CHECK: gpu.wait [%back]
// CHECK-NEXT: memref.dealloc %host
func.func @on_a_stream(%device: !t, %out: !t) {
  %host = memref.alloc() : !t
  %stream = gpu.wait async
  %sent = gpu.memcpy async [%stream] %device, %host : !t, !t
  %back = gpu.memcpy async [%sent] %out, %device : !t, !t
  gpu.wait [%back]
  return
}

// CHECK-LABEL: @two_tags
// CHECK: affine.dma_wait %tag[0]
// CHECK-NEXT: memref.dealloc %a
// CHECK-NEXT: affine.dma_wait %tag[1]
// CHECK-NEXT: memref.dealloc %b
func.func @two_tags(%to: memref<8xf32, 1>, %tag: memref<2xi32>) {
  %c4 = arith.constant 4 : index
  %a = memref.alloc() : !t
  %b = memref.alloc() : !t
  affine.dma_start %a[0], %to[0], %tag[0], %c4 : !t, memref<8xf32, 1>, memref<2xi32>
  affine.dma_start %b[0], %to[4], %tag[1], %c4 : !t, memref<8xf32, 1>, memref<2xi32>
  affine.dma_wait %tag[0], %c4 : memref<2xi32>
  affine.dma_wait %tag[1], %c4 : memref<2xi32>
  return
}

// CHECK-LABEL: @awaited_on_one_path
// CHECK-NOT: memref.dealloc
// WHY: no telling when 'async.execute' is done
func.func @awaited_on_one_path(%c: i1) {
  %a = memref.alloc() : !t
  %task = async.execute {
    func.call @use(%a) : (!t) -> ()
    async.yield
  }
  cf.cond_br %c, ^wait, ^out
^wait:
  async.await %task : !async.token
  cf.br ^out
^out:
  return
}
