title: spacy-skillspan
description: Find the skills and knowledge that English job postings ask for.

# Override with the directory given: spacy project run all . --vars.name roberta
vars:
  name: jobbert # a file in configs/; the pipeline is en_skillspan_NAME
  encoder: config # another encoder's name or folder
  preset: base # or paper, for the paper's hyperparameters
  tasks: multi # or single, for one encoder per group
  version: 0.1.0
  bundled_version: 0.2.0
  bundled_credits: >-
    --credit skillspan --credit skillspan-dev --credit green --credit postings
    --credit private-postings --credit onet --credit trades
  seed: 0
  gpu_id: -1
  # Options follow the files, as spaCy takes no value that starts with a dash.
  postings: "" # unlabelled files or folders, then any options of scripts/adapt.py
  adapt_encoder: sentence-transformers/all-MiniLM-L6-v2
  objective: mlm # or span
  study: small # a file in configs/studies/
  labels: "" # your label files, for finetune, then any options of `skillspan convert`
  mix: corpus/train.spacy # mixed in with your labels; null for none

directories: [assets, corpus, metrics, packages, training]

assets:
  - dest: assets/skillspan_tech_train.conll
    url: https://raw.githubusercontent.com/kris927b/SkillSpan/2ccf3de5b5af7a5409b8dd814fb1315dd6e0ae1b/data/conll/skillspan_tech_train.conll
    checksum: "6b6b1cc747d461ca18f25ec9c4957837"
  - dest: assets/skillspan_house_train.conll
    url: https://raw.githubusercontent.com/kris927b/SkillSpan/2ccf3de5b5af7a5409b8dd814fb1315dd6e0ae1b/data/conll/skillspan_house_train.conll
    checksum: "2d3d796cc912cc510f8a19aecd91db52"
  - dest: assets/skillspan_tech_dev.conll
    url: https://raw.githubusercontent.com/kris927b/SkillSpan/2ccf3de5b5af7a5409b8dd814fb1315dd6e0ae1b/data/conll/skillspan_tech_dev.conll
    checksum: "2538b586fcc738ffc250614456b0d604"
  - dest: assets/skillspan_house_dev.conll
    url: https://raw.githubusercontent.com/kris927b/SkillSpan/2ccf3de5b5af7a5409b8dd814fb1315dd6e0ae1b/data/conll/skillspan_house_dev.conll
    checksum: "60140202c3f16804bb01f05b873d3cc5"
  - dest: assets/skillspan_tech_test.conll
    url: https://raw.githubusercontent.com/kris927b/SkillSpan/2ccf3de5b5af7a5409b8dd814fb1315dd6e0ae1b/data/conll/skillspan_tech_test.conll
    checksum: "783ba34463603804379aab0812fd7f16"
  - dest: assets/skillspan_house_test.conll
    url: https://raw.githubusercontent.com/kris927b/SkillSpan/2ccf3de5b5af7a5409b8dd814fb1315dd6e0ae1b/data/conll/skillspan_house_test.conll
    checksum: "2d1a44ab049f70b2948a0780a42da9ee"
  - dest: assets/train.json
    url: https://raw.githubusercontent.com/kris927b/SkillSpan/2ccf3de5b5af7a5409b8dd814fb1315dd6e0ae1b/data/json/train.json
    checksum: "28092835d348999bc924fafe74ec817b"
  - dest: assets/dev.json
    url: https://raw.githubusercontent.com/kris927b/SkillSpan/2ccf3de5b5af7a5409b8dd814fb1315dd6e0ae1b/data/json/dev.json
    checksum: "3e9b29f444911c62e4f94fff97d8862c"
  - dest: assets/test.json
    url: https://raw.githubusercontent.com/kris927b/SkillSpan/2ccf3de5b5af7a5409b8dd814fb1315dd6e0ae1b/data/json/test.json
    checksum: "071d85ab031277ae1bc4ca43fec768f5"

workflows:
  all: [corpus, train, evaluate, package, install, example]
  large: [corpus, large-members, large-ensemble, large-evaluate, large-package]
  bundled: [corpus, trades, teachers, transfer-set, label, student, bundle, fast-student, fast-bundle]
  finetune: [corpus, train, own-corpus, own-train, own-package, own-compare]

