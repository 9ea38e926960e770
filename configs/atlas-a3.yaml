# Unmarked values come from the vendor's API pages and platform files. None was measured on hardware.
format: 1
extends: atlas-a2
id: atlas-a3
title: Atlas A3 training and inference
aliases: []
socs: [Ascend910_9381, Ascend910_9382, Ascend910_9391, Ascend910_9392, Ascend910_9362=20, Ascend910_9363=20,
       Ascend910_9372=20]
apis:
  SetNextTaskStart: yes
  WaitPreTaskEnd: yes
  GroupBarrier: no
