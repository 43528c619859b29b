# Assay on one host with an NVIDIA GPU: run `docker compose up` in this folder. See docs/guides/deploying.md.
name: assay

x-build: &build
  context: ..
  dockerfile: docker/Dockerfile
  args:
    EXTRAS: ${EXTRAS:-embeddings,postgres,office,ocr}
    OCR_LANGUAGES: ${OCR_LANGUAGES:-ara,ell,heb,hin,kor,rus,tha,ukr,vie}

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local} # Unlike the default driver, it rotates.

services:
  secrets:
    build: *build
    command:
      - assay-make-secrets
      - /run/database/password
      - /run/secrets/metrics_token
      - /run/grafana/password
    user: "0:0" # A new volume is root's.
    cap_drop: [ALL]
    read_only: true
    network_mode: none
    healthcheck: {disable: true}
    volumes:
      - database-password:/run/database
      - metrics-token:/run/secrets
      - grafana-password:/run/grafana

  # It doesn't wait for vllm: submissions queue, and reviewers work, while the model loads.
  assay:
    <<: *service
    build: *build
    command: [sh, -c, "assay-first-key && exec assay serve --host 0.0.0.0 --port 8080"]
    init: true
    env_file:
      - {path: .env, required: false}
    environment:
      ASSAY_ENGINE_URL: http://vllm:8000
      ASSAY_GRAMMAR_BACKEND: llguidance
      ASSAY_DATABASE_URL: postgresql://assay@postgres:5432/assay
      PGPASSWORD_FILE: /run/database/password
      ASSAY_METRICS_TOKEN_FILE: /run/secrets/metrics_token
      ASSAY_DRAIN_SECONDS: "20"
    stop_grace_period: 35s # The drain, 5 s for the last answers, and time to hand work back.
    ports: ["${ASSAY_PUBLISH:-127.0.0.1:8080}:8080"]
    networks: [default, engine, database]
    cap_drop: [ALL]
    read_only: true
    tmpfs: [/tmp]
    volumes:
      - assay-data:/data
      - database-password:/run/database:ro
      - metrics-token:/run/secrets:ro
    depends_on:
      secrets: {condition: service_completed_successfully}
      postgres: {condition: service_healthy}

  vllm:
    <<: *service
    image: vllm/vllm-openai:v0.32.0
    entrypoint: [vllm]
    # Up to --host, a test holds these equal to assay.engines.vllm.launch.serve_arguments. They are one string,
    # which Compose splits as a shell would, so that ASSAY_VLLM_ARGS can add any number of arguments.
    # Compose can only tell whether ASSAY_VISION is set, so any value turns vision on here, even `false`.
    command: >-
      serve "${ASSAY_MODEL:-Qwen/Qwen3.5-4B}"
      --structured-outputs-config '{"backend":"guidance","disable_any_whitespace":true}'
      --max-model-len ${ASSAY_CONTEXT_TOKENS:-32768}
      --max-num-seqs ${ASSAY_CONCURRENCY:-64}
      --generation-config vllm
      --${ASSAY_VISION:+no-}language-model-only
      ${ASSAY_VISION:+--limit-mm-per-prompt.image=8 --limit-mm-per-prompt.video=0 --mm-processor-cache-gb=0}
      --disable-uvicorn-access-log
      --host=0.0.0.0
      --port=8000
      --data-parallel-size=${GPU_COUNT:-1}
      ${ASSAY_VLLM_ARGS:-}
    environment:
      VLLM_NO_USAGE_STATS: "1"
      VLLM_USE_FLASHINFER_SAMPLER: ${VLLM_USE_FLASHINFER_SAMPLER:-0}
      HF_TOKEN:
    networks: [engine]
    shm_size: 8gb
    volumes:
      - model-cache:/root/.cache # Weights, and compiled kernels.
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: ${GPU_COUNT:-1}
              capabilities: [gpu]
    healthcheck:
      test: [CMD, python3, -c, "import http.client as h; c = h.HTTPConnection('127.0.0.1:8000'); c.request('GET', '/health'); exit(c.getresponse().status != 200)"]
      interval: 15s
      timeout: 10s
      start_period: 2h # The default model's 9 GB, at 10 Mbit/s.

  postgres:
    <<: *service
    image: postgres:17.10-bookworm
    environment:
      POSTGRES_USER: assay
      POSTGRES_DB: assay
      POSTGRES_PASSWORD_FILE: /run/database/password
      PGUSER: assay
    stop_grace_period: 1m
    networks: [database]
    shm_size: 256mb
    volumes:
      - postgres-data:/var/lib/postgresql/data
      - database-password:/run/database:ro
    healthcheck:
      # Over TCP: on the first start, a temporary server answers on the socket before the real one is up.
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 5s
      start_period: 5m
    depends_on:
      secrets: {condition: service_completed_successfully}

  prometheus:
    <<: *service
    image: prom/prometheus:v3.5.3
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=30d
    ports: ["${PROMETHEUS_PUBLISH:-127.0.0.1:9090}:9090"]
    networks: [default, engine]
    cap_drop: [ALL]
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - prometheus-data:/prometheus
      - metrics-token:/run/secrets:ro
    healthcheck:
      test: [CMD, promtool, check, ready]
      interval: 15s
      start_period: 2m
    depends_on:
      secrets: {condition: service_completed_successfully}

  grafana:
    <<: *service
    image: grafana/grafana:12.4.3
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /run/grafana/password
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /var/lib/grafana/dashboards/quality.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    ports: ["${GRAFANA_PUBLISH:-127.0.0.1:3000}:3000"]
    cap_drop: [ALL]
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/var/lib/grafana/dashboards:ro
      - grafana-data:/var/lib/grafana
      - grafana-password:/run/grafana:ro
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, -Y, "off", "http://127.0.0.1:3000/api/health"]
      interval: 15s
      start_period: 2m
    depends_on:
      secrets: {condition: service_completed_successfully}

networks:
  engine:
  database: {internal: true}

volumes:
  assay-data:
  postgres-data:
  model-cache:
  prometheus-data:
  grafana-data:
  # A volume for each secret, so that a service sees only those that it needs.
  database-password:
  metrics-token:
  grafana-password:
