// releases: 19
// reads as: affine.delinearize_index
func.func @f(%i: index, %n: index) {
  %r:2 = "affine.delinearize_index"(%i, %n, %n) : (index, index, index) -> (index, index)
  return
}
