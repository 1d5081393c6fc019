// releases: main
// reads as: rocdl.sched.barrier
func.func @f() {
  rocdl.sched.barrier none
  return
}
