apiVersion: apps/v1
kind: Deployment
metadata:
  name: assay
  labels: {app.kubernetes.io/name: assay}
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app.kubernetes.io/name: assay}
  template:
    metadata:
      labels: {app.kubernetes.io/name: assay}
    spec:
      # preStop, ASSAY_DRAIN_SECONDS, 5 s for the last answers, and time to hand work back.
      terminationGracePeriodSeconds: 40
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: assay}
      initContainers:
        - name: wait-for-key
          image: assay
          command: [assay-wait-for-key]
          env:
            - name: ASSAY_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: assay, key: database-url}
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      containers:
        - name: assay
          image: assay
          command: [assay, serve, --host, 0.0.0.0, --port, "8080"]
          ports:
            - {name: http, containerPort: 8080}
          envFrom:
            - configMapRef: {name: assay}
          env:
            - name: ASSAY_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: assay, key: database-url}
            - name: ASSAY_METRICS_TOKEN
              valueFrom:
                secretKeyRef: {name: assay, key: metrics-token}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          # Not /readyz. Replicas share one engine, so its outage would take them all out of the Service,
          # though they can still queue submissions and serve reviewers.
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # SIGTERM closes the port, and requests go on arriving until every proxy has dropped the pod.
            preStop:
              exec: {command: [sleep, "5"]}
          resources:
            requests: {cpu: "1", memory: 1536Mi} # Over half of it is for the embedding models.
            limits: {memory: 4Gi} # Shared with the processes that read files. See docs/guides/sizing.md.
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: uploads, mountPath: /tmp}
      volumes:
        - name: uploads
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: assay
  labels: {app.kubernetes.io/name: assay}
spec:
  selector: {app.kubernetes.io/name: assay}
  ports:
    - {name: http, port: 8080, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: assay
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: assay}
