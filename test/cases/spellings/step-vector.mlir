// releases: 19
// reads as: llvm.intr.stepvector
func.func @f() {
  %v = llvm.intr.experimental.stepvector : vector<4xi32>
  return
}
