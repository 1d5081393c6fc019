// releases: 20 21 22 main
// reads as: bufferization.to_tensor
func.func @f(%m: memref<4x4xf32>) {
  %t = bufferization.to_tensor %m : memref<4x4xf32> to tensor<4x4xf32>
  return
}
