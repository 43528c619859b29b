# Each alert has a section in docs/guides/runbooks.md, and cases in tests/monitoring/alert_cases.yml.
groups:
  - name: assay-availability
    rules:
      - alert: AssayDown
        expr: up{job="assay"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Prometheus can't scrape {{ $labels.instance }}.
          runbook: docs/guides/runbooks.md#assaydown

      - alert: AssayDatabaseDown
        expr: assay_database_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} can't read the database."
          runbook: docs/guides/runbooks.md#assaydatabasedown

      # An idle Assay doesn't call the engine, and a supervised or embedded engine can't be scraped.
      - alert: AssayEngineDown
        expr: min(up{job="vllm"} or 1 - assay_engine_state{state=~"away|starting"}) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: An engine has not answered for 5 minutes.
          runbook: docs/guides/runbooks.md#assayenginedown

      - alert: AssayQueueAgeing
        expr: max by (tenant) (assay_queue_age_seconds) > 15 * 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: An extraction of {{ $labels.tenant }} has been queued for {{ $value | humanizeDuration }}.
          runbook: docs/guides/runbooks.md#assayqueueageing

  - name: assay-quality
    rules:
      - alert: AssayConstraintsNotApplied
        expr: max(assay_engine_state{state="misconfigured"}) == 1
        for: 1m
        labels: {severity: critical, seen_in: probe}
        annotations:
          summary: The engine has not proved that grammars bind it, so work is waiting.
          runbook: docs/guides/runbooks.md#assayconstraintsnotapplied

      # A proof is kept until the engine fails, so this catches an engine that changed without failing.
      - alert: AssayConstraintsNotApplied
        expr: |
          (sum(increase(assay_unparsed_replies_total{code="malformed_json"}[15m])) >= 3)
            / sum(increase(assay_attempts_total[15m])) > 0.05
        labels: {severity: critical, seen_in: replies}
        annotations:
          summary: "{{ $value | humanizePercentage }} of replies are not JSON."
          runbook: docs/guides/runbooks.md#assayconstraintsnotapplied

      - alert: AssaySchemaRefused
        expr: |
          time() - max by (tenant, contract) (
            max_over_time(assay_last_refusal_timestamp_seconds{reason="schema"}[30m])
          ) < 30 * 60
        labels: {severity: warning}
        annotations:
          summary: The engine refused {{ $labels.contract }} of {{ $labels.tenant }}.
          runbook: docs/guides/runbooks.md#assayschemarefused

      - alert: AssayExtractionsFailing
        expr: |
          sum by (tenant, contract, code) (
            increase(assay_findings_total{code=~"internal_error|worker_crashed|unusable_contract"}[30m])
          ) > 0
        labels: {severity: warning}
        annotations:
          summary: Extractions under {{ $labels.contract }} of {{ $labels.tenant }} failed with {{ $labels.code }}.
          runbook: docs/guides/runbooks.md#assayextractionsfailing

      - alert: AssayReviewBacklogAgeing
        expr: max by (tenant, contract) (assay_review_age_seconds) > 24 * 3600
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: An extraction under {{ $labels.contract }} of {{ $labels.tenant }} has waited over a day for review.
          runbook: docs/guides/runbooks.md#assayreviewbacklogageing

      # A new model or version is often shown again within minutes, on labels that were held out.
      - alert: AssayBoundWithdrawn
        expr: max by (tenant, contract) (assay_bound_status{status="withdrawn"}) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The error bound of {{ $labels.contract }} of {{ $labels.tenant }} is withdrawn, so everything goes to review.
          runbook: docs/guides/runbooks.md#assayboundwithdrawn

  # A version is compared with every version of its name, so that a new one has a past to differ from.
  - name: assay-review-rate
    interval: 1m
    rules:
      - record: assay:outcomes:30m
        expr: |
          label_replace(
            sum by (tenant, contract, status) (increase(assay_extractions_total[30m])),
            "name", "$1", "contract", "([^@]*).*"
          )
      - record: assay:outcomes:day_before
        expr: |
          sum by (tenant, name, status) (
            label_replace(increase(assay_extractions_total[1d] offset 30m), "name", "$1", "contract", "([^@]*).*")
          )
      - record: assay:review_rate:30m
        expr: |
          sum without (status) (assay:outcomes:30m{status="needs_review"})
            / (sum without (status) (assay:outcomes:30m) >= 20)
      - record: assay:review_rate:day_before
        expr: |
          sum without (status) (assay:outcomes:day_before{status="needs_review"})
            / (sum without (status) (assay:outcomes:day_before) >= 100)

      # Up by 10 points, and by three standard errors, so that a quiet half hour's chance doesn't count.
      - alert: AssayReviewRateJumped
        expr: |
          assay:review_rate:30m - ignoring (contract) group_left assay:review_rate:day_before > 0.1
          and
          (assay:review_rate:30m - ignoring (contract) group_left assay:review_rate:day_before)
            * sqrt(sum without (status) (assay:outcomes:30m))
            > ignoring (contract) group_left
              3 * sqrt(assay:review_rate:day_before * (1 - assay:review_rate:day_before))
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Far more of {{ $labels.contract }} of {{ $labels.tenant }} needs review than over the day before.
          runbook: docs/guides/runbooks.md#assayreviewratejumped
