// releases: 20 21
// reads as: amx.tile_load amx.tile_store
func.func @f(%m: memref<?x?xi32>, %i: index) {
  %t = "amx.tile_load"(%m, %i, %i) : (memref<?x?xi32>, index, index) -> !amx.tile<16x16xi32>
  "amx.tile_store"(%m, %i, %i, %t) : (memref<?x?xi32>, index, index, !amx.tile<16x16xi32>) -> ()
  return
}
