# Unmarked values come from the vendor's API pages and platform files. None was measured on hardware.
format: 1
id: atlas-200i-a2
title: Atlas 200I/500 A2 inference
aliases: [dav-3002, dav-m300, Ascend310B]
socs: [Ascend310B1, Ascend310B2, Ascend310B3, Ascend310B4]
compile:
  arch: 3002
  macros: [__CCE_AICORE__=300, __DAV_M300__]
cores:
  count: 1
buffers:
  ub: 248 KiB
  ub_scratch: 248 KiB  # headers
  l1: 1 MiB
  l0a: 64 KiB
  l0b: 64 KiB
  l0c: 128 KiB
  bias: 1 KiB
  fixpipe: 6 KiB
  system_workspace: 16 MiB
positions:
  c1: l1  # headers; the docs say UB
  co2: ub  # headers; the docs say GM
cube:
  l0a_layout: zz
  hf32_mantissa_bits: 11  # inferred from atlas-a2
float:
  overflow: saturate
sync:
  vector_in_order: true  # inferred from the headers
copy:
  filler: first-element  # inferred
load3d:
  pad_byte: sign-fills-upper-lane  # headers
  pad_word: low-16  # headers: the value passes through a 16-bit variable
  init_resets_padding: true  # headers
  repeat_k_blocks: 2
vector:
  software_mask: true  # headers
  compare_obeys_mask: true  # Compare page
reduce:
  masked_out_group: identity
gather:
  short_indexes: true
