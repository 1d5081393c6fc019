// releases: 19 20 21
// reads as: vector.extract vector.insert
func.func @f(%v: vector<4xf32>, %s: vector<f32>, %i: index, %j: i32) {
  %x = vector.extractelement %v[%i : index] : vector<4xf32>
  %y = vector.extractelement %v[%j : i32] : vector<4xf32>
  %w = vector.insertelement %y, %s[] : vector<f32>
  return
}
