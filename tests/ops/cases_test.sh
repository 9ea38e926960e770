#!/usr/bin/env bash
# shellcheck source=tests/support/script.sh
. "$ASCSIM_SOURCE/tests/support/script.sh"

expect 0 ascsim test "$ASCSIM_SOURCE/examples/cases/operators.yaml"
says "67 passed, 0 failed, 5 skipped"

# Results worked out by hand, which pin down the order and the defaults of the parameters.
cat >known.yaml <<'END'
inputs:
  x: {dtype: float, values: [[[[-1, -2, -3], [-4, -5, -6]]]]}
cases:
  - op: max_pool2d
    params: {kernel_size: [1, 2], pads: [0, 1, 0, 0]}
    outputs: {y: {dtype: float, values: [[[[-1, -3], [-4, -6]]]]}}
  - op: avg_pool2d
    params: {kernel_size: 2, pads: [1, 0, 0, 0]}
    outputs: {y: {dtype: float, values: [[[[-1.25, -4]]]]}}
  - op: avg_pool2d
    params: {kernel_size: 2, pads: [1, 0, 0, 0], count_include_pad: false}
    outputs: {y: {dtype: float, values: [[[[-2.5, -4]]]]}}
  - op: img2col
    params: {kernel_size: [2, 1], stride: [2, 2], pads: [0, 0, 1, 0], pad_value: inf}
    outputs: {y: {dtype: float, values: [[[inf, inf], [-1, -3]]]}}
  - op: conv2d
    inputs:
      x: {dtype: int8, values: [[[[2, 3]]]]}
      w: {dtype: int8, values: [[[[1]]], [[[-1]]]]}
      bias: {dtype: int32, values: [100000, 7]}
    outputs: {y: {dtype: int32, values: [[[[100002, 100003]], [[5, 4]]]]}}
  - op: pad
    params: {pads: [2, 0, 0, 0], pad_value: highest}
    inputs: {x: {dtype: uint16, values: [7]}}
    outputs: {y: {dtype: uint16, values: [65535, 65535, 7]}}
  - op: softmax
    inputs: {x: {dtype: float, values: [[5, 5], [0, -inf]]}}
    outputs: {y: {dtype: float, values: [[0.5, 0.5], [1, 0]]}}
END
expect 0 ascsim test known.yaml
says "7 passed"

# bad OP PARAMS MESSAGE INPUT...: the parameters are on line 2, and the inputs start on line 4.
bad() {
    printf 'op: %s\nparams: %s\ninputs:\n' "$1" "$2" >bad.yaml
    printf '  %s\n' "${@:4}" >>bad.yaml
    expect 2 ascsim test bad.yaml
    says "$3"
}
image='{dtype: half, shape: [1, 2, 4, 4], fill: 1}'
row='{dtype: half, values: [1, 2, 3]}'
bad softmax '{axis: 0}' "bad.yaml:2: softmax has no parameters" "x: $row"
bad max_pool2d '{stride: 2}' "bad.yaml:2: max_pool2d needs kernel_size" "x: $image"
bad max_pool2d '{kernel_size: 5}' "bad.yaml:2: the dilated filter is larger" "x: $image"
bad max_pool2d '{kernel_size: 2}' "bad.yaml:4: x has the shape [3], but max_pool2d takes NCHW" "x: $row"
bad avg_pool2d '{kernel_size: 2, count_include_pad: maybe}' "bad.yaml:2: count_include_pad must be true or false" "x: $image"
bad img2col '{kernel_size: 2, pads: [1, 1]}' "bad.yaml:2: pads must be one number or [left, right, top, bottom]" "x: $image"
bad pad '{pads: 1}' "bad.yaml:4: x has the shape [3], so it has no axis for the top and bottom pads" "x: $row"
bad add '{}' "bad.yaml:5: b has the shape [3], but a has [1, 2, 4, 4]" "a: $image" "b: $row"
bad conv2d '{}' "bad.yaml:6: bias has the shape [3], but w has 1 filters" "x: $image" "w: $image" "bias: ${row/half/float}"
bad softmax '{}' "bad.yaml:1: softmax takes half, bfloat16 or float, not int8" "x: ${row/half/int8}"
