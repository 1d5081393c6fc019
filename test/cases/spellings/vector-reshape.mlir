// releases: 19
// reads as: memlint.vector.reshape
func.func @f(%v: vector<3x2x4xf32>, %i: index) {
  %r = vector.reshape %v, [%i, %i], [%i, %i], [4] : vector<3x2x4xf32> to vector<2x3x4xf32>
  return
}
