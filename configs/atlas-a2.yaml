# Unmarked values come from the vendor's API pages and platform files. None was measured on hardware.
format: 1
id: atlas-a2
title: Atlas A2 training and inference
aliases: [dav-2201, dav-c220, dav-c220-cube, dav-c220-vec]
socs: [Ascend910B1, Ascend910B2, Ascend910B2C, Ascend910B3=20, Ascend910B4=20, Ascend910B4-1=20]
compile:
  arch: 2201
  macros: [__CCE_AICORE__=220, __DAV_C220__]
  cube_macros: [__DAV_CUBE__, __DAV_C220_CUBE__]
  vector_macros: [__DAV_VEC__, __DAV_C220_VEC__]
cores:
  count: 24
  vectors_per_cube: 2
buffers:
  ub: 192 KiB
  ub_scratch: 184 KiB  # headers
  l1: 512 KiB
  l0a: 64 KiB
  l0b: 64 KiB
  l0c: 128 KiB
  bias: 1 KiB
  fixpipe: 7 KiB
  system_workspace: 16 MiB
  l0b_mx: 16 KiB  # the index buffer of MmadWithSparse
  platform_reserved: 256  # headers
cube:
  l0a_layout: zz
  k_direction_align: true
  hf32_mantissa_bits: 11
float:
  overflow: inf-nan
  overflow_switch: true
sync:
  cross_core_modes: [0, 1, 2]
copy:
  filler: first-element
  ub_to_l1_through_gm: true
load3d:
  pad_byte: replicate-then-sign  # headers
  pad_word: all-32  # headers
  init_resets_padding: true
  init_resets_boundary: true
  checked_alignment: extents-and-narrow-start  # headers
vector:
  init_resets_mask: true  # headers
  wide_logic_counts_halves: true  # And page
reduce:
  count_sum_order: in-order
