# A replica would migrate as it starts. The job lets an upgrade fail before any replica is replaced.
apiVersion: batch/v1
kind: Job
metadata:
  name: assay-migrate
  labels: {app.kubernetes.io/name: assay-migrate}
spec:
  backoffLimit: 3
  ttlSecondsAfterFinished: 3600
  template:
    metadata:
      labels: {app.kubernetes.io/name: assay-migrate}
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: migrate
          image: assay
          command: [assay, migrate]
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