apis:
  Abs: int16 half float
  Add: int16 half int32 float
  Adds: int16 half int32 float
  Div: half float
  Exp: half float
  LeakyRelu: half float
  Ln: half float
  Max: int16 half int32 float
  Maxs: int16 half int32 float
  Min: int16 half int32 float
  Mins: int16 half int32 float
  Mul: int16 half int32 float
  Muls: int16 half int32 float
  Reciprocal: half float
  Relu: half int32 float
  Rsqrt: half float
  Sqrt: half float
  Sub: int16 half int32 float
  AddRelu: half float
  AddReluCast: half>int8 float>half
  Axpy: half+half>half float+float>float half+half>float
  FusedMulAdd: half float
  MulAddDst:
    half+half>half float+float>float int16+int16>int16 uint16+uint16>uint16 int32+int32>int32 uint32+uint32>uint32
  MulAddRelu: half float
  MulCast: half>int8 half>uint8
  SubRelu: half float
  SubReluCast: half>int8 float>half
  ReduceDataBlock: half float
  ReduceMax: half float
  ReduceMin: half float
  ReducePairElem: half float
  ReduceRepeat: half float
  ReduceSum: half float
  GetMrgSortResult: yes
  MrgSort: half float
  Sort32: half+uint32>half float+uint32>float
  ResetMask: yes
  SetMaskCount: yes
  SetMaskNorm: yes
  SetVectorMask: yes
  CreateVecIndex: int16 half int32 float
  Duplicate: int16 uint16 half bfloat16 int32 uint32 float
  TransDataTo5HD: int8 uint8 int16 uint16 half int32 uint32 float
  Transpose: int16 uint16 half
  Transpose.nd2nd-b16: uint16
  Transpose.nchw-nhwc: unlisted
  DataCopyPad.gm-to-ub: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float
  DataCopy.gm-ub.count: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float int64 uint64 double
  DataCopy.gm-ub.strided: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float int64 uint64 double
  DataCopyPad.ub-to-gm: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float
  Copy.ub-to-ub.masked: int16 uint16 half bfloat16 int32 uint32 float
  DataCopy.ub-to-ub.count: unlisted  # the headers implement it
  DataCopy.ub-to-ub.strided: unlisted  # the headers implement it
  Compare:
    types: half float
    second: int8 uint8
  Compares:
    types: int16 uint16 half int32 uint32 float
    second: uint8
  GatherMask:
    int16+uint16>int16 uint16+uint16>uint16 half+uint16>half int32+uint32>int32 uint32+uint32>uint32
    float+uint32>float
  Select:
    types: half float
    second: uint8 uint16 uint32 uint64
  Gather: int8 uint8 int16 uint16 half int32 uint32 float
  Gatherb: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float int64
  Scatter: int8 uint8 int16 uint16 half int32 uint32 float
  Cast:
    int8>half/none uint8>half/none int16>half/rint/floor/ceil/round/trunc/none int16>float/none
    half>int8/rint/floor/ceil/round/trunc/none half>uint8/rint/floor/ceil/round/trunc/none
    half>int16/rint/floor/ceil/round/trunc half>int32/rint/floor/ceil/round/trunc half>float/none
    bfloat16>int32/rint/floor/ceil/round/trunc bfloat16>float/none int32>int16/none int32>half/none
    int32>float/rint/floor/ceil/round/trunc/none int32>int64/none float>int16/rint/floor/ceil/round/trunc
    float>half/rint/floor/ceil/round/trunc/odd/none float>bfloat16/rint/floor/ceil/round/trunc
    float>int32/rint/floor/ceil/round/trunc float>float/rint/floor/ceil/round/trunc
    float>int64/rint/floor/ceil/round/trunc int64>int32/none int64>float/rint/floor/ceil/round/trunc
  And: int16 uint16
  Not: int16 uint16
  Or: int16 uint16
  ShiftLeft: int16 uint16 int32 uint32
  ShiftRight: int16 uint16 int32 uint32
  Mmad: int8+int8>int32 half+half>float float+float>float bfloat16+bfloat16>float int4+int4>int32
  Mmad.bias: int8+int8+int32>int32 half+half+float>float float+float+float>float bfloat16+bfloat16+float>float
  SetHF32Mode: yes
  SetHF32TransMode: yes
  SetMMColumnMajor: yes
  SetMMRowMajor: yes
  DataCopy.l1-to-bias-table: unlisted  # the headers implement it
  LoadDataWithTranspose: int4 int8 uint8 half bfloat16 int32 uint32 float
  LoadData.2d: uint8 int8 uint16 int16 half bfloat16 uint32 int32 float
  LoadData.3d-v2.l0a: int4 int8 uint8 half bfloat16 int32 uint32 float
  LoadData.3d-v2.l0b: half bfloat16 int32 uint32 float
  LoadData.3d-v2.transposed: half  # from the V2Pro table
  LoadData.2d.gm-to-l1: uint8 int8 uint16 int16 half bfloat16 uint32 int32 float
  DataCopy.gm-to-l1.count: unlisted  # the headers implement it
  DataCopy.gm-to-l1.nd2nz: unlisted  # the headers implement it
  DataCopy.gm-to-l1.strided: unlisted  # the headers implement it
  Fill: int16 uint16 half bfloat16 int32 uint32 float
  LoadImageToLocal: int8 uint8 half
  SetAippFunctions: yes
  SetFmatrix: yes
  SetLoadDataPaddingValue: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float
  SetLoadDataRepeat: yes
  DataCopy.l0c-to-gm:
    float>int8 float>uint8 float>half float>bfloat16 float>float int32>int8 int32>uint8 int32>half int32>int32
  Fixpipe.l0c-to-gm:
    float>int8 float>uint8 float>half float>bfloat16 float>float int32>int8 int32>uint8 int32>half int32>int32
  DataCopy.l0c-to-l1: float>int8 float>uint8 float>half float>bfloat16 int32>int8 int32>uint8 int32>half
  Fixpipe.l0c-to-ub:
    float>int8 float>uint8 float>half float>bfloat16 float>float int32>int8 int32>uint8 int32>half int32>int32
  SetFixPipeAddr: half
  SetFixPipeClipRelu: uint64
  SetFixPipeConfig: uint64
  SetFixpipeNz2ndFlag: yes
  SetFixpipePreQuantFlag: uint64
  SetNextTaskStart: no-op
  WaitPreTaskEnd: no-op
  DataSyncBarrier: yes
  PipeBarrier: yes
  SetFlag: yes  # undocumented, but every queue relies on it
  WaitFlag: yes  # undocumented, but every queue relies on it
  TQueSync.SetFlag: yes
  TQueSync.WaitFlag: yes
  DisableDmaAtomic: yes
  GetStoreAtomicConfig: yes
  SetAtomicAdd: int16 half int32 float
  SetAtomicType: int16 half int32 float
  SetStoreAtomicConfig: int8 int16 half bfloat16 int32 float
  LoadData.2d.gm-to-l0: uint8 int8 uint16 int16 half bfloat16 uint32 int32 float
  LoadDataWithTranspose.l0a: int4 int8 uint8 half bfloat16 int32 uint32 float
  ReduceRepeat.only-value: yes
  DataCopyL1ToUB.l1-to-ub: unlisted  # the headers implement it
  DataCopy.ub-to-l1.count: unlisted  # the headers implement it
  DataCopy.l1-to-gm.count: unlisted  # the headers implement it
  DataCopy.ub-to-l1.strided: unlisted  # the headers implement it
  DataCopy.l1-to-gm.strided: unlisted  # the headers implement it
