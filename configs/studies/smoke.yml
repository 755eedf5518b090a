# Every step of a study, on the sample corpus and a tiny random encoder.
configs: [configs/base.cfg, configs/smoke.cfg]
settings:
  training.max_steps: 30
seeds: [0, 1]
encoders:
  Tiny: {}
  Tiny adapted: {settings: {encoder.name: training/smoke/adapted}}
