// releases: 19
// reads as: omp.wsloop omp.loop_nest
func.func @f(%n: index) {
  omp.wsloop {
    omp.loop_nest (%i) : index = (%n) to (%n) step (%n) {
      omp.yield
    }
    omp.terminator
  }
  return
}
