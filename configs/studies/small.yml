# The paper's two questions, at a size for two cores. `spacy project run adapt` comes first.
configs: [configs/base.cfg, configs/minilm.cfg]
settings:
  encoder.frozen_layers: 2
  training.max_steps: 200
  training.eval_frequency: 200
  training.optimizer.encoder_rate: 0.0003
  corpora.dev.every: 60
seeds: [3477689, 4213916, 6828303, 8749520, 9364029]
splits: [test]
encoders:
  MiniLM-L6: {}
  MiniLM-L6 adapted: {settings: {encoder.name: training/adapted}}
