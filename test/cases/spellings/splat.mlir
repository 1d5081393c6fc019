// releases: 19 20 21
// reads as: vector.broadcast
func.func @f(%x: f32) {
  %v = vector.splat %x : vector<2x[4]xf32>
  return
}
