// releases: 19 20 21
// reads as: memlint.nvvm.mbarrier.init.shared
func.func @f(%p: !llvm.ptr<3>, %n: i32) {
  nvvm.mbarrier.init.shared %p, %n : !llvm.ptr<3>, i32
  return
}
