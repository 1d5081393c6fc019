// RUN: mlir-memlint fix %s > %t.mlir 2> %t.log
// RUN: %expect-fixed
// An address is followed through a variable, a callee and a descriptor.

!t = memref<4xi32>
!descriptor = !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>

func.func private @same(%p: !llvm.ptr) -> !llvm.ptr {
  return %p : !llvm.ptr
}

// CHECK-LABEL: @through_a_variable_and_a_callee
// CHECK: %v = llvm.load
// CHECK-NEXT: memref.dealloc %a
func.func @through_a_variable_and_a_callee() -> i32 {
  %one = arith.constant 1 : i64
  %a = memref.alloc() : !t
  %address = memref.extract_aligned_pointer_as_index %a : !t -> index
  %number = arith.index_cast %address : index to i64
  %p = llvm.inttoptr %number : i64 to !llvm.ptr
  %slot = llvm.alloca %one x !llvm.ptr : (i64) -> !llvm.ptr
  llvm.store %p, %slot : !llvm.ptr, !llvm.ptr
  %q = llvm.load %slot : !llvm.ptr -> !llvm.ptr
  %r = call @same(%q) : (!llvm.ptr) -> !llvm.ptr
  %v = llvm.load %r : !llvm.ptr -> i32
  return %v : i32
}

// CHECK-LABEL: @stored_for_the_caller
// CHECK-NOT: memref.dealloc
func.func @stored_for_the_caller(%out: !llvm.ptr) {
  %a = memref.alloc() : !t
  %address = memref.extract_aligned_pointer_as_index %a : !t -> index
  %number = arith.index_cast %address : index to i64
  llvm.store %number, %out : i64, !llvm.ptr
  return
}

// CHECK-LABEL: @through_a_descriptor
// CHECK: memref.copy
// CHECK-NEXT: memref.dealloc %a
func.func @through_a_descriptor(%c: i1, %in: !t, %out: !t) {
  %a = memref.alloc() : !t
  %x = builtin.unrealized_conversion_cast %a : !t to !descriptor
  %y = builtin.unrealized_conversion_cast %in : !t to !descriptor
  %z = llvm.select %c, %x, %y : i1, !descriptor
  %either = builtin.unrealized_conversion_cast %z : !descriptor to !t
  memref.copy %either, %out : !t to !t
  return
}

// CHECK-LABEL: @through_a_variable_of_a_later_block
// CHECK: %v = llvm.load
// CHECK-NEXT: memref.dealloc %a
func.func @through_a_variable_of_a_later_block() -> i32 {
  %one = arith.constant 1 : i64
  %a = memref.alloc() : !t
  %address = memref.extract_aligned_pointer_as_index %a : !t -> index
  cf.br ^later
^later:
  %number = arith.index_cast %address : index to i64
  %p = llvm.inttoptr %number : i64 to !llvm.ptr
  %slot = llvm.alloca %one x !llvm.ptr : (i64) -> !llvm.ptr
  llvm.store %p, %slot : !llvm.ptr, !llvm.ptr
  cf.br ^last
^last:
  %q = llvm.load %slot : !llvm.ptr -> !llvm.ptr
  %v = llvm.load %q : !llvm.ptr -> i32
  return %v : i32
}