apis:
  Abs: half float
  Add: int16 half int32 float
  Adds: int16 half int32 float
  BilinearInterpolation: half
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
  AddDeqRelu: int32>half
  AddRelu: int16 half float
  AddReluCast: half>int8 int16>int8 float>half
  Axpy: half+half>half float+float>float half+half>float
  CastDequant: int32>half int16>int8 int16>uint8
  FusedMulAdd: half float
  MulAddDst: half+half>half float+float>float half+half>float
  MulAddRelu: half float
  MulCast: half>int8 half>uint8
  SubRelu: int16 half float
  SubReluCast: half>int8 int16>int8 float>half
  ReduceDataBlock: half float
  ReduceMax: half float
  ReduceMin: half float
  ReducePairElem: half float
  ReduceRepeat: half float
  ReduceSum: half float
  GetReduceRepeatMaxMinSpr: half float
  GetReduceRepeatSumSpr: half float
  GetMrgSortResult: yes
  MrgSort: half float
  Sort32: half+uint32>half float+uint32>float
  ResetMask: yes
  SetMaskCount: yes
  SetMaskNorm: yes
  SetVectorMask: yes
  Brcb: int16 uint16 half bfloat16 int32 uint32 float
  CreateVecIndex: int16 half int32 float
  Duplicate: int16 uint16 half bfloat16 int32 uint32 float
  TransDataTo5HD: int8 uint8 int16 uint16 half int32 uint32 float
  Transpose: int16 uint16 half
  Transpose.nd2nd-b16: uint16
  Transpose.nchw-nhwc: int8 uint8 int16 uint16 half int32 uint32 float
  DataCopy.gm-to-ub.nd2nz: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float
  DataCopyPad.gm-to-ub: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float int64 uint64 double
  DataCopy.gm-ub.slice: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float
  DataCopy.gm-ub.count: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float int64 uint64 double
  DataCopy.gm-ub.strided: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float int64 uint64 double
  DataCopy.ub-to-gm.nz2nd: int16 uint16 half bfloat16 int32 uint32 float
  DataCopyPad.ub-to-gm: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float int64 uint64 double
  SetPadValue: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float int64 uint64 double
  Copy.ub-to-ub.masked: int16 uint16 half bfloat16 int32 uint32 float
  DataCopy.ub-to-ub.count: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float int64 uint64 double
  DataCopy.ub-to-ub.strided: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float int64 uint64 double
  Compare:
    types: half float int32
    eq-only: int32
    second: int8 uint8
  Compares:
    types: half float int32
    eq-only: int32
    second: uint8
  Compare.to-register: half float
  GatherMask:
    int16+uint16>int16 uint16+uint16>uint16 half+uint16>half bfloat16+uint16>bfloat16 int32+uint32>int32
    uint32+uint32>uint32 float+uint32>float
  GetCmpMask: b8 b16 b32
  Select:
    types: half float
    second: uint8 uint16 uint32 uint64
  SetCmpMask: b8 b16 b32 b64
  Gather: int16 uint16 half bfloat16 int32 uint32 float
  Gatherb: uint16 uint32
  Cast:
    int4>half/none int8>half/none uint8>half/none int16>half/rint/floor/ceil/round/trunc/none int16>float/none
    half>int4/rint/floor/ceil/round/trunc/none half>int8/rint/floor/ceil/round/trunc/none
    half>uint8/rint/floor/ceil/round/trunc/none half>int16/rint/floor/ceil/round/trunc
    half>int32/rint/floor/ceil/round/trunc half>float/none bfloat16>int32/rint/floor/ceil/round/trunc
    bfloat16>float/none int32>int16/none int32+half>half int32>float/rint/floor/ceil/round/trunc/none int32>int64/none
    float>int16/rint/floor/ceil/round/trunc float>half/rint/floor/ceil/round/trunc/odd/none
    float>bfloat16/rint/floor/ceil/round/trunc float>int32/rint/floor/ceil/round/trunc
    float>float/rint/floor/ceil/round/trunc float>int64/rint/floor/ceil/round/trunc int64>int32/none
    int64>float/rint/floor/ceil/round/trunc
  SetDeqScale: yes
  And: int16 uint16
  Not: int16 uint16
  Or: int16 uint16
  ShiftLeft: int16 uint16 int32 uint32
  ShiftRight: int16 uint16 int32 uint32
  Mmad: int8+int8>int32 half+half>float float+float>float bfloat16+bfloat16>float int4+int4>int32
  Mmad.bias: int8+int8+int32>int32 half+half+float>float float+float+float>float bfloat16+bfloat16+float>float
  MmadWithSparse: int8+int8>int32
  SetHF32Mode: yes
  SetHF32TransMode: yes
  SetMMColumnMajor: yes
  SetMMRowMajor: yes
  DataCopy.l1-to-bias-table:
    types: half int32 float
    second: int32 float
  DataCopy.l1-to-fixpipe-buffer:
    types: uint64
    second: uint64
  LoadDataWithSparse:
    types: int8
    second: uint8
  LoadDataWithTranspose: int8 uint8 half bfloat16 int32 uint32 float int4
  LoadData.2d: int4 uint8 int8 uint16 int16 half bfloat16 uint32 int32 float
  LoadData.3d-v2.l0a: int4 int8 uint8 half bfloat16 int32 uint32 float
  LoadData.3d-v2.l0b: half bfloat16 int32 uint32 float
  LoadData.3d-v2.transposed: b16 b32
  LoadData.2d.gm-to-l1: b8 b16 b32
  DataCopy.gm-to-l1.count: b8 b16 b32 b64
  DataCopy.gm-to-l1.nd2nz: b4 int4 int8 uint8 int16 uint16 int32 uint32 half bfloat16 float
  DataCopy.gm-to-l1.strided: b8 b16 b32 b64
  DataCopy.ub-to-l1.count: int8 uint8 int16 uint16 int32 uint32 int64 uint64 half bfloat16 float double
  DataCopy.ub-to-l1.nd2nz: int8 uint8 int16 uint16 int32 uint32 half bfloat16 float
  DataCopyPad.ub-to-l1: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float int64 uint64 double
  DataCopy.ub-to-l1.strided: int8 uint8 int16 uint16 int32 uint32 int64 uint64 half bfloat16 float double
  Fill: int16 uint16 half bfloat16 int32 uint32 float
  LoadImageToLocal: int8 half
  SetAippFunctions: yes
  SetFmatrix: yes
  SetLoadDataBoundary: yes
  SetLoadDataPaddingValue: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float
  SetLoadDataRepeat: yes
  DataCopy.l0c-to-gm:
    float>int8 float>uint8 float>half float>bfloat16 float>float int32>int8 int32>uint8 int32>half int32>int32
  Fixpipe.l0c-to-gm:
    float>int8 float>uint8 float>half float>bfloat16 float>float int32>int8 int32>uint8 int32>half int32>int32
  DataCopy.l0c-to-l1: float>int8 float>uint8 float>half float>bfloat16 int32>int8 int32>uint8 int32>half
  Fixpipe.l0c-to-l1: float>int8 float>uint8 float>half float>bfloat16 int32>int8 int32>uint8 int32>half
  DataCopy.l1-to-gm.count: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float int64 uint64 double
  DataCopy.l1-to-gm.strided: int8 uint8 int16 uint16 half bfloat16 int32 uint32 float int64 uint64 double
  SetFixPipeConfig: uint64
  SetFixpipeNz2ndFlag: yes
  SetFixpipePreQuantFlag: uint64
  SetNextTaskStart: no-op
  WaitPreTaskEnd: no-op
  DataSyncBarrier: yes
  PipeBarrier: yes
  SetFlag: yes
  WaitFlag: yes
  TQueSync.SetFlag: yes
  TQueSync.WaitFlag: yes
  CrossCoreSetFlag: yes
  CrossCoreWaitFlag: yes
  IBSet: yes
  IBWait: yes
  InitDetermineComputeWorkspace: yes
  NotifyNextBlock: yes
  SyncAll.soft: yes
  SyncAll.hard: yes
  WaitPreBlock: yes
  DisableDmaAtomic: yes
  GetStoreAtomicConfig: yes
  SetAtomicAdd: int8 int16 half bfloat16 int32 float
  SetAtomicMax: int8 int16 half bfloat16 int32 float
  SetAtomicMin: int8 int16 half bfloat16 int32 float
  SetAtomicType: int8 int16 half bfloat16 int32 float
  SetStoreAtomicConfig: int8 int16 half bfloat16 int32 float
  LoadData.2d.gm-to-l0: uint8 int8 uint16 int16 half bfloat16 uint32 int32 float
  LoadDataWithTranspose.l0a: int8 uint8 half bfloat16 int32 uint32 float
  ReduceRepeat.index-value: yes
  ReduceRepeat.only-value: yes
  ReduceRepeat.only-index: yes
  GetReduceRepeatMaxMinSpr.index: half float
  SetCtrlSpr: yes
  ShiftRight.round: int16 uint16 int32 uint32
  GroupBarrier: yes
