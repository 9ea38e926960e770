# Unmarked values come from the vendor's API pages and platform files. None was measured on hardware.
format: 1
id: kirin-9030
title: Kirin 9030
aliases: [dav-3113, dav-l311]
socs: [Kirin9030]
compile:
  arch: 3113
  macros: [__CCE_AICORE__=311, __DAV_L311__]
cores:
  count: 1
buffers:
  ub: 128 KiB
  ub_advertised: 118 KiB  # headers
  ub_scratch: 118 KiB  # headers
  l1: 512 KiB
  l0a: 32 KiB
  l0b: 32 KiB
  l0c: 64 KiB
  bias: 1 KiB
  fixpipe: 7 KiB
  l0b_mx: 8 KiB  # the index buffer of MmadWithSparse; inferred
cube:
  l0a_layout: zz  # the docs; PTO-ISA's left tile is Nz
  nd_stride_unit: rows
sync:
  event_ids: 4  # headers
  vector_in_order: true  # inferred from the headers
copy:
  filler: pad-value  # inferred
load3d:
  pad_byte: sign-fills-upper-lane  # headers
  pad_word: low-16  # headers: the value passes through a 16-bit variable
vector:
  software_mask: true  # headers
apis:
  Abs: half float
  Add: int16 half int32 float
  Adds: int16 half int32 float
  Adds.flexible-scalar: unlisted
  BilinearInterpolation: unlisted
  Div: half float
  Divs.flexible-scalar: unlisted
  Exp: half float
  LeakyRelu: half float
  Ln: half float
  Max: int16 half int32 float
  Maxs: int16 half int32 float
  Maxs.flexible-scalar: unlisted
  Min: int16 half int32 float
  Mins: int16 half int32 float
  Mins.flexible-scalar: unlisted
  Mul: int16 half int32 float
  Mull: unlisted
  Muls: int16 half int32 float
  Muls.flexible-scalar: unlisted
  Neg: unlisted
  Prelu: unlisted
  Reciprocal: half float
  Relu: half int32 float
  Rsqrt: half float
  Sqrt: half float
  Sub: int16 half int32 float
  Subs.flexible-scalar: unlisted
  AbsSub: unlisted
  AddDeqRelu: unlisted
  AddRelu: unlisted
  AddReluCast: unlisted
  Axpy: half+half>half float+float>float half+half>float
  CastDequant: unlisted
  ExpSub: unlisted
  FusedMulAdd: half float
  MulAddDst: half+half>half float+float>float half+half>float
  MulAddRelu: unlisted
  MulCast: unlisted
  MulsCast: unlisted
  SubRelu: unlisted
  SubReluCast: unlisted
  ReduceDataBlock: half float
  ReduceMax: half float
  ReduceMin: half float
  ReducePairElem: unlisted
  ReduceRepeat: half float
  ReduceSum: half float
  GetReduceRepeatMaxMinSpr: unlisted
  GetReduceRepeatSumSpr: unlisted
  GetMrgSortResult: unlisted
  MrgSort: unlisted
  MrgSort4: unlisted
  ProposalConcat: unlisted
  ProposalExtract: unlisted
  RpSort16: unlisted
  Sort32: unlisted
  ResetMask: unlisted
  SetMaskCount: yes
  SetMaskNorm: yes
  SetVectorMask: yes
  Brcb: uint16 half uint32 float
  CreateVecIndex: unlisted
  Duplicate: half
  VectorPadding: unlisted
  TransDataTo5HD: int8 uint8 int16 uint16 half int32 uint32 float
  Transpose: int16 uint16 half
  Transpose.nd2nd-b16: unlisted
  Transpose.nchw-nhwc: int8 uint8 int16 uint16 half int32 uint32 float
  DataCopy.gm-to-ub.nddma: unlisted
  DataCopyPad.gm-to-ub: unlisted
  DataCopyPad.gm-to-ub.padding-mode: unlisted
  DataCopy.gm-ub.slice: unlisted
  DataCopy.gm-ub.count: int8 uint8 int16 uint16 half int32 uint32 float int64 uint64 double
  DataCopy.gm-ub.strided: int8 uint8 int16 uint16 half int32 uint32 float int64 uint64 double
  DataCopy.ub-to-gm.nz2nd: unlisted
  DataCopyPad.ub-to-gm: unlisted
  DataCopyPad.ub-to-gm.padding-mode: unlisted
  NdDmaDci: unlisted
  ResetLoopModePara: unlisted
  SetLoopModePara: unlisted
  SetPadValue: unlisted
  Copy.ub-to-ub.masked: int16 uint16 half int32 uint32 float
  DeInterleave: unlisted
  Interleave: unlisted
  Compare:
    types: half float int32
    eq-only: int32
    second: uint8
  Compares:
    types: half float int32
    eq-only: int32
    second: uint8
  Compares.flexible-scalar: unlisted
  Compare.to-register: unlisted
  GatherMask: unlisted
  GetCmpMask: unlisted
  Select:
    types: int8 uint8 int16 uint16 half int32 uint32 float
    second: uint8 uint16 uint32 uint64
  Select.flexible-scalar: unlisted
  SetCmpMask: unlisted
  Gather: unlisted
  Gatherb: unlisted
  Scatter: unlisted
  Cast: unlisted  # the page lists five pairs; the headers have most
  Truncate: unlisted
  SetDeqScale: unlisted
  And: int16 uint16
  Ands: unlisted
  Not: int16 uint16
  Or: int16 uint16
  Ors: unlisted
  ShiftLeft: unlisted
  ShiftLeft.tensor-shift: unlisted
  ShiftRight: unlisted
  ShiftRight.tensor-shift: unlisted
  Conv2D.deprecated: unlisted
  Gemm.deprecated: unlisted
  Mmad: half+half>half
  MmadWithSparse: unlisted
  SetHF32Mode: unlisted
  SetHF32TransMode: unlisted
  SetMMColumnMajor: unlisted
  SetMMRowMajor: unlisted
  BroadCastVecToMM: unlisted
  LoadData.2d: half
  LoadData.2d.gm-to-l1: half
  DataCopy.gm-to-l1.count: int8 uint8 int16 uint16 int32 uint32 int64 uint64 half float double
  DataCopy.gm-to-l1.nd2nz: int8 uint8 int16 uint16 half
  DataCopyPad.gm-to-l1: unlisted
  DataCopy.gm-to-l1.strided: int8 uint8 int16 uint16 int32 uint32 int64 uint64 half float double
  DataCopyPad.ub-to-l1: unlisted
  Fill: half
  LoadDataUnzip: unlisted
  LoadImageToLocal: unlisted
  LoadUnzipIndex: unlisted
  SetAippFunctions: unlisted
  SetFmatrix: yes
  SetLoadDataPaddingValue: half
  DataCopy.l0c-to-gm: unlisted
  Fixpipe.l0c-to-gm: float>half int32>half half>half  # half>half is inferred: Mmad gives half
  DataCopy.l0c-to-l1: unlisted
  Fixpipe.l0c-to-l1: float>half int32>half half>half  # half>half is inferred: Mmad gives half
  DataCopy.l0c-to-ub: unlisted
  DataCopy.l1-to-gm.count: int8 uint8 int16 uint16 half int32 uint32 float int64 uint64 double
  DataCopy.l1-to-gm.strided: int8 uint8 int16 uint16 half int32 uint32 float int64 uint64 double
  SetFixPipeAddr: unlisted
  SetFixPipeClipRelu: uint64
  SetFixPipeConfig: uint64
  SetFixpipeNz2ndFlag: yes
  SetFixpipePreQuantFlag: uint64
  SetNextTaskStart: no-op
  WaitPreTaskEnd: no-op
  AllocMutexID: unlisted
  DataSyncBarrier: unlisted
  Mutex.Lock: unlisted
  Mutex.Unlock: unlisted
  PipeBarrier: yes
  ReleaseMutexID: unlisted
  SetFlag: yes
  WaitFlag: yes
  TQueSync.SetFlag: unlisted
  TQueSync.WaitFlag: unlisted
  CrossCoreSetFlag: unlisted
  CrossCoreWaitFlag: unlisted
  IBSet: unlisted
  IBWait: unlisted
  InitDetermineComputeWorkspace: unlisted
  NotifyNextBlock: unlisted
  SyncAll.soft: yes
  SyncAll.hard: yes
  WaitPreBlock: unlisted
  AtomicAdd: unlisted
  AtomicCas: unlisted
  AtomicExch: unlisted
  AtomicMax: unlisted
  AtomicMin: unlisted
  DisableDmaAtomic: unlisted
  GetStoreAtomicConfig: unlisted
  SetAtomicAdd: unlisted
  SetAtomicMax: unlisted
  SetAtomicMin: unlisted
  SetAtomicType: unlisted
  SetStoreAtomicConfig: unlisted
  LoadData.2d.gm-to-l0: half
  ReduceRepeat.index-value: yes
  GetReduceRepeatMaxMinSpr.index: unlisted
  GetSpr: unlisted
  DataCopyL1ToUB.l1-to-ub: unlisted  # the headers implement it
  DataCopy.ub-to-l1.count: unlisted  # the headers implement it
  DataCopy.ub-to-l1.strided: unlisted  # the headers implement it
  ShiftRight.round: unlisted
