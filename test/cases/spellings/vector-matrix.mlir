// releases: 19 20 21
// reads as: memlint.vector.flat_transpose
func.func @f(%v: vector<4xf32>) {
  %t = vector.flat_transpose %v {columns = 2 : i32, rows = 2 : i32} : vector<4xf32> -> vector<4xf32>
  return
}
