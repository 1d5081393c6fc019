// releases: 19
// reads as: bufferization.to_buffer bufferization.to_tensor
!buffer = memref<?x4xcomplex<f32>, strided<[?, 1], offset: ?>>
func.func @f(%t: tensor<?x4xcomplex<f32>>, %u: memref<*xf32>) {
  %m = bufferization.to_memref %t : !buffer
  %r = bufferization.to_tensor %m restrict : !buffer
  %s = bufferization.to_tensor %u : memref<*xf32>
  return
}
