apiVersion: v1
kind: Namespace
metadata:
  name: assay
  labels:
    pod-security.kubernetes.io/enforce: restricted
