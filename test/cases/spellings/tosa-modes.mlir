// releases: 20 21
// reads as: tosa.maximum tosa.minimum
func.func @f(%t: tensor<4xf32>) {
  %a = tosa.maximum %t, %t {nan_mode = "IGNORE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %b = "tosa.minimum"(%t, %t) <{nan_mode = "PROPAGATE"}> : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  return
}
