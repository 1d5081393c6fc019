// releases: 19 20
// reads as: memlint.tosa.reshape memlint.tosa.clamp
func.func @f(%t: tensor<4xi32>) {
  %r = tosa.reshape %t {new_shape = array<i64: 2, 2>} : (tensor<4xi32>) -> tensor<2x2xi32>
  %c = tosa.clamp %t {max_fp = 6.0 : f32, max_int = 6 : i64, min_fp = 0.0 : f32, min_int = 0 : i64} : (tensor<4xi32>) -> tensor<4xi32>
  return
}
