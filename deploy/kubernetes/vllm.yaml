# A StatefulSet, only so that each pod keeps a model cache of its own.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: vllm
  labels: {app.kubernetes.io/name: vllm}
spec:
  replicas: 1
  serviceName: vllm
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/name: vllm}
  template:
    metadata:
      labels: {app.kubernetes.io/name: vllm}
    spec:
      automountServiceAccountToken: false
      # The Service would set VLLM_PORT to a URL, and vLLM reads that variable as a port of its own.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 2000 # The image's user `vllm`, whose folders belong to group 0.
        runAsGroup: 0
        fsGroup: 0
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: vllm
          image: vllm/vllm-openai:v0.32.0
          command: [vllm]
          # Up to --host, a test holds these equal to assay.engines.vllm.launch.serve_arguments.
          args:
            - serve
            - Qwen/Qwen3.5-4B
            - --structured-outputs-config
            - '{"backend":"guidance","disable_any_whitespace":true}'
            - --max-model-len
            - "32768"
            - --max-num-seqs
            - "64" # For each GPU. Raise it on a card of over 24 GB, and Assay follows.
            - --generation-config
            - vllm
            - --language-model-only # For contracts with `images`, see vision.yaml.
            - --disable-uvicorn-access-log
            - --host=0.0.0.0
            - --port=8000
            - --data-parallel-size=2 # One copy of the model on each of the GPUs below.
          ports:
            - {name: http, containerPort: 8000}
          env:
            - {name: VLLM_NO_USAGE_STATS, value: "1"}
            - {name: VLLM_USE_FLASHINFER_SAMPLER, value: "0"}
            - {name: HOME, value: /home/vllm}
            - name: HF_TOKEN
              valueFrom:
                secretKeyRef: {name: assay, key: hf-token, optional: true}
          startupProbe:
            httpGet: {path: /health, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 720 # Two hours: the default model's 9 GB, at 10 Mbit/s.
          readinessProbe:
            httpGet: {path: /health, port: http}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /health, port: http}
            timeoutSeconds: 10
            failureThreshold: 6
          resources:
            requests: {cpu: "6", memory: 32Gi}
            limits: {nvidia.com/gpu: 2}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: model-cache, mountPath: /home/vllm/.cache}
            - {name: shared-memory, mountPath: /dev/shm}
      volumes:
        - name: shared-memory
          emptyDir: {medium: Memory, sizeLimit: 8Gi}
  volumeClaimTemplates:
    - metadata:
        name: model-cache
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 50Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: vllm
  labels: {app.kubernetes.io/name: vllm}
spec:
  selector: {app.kubernetes.io/name: vllm}
  ports:
    - {name: http, port: 8000, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: vllm
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: vllm}
---
# vLLM's --api-key leaves routes open that run the model, so the network is its guard.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: vllm
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: vllm}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: assay}
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
          podSelector:
            matchLabels: {app.kubernetes.io/name: prometheus}
      ports:
        - {port: 8000}
