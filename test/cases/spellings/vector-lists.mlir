// releases: 19
// reads as: vector.shuffle vector.constant_mask vector.multi_reduction
func.func @f(%v: vector<4xf32>, %x: f32) {
  %s = "vector.shuffle"(%v, %v) <{mask = [0, 5]}> : (vector<4xf32>, vector<4xf32>) -> vector<2xf32>
  %m = "vector.constant_mask"() <{mask_dim_sizes = [2]}> : () -> vector<4xi1>
  %r = "vector.multi_reduction"(%v, %x) <{kind = #vector.kind<add>, reduction_dims = [0]}> : (vector<4xf32>, f32) -> f32
  return
}
