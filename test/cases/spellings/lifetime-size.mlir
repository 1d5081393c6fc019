// releases: 19 20 21
// reads as: llvm.intr.lifetime.start llvm.intr.lifetime.end
func.func @f(%p: !llvm.ptr) {
  llvm.intr.lifetime.start -1, %p : !llvm.ptr
  "llvm.intr.lifetime.end"(%p) <{size = 4 : i64}> : (!llvm.ptr) -> ()
  return
}
