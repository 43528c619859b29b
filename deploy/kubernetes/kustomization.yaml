# Assay on a cluster. You supply PostgreSQL, the image and the secret `assay`. See docs/guides/deploying.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: assay

resources:
  - namespace.yaml
  - migrate.yaml
  - assay.yaml
  - vllm.yaml

# For contracts with `images: true`, uncomment this. It loads the model's vision.
# patches: [{path: vision.yaml, target: {kind: StatefulSet, name: vllm}}]

images:
  - name: assay
    newName: registry.example.com/assay
    newTag: 0.1.0

# Any setting may be added. A change rolls the replicas.
configMapGenerator:
  - name: assay
    literals:
      - ASSAY_ENGINE_URL=http://vllm:8000
      - ASSAY_GRAMMAR_BACKEND=llguidance
      - ASSAY_CONCURRENCY=32
      - ASSAY_DRAIN_SECONDS=20

# Each copy of the model takes as many sequences as one replica sends. The value is copied here, since a
# reference to the ConfigMap would restart vLLM after a change to any setting. With more replicas than
# GPUs, delete this, and set MAX_NUM_SEQS in vllm.yaml to ASSAY_CONCURRENCY × replicas ÷ GPUs.
replacements:
  - source: {kind: ConfigMap, name: assay, fieldPath: data.ASSAY_CONCURRENCY}
    targets:
      - select: {kind: StatefulSet, name: vllm}
        fieldPaths: ["spec.template.spec.containers.[name=vllm].env.[name=MAX_NUM_SEQS].value"]
