# For deploy/compose.yaml. See docs/reference/monitoring.md.
global:
  scrape_interval: 15s
  evaluation_interval: 30s

rule_files: [alerts.yml]

# The alerts and dashboards rely on these two job names.
scrape_configs:
  - job_name: assay
    authorization:
      credentials_file: /run/secrets/metrics_token
    static_configs:
      - targets: ["assay:8080"]
  - job_name: vllm
    static_configs:
      - targets: ["vllm:8000"]
