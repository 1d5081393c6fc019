// releases: 19 20
// reads as: memlint.tosa.fully_connected
func.func @f(%t: tensor<4x4xf32>, %b: tensor<4xf32>) {
  %r = tosa.fully_connected %t, %t, %b : (tensor<4x4xf32>, tensor<4x4xf32>, tensor<4xf32>) -> tensor<4x4xf32>
  return
}
