// releases: 21 22 main
// reads as: bufferization.to_buffer
func.func @f(%t: tensor<4x4xf32>) {
  %m = bufferization.to_buffer %t : tensor<4x4xf32> to memref<4x4xf32>
  return
}
