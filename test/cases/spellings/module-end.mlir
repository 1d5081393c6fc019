// releases: 19
// reads as: memlint.gpu.module_end
"gpu.module"() <{sym_name = "kernels"}> ({
  "gpu.module_end"() : () -> ()
}) : () -> ()
