title: spacy-skillspan
description: Find the skills and knowledge that English job postings ask for.

# Override with the directory given: spacy project run all . --vars.name roberta
vars:
  name: jobbert # a file in configs/; the pipeline is en_skillspan_NAME
  encoder: config # another encoder's name or folder
  version: 0.1.0
  seed: 0
  gpu_id: -1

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

commands:
  - name: corpus
    help: Get SkillSpan, check it, and convert it to one Doc a posting.
    script: [python scripts/corpus.py corpus]
    deps: [scripts/corpus.py, assets]
    outputs: [corpus/train.spacy, corpus/dev.spacy, corpus/test.spacy]

  - name: train
    help: Train the pipeline. After a kill, it goes on from its last checkpoint.
    script:
      - >-
        python scripts/train.py configs/base.cfg configs/${vars.name}.cfg
        --train corpus/train.spacy --dev corpus/dev.spacy --output training/${vars.name}
        --encoder "${vars.encoder}" --seed ${vars.seed} --gpu-id ${vars.gpu_id}
    deps:
      - scripts/train.py
      - configs/base.cfg
      - configs/${vars.name}.cfg
      - corpus/train.spacy
      - corpus/dev.spacy
    outputs: ["training/${vars.name}/model"]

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
