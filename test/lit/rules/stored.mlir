// RUN: %expect-faults

!t = memref<4xf32>
func.func private @use(!t)
func.func private @refill(memref<!t>)

func.func @index_is_an_argument(%i: index) {
  %table = memref.alloca() : memref<8x!t>
  %a = memref.alloc() : !t
  memref.store %a, %table[%i] : memref<8x!t>
  memref.dealloc %a : !t
  %back = memref.load %table[%i] : memref<8x!t>
  // CHECK: :[[#@LINE+1]]:{{.*}}[use-after-free]
  call @use(%back) : (!t) -> ()
  return
}

func.func @may_be_overwritten(%i: index, %other: !t) {
  %table = memref.alloca() : memref<1x!t>
  %a = memref.alloc() : !t
  affine.store %a, %table[0] : memref<1x!t>
  memref.dealloc %a : !t
  memref.store %other, %table[%i] : memref<1x!t>
  %back = affine.load %table[0] : memref<1x!t>
  call @use(%back) : (!t) -> ()
  return
}

func.func @box_of_the_caller(%box: memref<!t>) {
  %a = memref.alloc() : !t
  memref.store %a, %box[] : memref<!t>
  memref.dealloc %a : !t
  %back = memref.load %box[] : memref<!t>
  // CHECK: :[[#@LINE+1]]:{{.*}}[double-free]
  memref.dealloc %back : !t
  return
}

func.func @refilled_by_a_call(%box: memref<!t>) {
  %a = memref.alloc() : !t
  memref.store %a, %box[] : memref<!t>
  memref.dealloc %a : !t
  call @refill(%box) : (memref<!t>) -> ()
  %back = memref.load %box[] : memref<!t>
  memref.dealloc %back : !t
  return
}
