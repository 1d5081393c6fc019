// releases: 19
// reads as: memlint.amx.tile_zero memlint.amx.tile_store
func.func @f(%m: memref<?x?xi32>, %i: index) {
  %z = amx.tile_zero : vector<16x16xi32>
  amx.tile_store %m[%i, %i], %z : memref<?x?xi32>, vector<16x16xi32>
  "amx.tile_store"(%m, %i, %i, %z) : (memref<?x?xi32>, index, index, vector<16x16xi32>) -> ()
  return
}
