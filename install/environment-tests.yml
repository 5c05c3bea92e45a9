# Clients, peers and oracles for Assay's own tests and benchmarks, and its linter.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - jupyter_kernel_test
  - nbconvert-core
  - papermill
  - ipykernel
  - psutil
  - scipy
  - yosys
  - golangci-lint=2
