// releases: 19
// reads as: llvm.call llvm.call_intrinsic llvm.intr.assume llvm.invoke
llvm.func @g(!llvm.ptr)
llvm.func @personality(...) -> i32
llvm.func @f(%p: !llvm.ptr, %c: i1) attributes {personality = @personality} {
  "llvm.call"(%p) <{callee = @g}> : (!llvm.ptr) -> ()
  %r = "llvm.call_intrinsic"(%c) <{intrin = "llvm.any"}> : (i1) -> i1
  "llvm.intr.assume"(%c) : (i1) -> ()
  "llvm.invoke"(%p)[^done, ^caught] <{callee = @g, operandSegmentSizes = array<i32: 1, 0, 0>}> : (!llvm.ptr) -> ()
^caught:
  %e = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.return
^done:
  llvm.return
}
