# A kernel of your own. What stands above `cases` holds for each of them.
kernel: scale
source: ../scale.asc
args: [x, y, tiling]
products: [atlas-a2, ascend-950]
cases:
  - name: three values
    tiling: {length: {uint32: 3}, scale: {float: 2}}
    inputs:
      x: {dtype: half, values: [1, -2.5, -inf]}
    outputs:
      y: {dtype: half, values: [2, -5, -inf]}
  - name: a ragged tail on four cores
    blocks: 4
    tiling: {length: {uint32: 5001}, scale: {float: 0.5}}
    inputs:
      x: {dtype: half, shape: [5001], fill: 3}
    outputs:
      y: {dtype: half, shape: [5001], fill: 1.5}
