// releases: 20
// reads as: bufferization.to_buffer
func.func @f(%t: tensor<4x4xf32>) {
  %m = bufferization.to_memref %t read_only : tensor<4x4xf32> to memref<4x4xf32>
  return
}
