# Verilog's front end and simulator. Not every platform has them.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - slang-verilog=11
  - iverilog>=12
