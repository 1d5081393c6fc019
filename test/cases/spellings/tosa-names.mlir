// releases: 19 20
// reads as: tosa.intdiv tosa.reduce_product
func.func @f(%t: tensor<4xi32>) {
  %d = tosa.int_div %t, %t : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>
  %p = tosa.reduce_prod %t {axis = 0 : i32} : (tensor<4xi32>) -> tensor<1xi32>
  return
}