commands:
  - name: corpus
    help: Get SkillSpan, check it, and convert it to one Doc per posting.
    script: [python scripts/corpus.py corpus]
    deps: [scripts/corpus.py, assets]
    outputs: [corpus/train.spacy, corpus/dev.spacy, corpus/test.spacy]

  # No command that trains has outputs. The script skips a run only if its settings, its data, its
  # encoder and the library's code are unchanged, and spaCy could tell only the first two.
  - name: train
    help: Train the pipeline. After a kill, it goes on from its last checkpoint.
    script:
      - >-
        python scripts/train.py configs/base.cfg configs/${vars.preset}.cfg configs/${vars.name}.cfg
        --train corpus/train.spacy --dev corpus/dev.spacy --output training/${vars.name}
        --encoder "${vars.encoder}" --tasks ${vars.tasks} --seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps:
      - scripts/train.py
      - configs/base.cfg
      - configs/${vars.preset}.cfg
      - configs/${vars.name}.cfg
      - corpus/train.spacy
      - corpus/dev.spacy

  - name: evaluate
    help: Score dev and test by source, on gold tokens and from raw text.
    script:
      - >-
        python scripts/evaluate.py training/${vars.name}/model corpus/dev.spacy corpus/test.spacy
        --cases tests/data/raw-text.jsonl --output metrics/${vars.name}.json --gpu-id ${vars.gpu_id}
    deps: [scripts/evaluate.py, "training/${vars.name}/model", corpus/dev.spacy, corpus/test.spacy]
    outputs: ["metrics/${vars.name}.json"]

  - name: package
    help: Build the pipeline's wheel, with its model card.
    script:
      - >-
        python scripts/package.py training/${vars.name}/model metrics/${vars.name}.json packages
        --name skillspan_${vars.name} --version ${vars.version} --credit skillspan
    deps: [scripts/package.py, "training/${vars.name}/model", "metrics/${vars.name}.json"]
    outputs: ["packages/en_skillspan_${vars.name}-${vars.version}-py3-none-any.whl"]

  # It has no outputs because only the script can tell what this environment has installed.
  - name: install
    help: Build the library's wheel and install the pipeline, unless that is done.
    script:
      - python scripts/install.py packages/en_skillspan_${vars.name}-${vars.version}-py3-none-any.whl
    deps: [scripts/install.py, "packages/en_skillspan_${vars.name}-${vars.version}-py3-none-any.whl"]

  - name: example
    help: Tag an example with the installed pipeline.
    script: ["python scripts/example.py en_skillspan_${vars.name} metrics/${vars.name}-example.txt"]
    deps: [scripts/example.py, "packages/en_skillspan_${vars.name}-${vars.version}-py3-none-any.whl"]
    outputs: ["metrics/${vars.name}-example.txt"]

  - name: smoke
    help: The steps of `all` on the sample corpus and a tiny encoder, with no network.
    script:
      - python scripts/corpus.py corpus/smoke --sample corpus/sample
      - python scripts/tiny_encoder.py corpus/smoke/train.spacy training/smoke/encoder
      - >-
        python scripts/train.py configs/base.cfg configs/smoke.cfg
        --train corpus/smoke/train.spacy --dev corpus/smoke/dev.spacy --output training/smoke
      - >-
        python scripts/evaluate.py training/smoke/model corpus/smoke/test.spacy
        --output metrics/smoke.json
      - >-
        python scripts/package.py training/smoke/model metrics/smoke.json packages
        --name skillspan_smoke --version ${vars.version} --credit sample
      - python scripts/install.py packages/en_skillspan_smoke-${vars.version}-py3-none-any.whl
      - python scripts/example.py en_skillspan_smoke metrics/smoke-example.txt

  - name: export
    help: Turn the trained pipeline into an int8 one that needs no torch, and build its wheel.
    script:
      - python scripts/export.py training/${vars.name}/model training/${vars.name}/exported
      - >-
        python scripts/evaluate.py training/${vars.name}/exported corpus/dev.spacy
        --output metrics/${vars.name}-onnx.json
      - >-
        python scripts/package.py training/${vars.name}/exported metrics/${vars.name}-onnx.json
        packages --name skillspan_${vars.name}_onnx --version ${vars.version} --credit skillspan
    deps: [scripts/export.py, "training/${vars.name}/model", corpus/dev.spacy]
    outputs: ["packages/en_skillspan_${vars.name}_onnx-${vars.version}-py3-none-any.whl"]

  - name: large-members
    help: Train the three members of en_skillspan_large.
    script:
      - >-
        python scripts/train.py configs/base.cfg configs/roberta-large.cfg
        --train corpus/train.spacy --dev corpus/dev.spacy --seed 0 --gpu-id ${vars.gpu_id}
        --output training/roberta-large-0
      - >-
        python scripts/train.py configs/base.cfg configs/roberta.cfg
        --train corpus/train.spacy --dev corpus/dev.spacy --seed 1 --gpu-id ${vars.gpu_id}
        --set training.max_steps=1600 --set training.eval_frequency=800
        --set training.before_update.seconds=600 --output training/roberta-long-1
      - >-
        python scripts/train.py configs/base.cfg configs/modernbert.cfg
        --train corpus/train.spacy --dev corpus/dev.spacy --seed 0 --gpu-id ${vars.gpu_id}
        --output training/modernbert-0
    deps: [corpus/train.spacy, corpus/dev.spacy]

  - name: large-ensemble
    help: Export the members, and join them into one pipeline.
    script:
      - python scripts/export.py training/roberta-large-0/model training/roberta-large-0/int8
      - python scripts/export.py training/roberta-long-1/model training/roberta-long-1/int8
      - python scripts/export.py training/modernbert-0/model training/modernbert-0/int8
      - >-
        python scripts/ensemble.py training/roberta-large-0/int8 training/roberta-long-1/int8
        training/modernbert-0/int8 --name skillspan_large --output training/large
    deps:
      - scripts/export.py
      - scripts/ensemble.py
      - training/roberta-large-0/model
      - training/roberta-long-1/model
      - training/modernbert-0/model
    outputs: [training/large]

  - name: large-evaluate
    help: Score that pipeline on dev and test.
    script:
      - >-
        python scripts/evaluate.py training/large corpus/dev.spacy corpus/test.spacy
        --cases tests/data/raw-text.jsonl --output metrics/large.json
    deps: [scripts/evaluate.py, training/large, corpus/dev.spacy, corpus/test.spacy]
    outputs: [metrics/large.json]

  - name: large-package
    help: Build the wheel of en_skillspan_large.
    script:
      - >-
        python scripts/package.py training/large metrics/large.json packages
        --name skillspan_large --version ${vars.version} --credit skillspan
    deps: [scripts/package.py, training/large, metrics/large.json]
    outputs: ["packages/en_skillspan_large-${vars.version}-py3-none-any.whl"]

  - name: trades
    help: Convert the model-labelled lines from other trades, with text from SKILLSPAN_EXTRA_DATA.
    script: [python scripts/trades_corpus.py corpus/labels corpus]
    deps: [scripts/trades_corpus.py, corpus/labels]
    outputs: [corpus/trades-train.spacy, corpus/trades-dev.spacy]

  - name: teachers
    help: Train two seeds of en_skillspan_roberta, and teach each the other trades.
    script:
      - >-
        python scripts/train.py configs/base.cfg configs/roberta.cfg --output training/roberta-0
        --train corpus/train.spacy --dev corpus/dev.spacy --seed 0 --gpu-id ${vars.gpu_id}
      - >-
        python scripts/train.py configs/base.cfg configs/roberta.cfg configs/teacher.cfg
        --train corpus/train.spacy --dev corpus/dev.spacy --seed 0 --gpu-id ${vars.gpu_id}
        --set paths.extra=corpus/trades-train.spacy --set paths.start_from=training/roberta-0/model
        --output training/teacher-0
      - >-
        python scripts/train.py configs/base.cfg configs/roberta.cfg --output training/roberta-1
        --train corpus/train.spacy --dev corpus/dev.spacy --seed 1 --gpu-id ${vars.gpu_id}
      - >-
        python scripts/train.py configs/base.cfg configs/roberta.cfg configs/teacher.cfg
        --train corpus/train.spacy --dev corpus/dev.spacy --seed 1 --gpu-id ${vars.gpu_id}
        --set paths.extra=corpus/trades-train.spacy --set paths.start_from=training/roberta-1/model
        --output training/teacher-1
    deps: [corpus/train.spacy, corpus/trades-train.spacy]

  - name: transfer-set
    help: Choose the unlabelled text for the teacher, from SKILLSPAN_EXTRA_DATA.
    script: [python scripts/transfer_set.py corpus training/transfer.jsonl]
    deps: [scripts/transfer_set.py, corpus/train.spacy, corpus/trades-train.spacy, corpus/dev.spacy, corpus/test.spacy]
    outputs: [training/transfer.jsonl]

  - name: label
    help: Label that text with the teachers. After a kill, it keeps the shards that are done.
    script:
      - python scripts/export.py training/teacher-0/model training/teacher-0/int8 --no-piece-scales
      - python scripts/export.py training/teacher-1/model training/teacher-1/int8 --no-piece-scales
      - >-
        python scripts/label.py training/transfer.jsonl training/taught
        --teacher training/teacher-0/int8 --teacher training/teacher-1/int8
    deps: [scripts/label.py, training/transfer.jsonl, training/teacher-0/model, training/teacher-1/model]
    outputs: [training/taught]

  - name: student
    help: Distil the teacher into a small encoder, then finish on gold.
    script:
      - >-
        python scripts/train.py configs/base.cfg configs/distil.cfg --output training/distil
        --train training/taught --dev corpus/dev.spacy --gpu-id ${vars.gpu_id}
      - >-
        python scripts/train.py configs/base.cfg configs/sm.cfg --output training/sm
        --train corpus/train.spacy --dev corpus/trades-dev.spacy --gpu-id ${vars.gpu_id}
        --set 'paths.extra=["corpus/dev.spacy","corpus/trades-train.spacy"]'
        --set paths.start_from=training/distil/model
    deps: [configs/base.cfg, configs/distil.cfg, configs/sm.cfg, training/taught, corpus/train.spacy]

  - name: bundle
    help: Export and score the student, and put it into the library as en_skillspan_sm.
    script:
      - python scripts/export.py training/sm/model training/sm/int8 --no-piece-scales
      - >-
        python scripts/evaluate.py training/sm/int8 corpus/trades-dev.spacy corpus/test.spacy
        --cases tests/data/raw-text.jsonl --scraped tests/data/scraped-text.jsonl
        --output metrics/sm.json
      - >-
        python scripts/bundle.py training/sm/int8 metrics/sm.json
        --version ${vars.bundled_version} ${vars.bundled_credits}
    deps: [scripts/bundle.py, training/sm/model]
    outputs: [spacy_skillspan/models/en_skillspan_sm]

  - name: fast-student
    help: Keep five layers of the distilled student, distil them again, then finish on gold.
    script:
      - >-
        python scripts/train.py configs/base.cfg configs/distil.cfg configs/xs.cfg
        --train training/taught --dev corpus/dev.spacy --gpu-id ${vars.gpu_id}
        --set paths.start_from=training/distil/model --set training.max_steps=4000
        --output training/distil-xs
      - >-
        python scripts/train.py configs/base.cfg configs/sm.cfg configs/xs.cfg --output training/xs
        --train corpus/train.spacy --dev corpus/trades-dev.spacy --gpu-id ${vars.gpu_id}
        --set 'paths.extra=["corpus/dev.spacy","corpus/trades-train.spacy"]'
        --set paths.start_from=training/distil-xs/model
    deps: [configs/xs.cfg, training/distil/model, training/taught, corpus/train.spacy]

  - name: fast-bundle
    help: Export and score that student, and put it into the library as en_skillspan_xs.
    script:
      - python scripts/export.py training/xs/model training/xs/int8 --no-piece-scales
      - >-
        python scripts/evaluate.py training/xs/int8 corpus/trades-dev.spacy corpus/test.spacy
        --cases tests/data/raw-text.jsonl --scraped tests/data/scraped-text.jsonl
        --output metrics/xs.json
      - >-
        python scripts/bundle.py training/xs/int8 metrics/xs.json --name skillspan_xs
        --version ${vars.bundled_version} ${vars.bundled_credits}
    deps: [scripts/bundle.py, training/xs/model]
    outputs: [spacy_skillspan/models/en_skillspan_xs]

  # These have no outputs, as the scripts themselves skip what is done.
  - name: adapt
    help: Continue an encoder's pre-training on --vars.postings, into training/adapted.
    script:
      - >-
        python scripts/adapt.py ${vars.postings} --encoder "${vars.adapt_encoder}"
        --objective ${vars.objective} --seed ${vars.seed} --output training/adapted
        --exclude corpus/dev.spacy --exclude corpus/test.spacy
    deps: [scripts/adapt.py, corpus/dev.spacy, corpus/test.spacy]

  - name: study
    help: Train a grid of encoders, task settings and seeds, and report on it.
    script:
      - python scripts/corpus.py corpus
      - >-
        python scripts/study.py configs/studies/${vars.study}.yml --corpus corpus
        --runs training/study-${vars.study} --output metrics/study-${vars.study}
        --gpu-id ${vars.gpu_id}
    deps: [scripts/study.py, "configs/studies/${vars.study}.yml"]

  - name: study-smoke
    help: Adaptation and a whole study, on the sample corpus and a tiny encoder, with no network.
    script:
      - python scripts/corpus.py corpus/smoke --sample corpus/sample
      - python scripts/tiny_encoder.py corpus/smoke/train.spacy training/smoke/encoder
      - >-
        python scripts/adapt.py examples/postings.csv --encoder training/smoke/encoder
        --objective span --window 32 --rate 0.001 --output training/smoke/adapted
      - >-
        python scripts/study.py configs/studies/smoke.yml --corpus corpus/smoke
        --runs training/study-smoke --output metrics/study-smoke

  - name: own-corpus
    help: Convert --vars.labels, and hold a fifth out for scoring.
    script:
      - python -m spacy_skillspan convert -o corpus/own.spacy --hold-out 0.2 ${vars.labels}

  - name: own-train
    help: Fine-tune the trained pipeline on your labels.
    script:
      - >-
        python scripts/train.py configs/base.cfg configs/${vars.preset}.cfg configs/${vars.name}.cfg
        configs/finetune.cfg --train corpus/own.spacy --dev corpus/own-held-out.spacy
        --set paths.start_from=training/${vars.name}/model --set paths.extra=${vars.mix}
        --encoder "${vars.encoder}" --tasks ${vars.tasks} --output training/own
        --seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps: [scripts/train.py, "training/${vars.name}/model", corpus/own.spacy]

  - name: own-package
    help: Export the fine-tuned pipeline, and build its wheel.
    script:
      - python scripts/export.py training/own/model training/own/exported
      - >-
        python scripts/evaluate.py training/own/exported corpus/own-held-out.spacy --no-raw
        --output metrics/own.json
      - >-
        python scripts/package.py training/own/exported metrics/own.json packages
        --name skillspan_own --version ${vars.version} --credit skillspan --credit own
    deps: [scripts/export.py, training/own/model, corpus/own-held-out.spacy]
    outputs: [training/own/exported, "packages/en_skillspan_own-${vars.version}-py3-none-any.whl"]

  - name: own-compare
    help: Score the held-out labels before and after, with a page of the mistakes that remain.
    script:
      - >-
        python -m spacy_skillspan evaluate corpus/own-held-out.spacy -o metrics/own.html
        --model training/${vars.name}/model --model training/own/exported
    deps: [training/own/exported, corpus/own-held-out.spacy]

  - name: fit-linker
    help: Fit the linker's scorers again, with the index of ESCO and its relations in training/esco.
    script: [python scripts/fit_linker.py training/esco]
    no_skip: true

  - name: evaluate-linking
    help: Score the linker on the ESCO benchmark, with the index in training/esco.
    script: [python scripts/evaluate_linking.py training/esco metrics/linking.json]
    deps: [scripts/evaluate_linking.py, training/esco]
    no_skip: true

  - name: evaluate-context
    help: Score the sections and needs of the bundled model's spans.
    script: [python scripts/evaluate_context.py]
    deps: [scripts/evaluate_context.py, corpus/labels/context]

  - name: benchmark
    help: Measure speed, load time and memory, against two BERT-base pipelines.
    script: [python benchmarks/pipelines.py]
    deps: [benchmarks/pipelines.py]

  - name: benchmark-interfaces
    help: Measure the command line, the service and Spark.
    script:
      - python benchmarks/command.py
      - python benchmarks/service.py
      - python benchmarks/cluster.py
      - python benchmarks/reading.py
    deps: [benchmarks/command.py, benchmarks/service.py, benchmarks/cluster.py, benchmarks/reading.py]
