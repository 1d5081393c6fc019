// RUN: mlir-memlint fix --apply arena --algorithm trivial %s > %t.mlir 2> %t.log
// RUN: %expect-fixed
// RUN: mlir-memlint fix --apply arena --algorithm trivial %t.mlir | diff %t.mlir -
// RUN: mlir-memlint check %t.mlir


// CHECK-LABEL: @in_order
// CHECK-NEXT: %arena = memref.alloc() {alignment = 16 : i64} : memref<14336xi8>
// CHECK-NEXT: %arena_at_0 = arith.constant 0 : index
// CHECK-NEXT: %arena_at_4096 = arith.constant 4096 : index
// CHECK-NEXT: %arena_at_6144 = arith.constant 6144 : index
// CHECK-NEXT: %a = memref.view %arena[%arena_at_0][]
// CHECK-NEXT: %b = memref.view %arena[%arena_at_4096][]
// CHECK-NEXT: %d = memref.view %arena[%arena_at_6144][]
// CHECK-NOT: memref.dealloc
// CHECK: memref.dealloc %arena : memref<14336xi8>
// CHECK-NEXT: return
func.func @in_order(%c: i1) {
  %a = memref.alloc() : memref<1024xf32>
  %b = memref.alloc() : memref<512xf32>
  %d = memref.alloc() : memref<2048xf32>
  memref.dealloc %a : memref<1024xf32>
  memref.dealloc %b : memref<512xf32>
  memref.dealloc %d : memref<2048xf32>
  return
}

// CHECK-LABEL: @aligned
// CHECK-NEXT: %arena = memref.alloc() {alignment = 128 : i64} : memref<1792xi8>
// CHECK-NEXT: %arena_at_0 = arith.constant 0 : index
// CHECK-NEXT: %arena_at_1024 = arith.constant 1024 : index
// CHECK-NEXT: %arena_at_1536 = arith.constant 1536 : index
// CHECK-NEXT: %a = memref.view %arena[%arena_at_0][]
// CHECK-NEXT: %b = memref.view %arena[%arena_at_1024][]
// CHECK-NEXT: %d = memref.view %arena[%arena_at_1536][]
// CHECK-NOT: memref.dealloc
// CHECK: memref.dealloc %arena : memref<1792xi8>
// CHECK-NEXT: return
func.func @aligned(%c: i1) {
  %a = memref.alloc() {alignment = 128 : i64} : memref<256xf32>
  %b = memref.alloc() {alignment = 64 : i64} : memref<128xf32>
  %d = memref.alloc() {alignment = 128 : i64} : memref<64xf32>
  memref.dealloc %a : memref<256xf32>
  memref.dealloc %b : memref<128xf32>
  memref.dealloc %d : memref<64xf32>
  return
}

// CHECK-LABEL: @padded
// CHECK-NEXT: %arena = memref.alloc() {alignment = 16 : i64} : memref<28xi8>
// CHECK-NEXT: %arena_at_0 = arith.constant 0 : index
// CHECK-NEXT: %arena_at_16 = arith.constant 16 : index
// CHECK-NEXT: %a = memref.view %arena[%arena_at_0][]
// CHECK-NEXT: %b = memref.view %arena[%arena_at_16][]
// CHECK-NOT: memref.dealloc
// CHECK: memref.dealloc %arena : memref<28xi8>
// CHECK-NEXT: return
func.func @padded(%c: i1) {
  %a = memref.alloc() {alignment = 4 : i64} : memref<3xf32>
  %b = memref.alloc() {alignment = 16 : i64} : memref<3xf32>
  memref.dealloc %a : memref<3xf32>
  memref.dealloc %b : memref<3xf32>
  return
}

// CHECK-LABEL: @select_of_itself
// CHECK-NEXT: %arena = memref.alloc() {alignment = 16 : i64} : memref<4096xi8>
// CHECK-NEXT: %arena_at_0 = arith.constant 0 : index
// CHECK-NEXT: %a = memref.view %arena[%arena_at_0][]
// CHECK-NOT: memref.dealloc
// CHECK: memref.dealloc %arena : memref<4096xi8>
// CHECK-NEXT: return
func.func @select_of_itself(%c: i1) {
  %a = memref.alloc() : memref<1024xf32>
  %x = arith.select %c, %a, %a : memref<1024xf32>
  memref.dealloc %x : memref<1024xf32>
  return
}

// CHECK-LABEL: @one_select_leaks
// CHECK-NEXT: %arena = memref.alloc() {alignment = 16 : i64} : memref<8192xi8>
// CHECK-NEXT: %arena_at_0 = arith.constant 0 : index
// CHECK-NEXT: %arena_at_4096 = arith.constant 4096 : index
// CHECK-NEXT: %a = memref.view %arena[%arena_at_0][]
// CHECK-NEXT: %b = memref.view %arena[%arena_at_4096][]
// CHECK-NOT: memref.dealloc
// CHECK: memref.dealloc %arena : memref<8192xi8>
// CHECK-NEXT: return
func.func @one_select_leaks(%c: i1) {
  %a = memref.alloc() : memref<1024xf32>
  %b = memref.alloc() : memref<1024xf32>
  %x = arith.select %c, %a, %b : memref<1024xf32>
  memref.dealloc %x : memref<1024xf32>
  return
}

// CHECK-LABEL: @opposite_selects
// CHECK-NEXT: %arena = memref.alloc() {alignment = 16 : i64} : memref<8192xi8>
// CHECK-NEXT: %arena_at_0 = arith.constant 0 : index
// CHECK-NEXT: %arena_at_4096 = arith.constant 4096 : index
// CHECK-NEXT: %a = memref.view %arena[%arena_at_0][]
// CHECK-NEXT: %b = memref.view %arena[%arena_at_4096][]
// CHECK-NOT: memref.dealloc
// CHECK: memref.dealloc %arena : memref<8192xi8>
// CHECK-NEXT: return
func.func @opposite_selects(%c: i1) {
  %a = memref.alloc() : memref<1024xf32>
  %b = memref.alloc() : memref<1024xf32>
  %x = arith.select %c, %a, %b : memref<1024xf32>
  %y = arith.select %c, %b, %a : memref<1024xf32>
  memref.dealloc %x : memref<1024xf32>
  memref.dealloc %y : memref<1024xf32>
  return
}

// CHECK-LABEL: @lowered_sizes
// CHECK-NEXT: %arena = memref.alloc() {alignment = 16 : i64} : memref<80xi8>
// CHECK-NEXT: %arena_at_0 = arith.constant 0 : index
// CHECK-NEXT: %arena_at_16 = arith.constant 16 : index
// CHECK-NEXT: %arena_at_48 = arith.constant 48 : index
// CHECK-NEXT: %a = memref.view %arena[%arena_at_0][]
// CHECK-NEXT: %b = memref.view %arena[%arena_at_16][]
// CHECK-NEXT: %d = memref.view %arena[%arena_at_48][]
// CHECK-NOT: memref.dealloc
// CHECK: memref.dealloc %arena : memref<80xi8>
// CHECK-NEXT: return
func.func @lowered_sizes(%c: i1) {
  %a = memref.alloc() : memref<5xi1>
  %b = memref.alloc() : memref<2xvector<3xf32>>
  %d = memref.alloc() : memref<8xi24>
  memref.dealloc %a : memref<5xi1>
  memref.dealloc %b : memref<2xvector<3xf32>>
  memref.dealloc %d : memref<8xi24>
  return
}
