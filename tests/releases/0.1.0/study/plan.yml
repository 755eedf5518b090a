configs: [configs/base.cfg, configs/smoke.cfg]
settings: {training.max_steps: 30, encoder.name: encoder}
seeds: [0]
tasks: [multi]
splits: [dev]
encoders:
  Tiny: {}
