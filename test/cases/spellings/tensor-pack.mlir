// releases: 19 20
// reads as: linalg.pack linalg.unpack
func.func @f(%t: tensor<4x4xf32>, %p: tensor<2x4x2xf32>) {
  %a = tensor.pack %t inner_dims_pos = [0] inner_tiles = [2] into %p : tensor<4x4xf32> -> tensor<2x4x2xf32>
  %b = tensor.unpack %a inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<2x4x2xf32> -> tensor<4x4xf32>
  return
}
