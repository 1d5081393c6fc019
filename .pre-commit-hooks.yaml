# Both hooks run the mlir-memlint on PATH: building it takes minutes, which is
# too long for a commit to wait.
- id: mlir-memlint
  name: mlir-memlint check
  description: Find leaks, double frees and uses after free in MLIR files.
  entry: mlir-memlint check --force-exclude
  language: system
  files: \.mlir$
  require_serial: true
- id: mlir-memlint-fix
  name: mlir-memlint fix
  description: Apply the safe repairs to MLIR files.
  entry: mlir-memlint fix -i --force-exclude
  language: system
  files: \.mlir$
  require_serial: true
