// releases: 19 20
// reads as: memlint.linalg.winograd_filter_transform
func.func @f(%w: tensor<2x3x3x5xf32>, %o: tensor<6x6x5x2xf32>) {
  %r = linalg.winograd_filter_transform m(4) r(3) ins(%w : tensor<2x3x3x5xf32>) outs(%o : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>
  return
}
