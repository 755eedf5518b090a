# The paper's grid. It needs a GPU.
configs: [configs/base.cfg, configs/paper.cfg]
seeds: [3477689, 4213916, 6828303, 8749520, 9364029]
encoders:
  BERT: {configs: [configs/bert.cfg]}
  SpanBERT: {configs: [configs/spanbert.cfg]}
  JobBERT: {configs: [configs/jobbert.cfg]}
  JobSpanBERT: {configs: [configs/jobspanbert.cfg]}
  Longformer: {configs: [configs/longformer.cfg]}
