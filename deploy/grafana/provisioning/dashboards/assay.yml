apiVersion: 1
providers:
  - name: assay
    folder: Assay
    type: file
    options:
      path: /var/lib/grafana/dashboards
