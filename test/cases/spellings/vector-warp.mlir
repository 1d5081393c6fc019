// releases: 19
// reads as: gpu.warp_execute_on_lane_0 gpu.yield
func.func @f(%lane: index, %x: f32) {
  %r = vector.warp_execute_on_lane_0(%lane)[32] -> (f32) {
    vector.yield %x : f32
  }
  return
}
