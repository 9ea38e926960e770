# Unmarked values come from the vendor's API pages and platform files. None was measured on hardware.
format: 1
id: atlas-infer-aicore
title: Atlas inference, AI Core
aliases: [dav-2002, dav-m200, Ascend310P]
socs: [Ascend310P3, Ascend310P5, Ascend310P7, Ascend310P1=10]
compile:
  arch: 2002
  macros: [__CCE_AICORE__=200, __DAV_M200__]
cores:
  count: 8
  further_vector: 7
buffers:
  ub: 256 KiB
  ub_scratch: 248 KiB  # headers
  l1: 1 MiB
  l0a: 64 KiB
  l0b: 64 KiB
  l0c: 256 KiB
  system_workspace: 2 MiB
positions:
  c1: ub
  c2: l0c
  co2: ub
cube:
  l0a_layout: zz
float:
  overflow: saturate
sync:
  fix_pipe: false
  tpipe_primes_m_mte1: false  # headers
  tpipe_cleans_cache: true  # headers
copy:
  fill_whole_fractals: true
  nd2nz_in_software: true
load3d:
  pad_byte: sign-fills-upper-lane  # headers
  pad_word: zero  # headers
  second_fmatrix: false  # headers
  long_filters: false  # headers
  ub_destination: true  # headers
  single_full_plane: true
  checked_alignment: extents-and-start  # headers
gather:
  mask_counts: all-repeats
  patterns: 6
transpose:
  needs_scratch: false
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
  CastDequant: int16>int8 int16>uint8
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
  GetMrgSortResult: yes
  MrgSort4: half float
  ProposalConcat: half float
  ProposalExtract: half float
  RpSort16: half float
  ResetMask: yes
  SetMaskCount: yes
  SetMaskNorm: yes
  SetVectorMask: yes
  Brcb: int16 uint16 half int32 uint32 float
  CreateVecIndex: yes
  Duplicate: int16 uint16 half bfloat16 int32 uint32 float
  VectorPadding: int16 uint16 half int32 uint32 float
  TransDataTo5HD: int8 uint8 int16 uint16 half int32 uint32 float
  Transpose: int16 uint16 half
  Transpose.nd2nd-b16: uint16
  Transpose.nchw-nhwc: int8 uint8 int16 uint16 half int32 uint32 float
  DataCopy.gm-to-ub.nd2nz: int8 uint8 int16 uint16 half int32 uint32 float
  DataCopy.gm-ub.slice: int8 uint8 int16 uint16 half int32 uint32 float
  DataCopy.gm-ub.count: int8 uint8 int16 uint16 half int32 uint32 float int64 uint64 double
  DataCopy.gm-ub.strided: int8 uint8 int16 uint16 half int32 uint32 float int64 uint64 double
  DataCopy.ub-to-gm.nz2nd: int16 uint16 half int32 uint32 float
  DataCopy.ub-to-ub.count: int8 uint8 int16 uint16 half int32 uint32 float int64 uint64 double
  DataCopy.ub-to-ub.strided: int8 uint8 int16 uint16 half int32 uint32 float int64 uint64 double
  Compare:
    types: half float
    second: int8 uint8
  Compares:
    types: half float
    second: uint8
  Compare.to-register: half float
  GatherMask:
    int16+uint16>int16 uint16+uint16>uint16 half+uint16>half int32+uint32>int32 uint32+uint32>uint32
    float+uint32>float
  GetCmpMask: b8 b16 b32
  Select:
    types: half float
    second: uint8 uint16 uint32 uint64
  SetCmpMask: b8 b16 b32 b64
  Gather: int16 uint16 half int32 uint32 float
  Scatter: uint16 half uint32 float
  Cast:  # the page has float>int64 where the headers have float>int32
    int8>half/none uint8>half/none int16>half/none half>int4/none half>int8/floor/ceil/round/trunc/none
    half>uint8/floor/ceil/round/trunc/none half>int16/rint half>int32/rint/floor/ceil/round/trunc half>float/none
    int32>int16/none int32+half>half int32>float/none float>half/odd/none float>int32/rint/floor/ceil/round/trunc
  SetDeqScale: yes
  And: int16 uint16
  Not: int16 uint16
  Or: int16 uint16
  Conv2D.deprecated: int8+int8>int32 half+half>float half+half>half
  Gemm.deprecated: int8+int8>int32 half+half>float half+half>half
  Mmad: int8+int8>int32 uint8+int8>int32 uint8+uint8>int32 half+half>half half+half>float int4+int4>int32
  BroadCastVecToMM: half int32 float
  LoadData.2d: int4 uint8 int8 uint16 int16 half
  LoadData.3d-v1: int8 uint8 half
  LoadData.3d-v2.l0a: int4 int8 uint8 half
  LoadData.3d-v2.l0b: half  # narrower types are listed, but their layout is not described
  LoadData.3d-v2.transposed: half  # from the V2Pro table
  LoadData.2d.gm-to-l1: uint8 int8 uint16 int16 half
  DataCopy.gm-to-l1.count: int8 uint8 int16 uint16 int32 uint32 int64 uint64 half float double
  DataCopy.gm-to-l1.nd2nz: int16 uint16 int32 uint32 half float
  DataCopy.gm-to-l1.strided: int8 uint8 int16 uint16 int32 uint32 int64 uint64 half float double
  DataCopy.ub-to-l1.count: int8 uint8 int16 uint16 int32 uint32 int64 uint64 half float double
  DataCopy.ub-to-l1.strided: int8 uint8 int16 uint16 int32 uint32 int64 uint64 half float double
  Fill: int16 uint16 half
  LoadDataUnzip: int8
  LoadImageToLocal: int8 uint8 half
  LoadUnzipIndex: yes
  SetAippFunctions: yes
  SetFmatrix: yes
  SetLoadDataBoundary: yes
  SetLoadDataPaddingValue: int8 uint8 int16 uint16 half
  DataCopy.l0c-to-ub:
    half>half float>float int32>int32 uint32>uint32 float>half int32>int8 int32>uint8 int32>int16 int32>half
  SetNextTaskStart: no-op
  WaitPreTaskEnd: no-op
  PipeBarrier: yes
  SetFlag: yes
  WaitFlag: yes
  TQueSync.SetFlag: yes
  TQueSync.WaitFlag: yes
  IBSet: yes
  IBWait: yes
  InitDetermineComputeWorkspace: yes
  NotifyNextBlock: yes
  SyncAll.soft: yes
  WaitPreBlock: yes
  DisableDmaAtomic: yes
  SetAtomicAdd: int16 half float
  SetAtomicType: int16 half float
  LoadData.2d.gm-to-l0: uint8 int8 uint16 int16 half
  DataCopy.ub-to-l0c: half>half float>float int32>int32 uint32>uint32 half>float  # headers
  ReduceRepeat.index-value: yes
  DataCopyL1ToUB.l1-to-ub: unlisted  # the headers implement it
