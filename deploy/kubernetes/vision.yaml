# Loads the model's vision, for contracts with `images: true`. kustomization.yaml says how to apply it.
# vLLM takes the last value that a flag is given, so these override --language-model-only.
- {op: add, path: /spec/template/spec/containers/0/args/-, value: --no-language-model-only}
- {op: add, path: /spec/template/spec/containers/0/args/-, value: --limit-mm-per-prompt.image=8}
- {op: add, path: /spec/template/spec/containers/0/args/-, value: --limit-mm-per-prompt.video=0}
- {op: add, path: /spec/template/spec/containers/0/args/-, value: --mm-processor-cache-gb=0}
