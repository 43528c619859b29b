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
      - ASSAY_PROCESSES=1 # For more, add 1 to the CPU request and 1536Mi to both memories, for each.
      - ASSAY_DRAIN_SECONDS=20
