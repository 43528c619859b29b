# For `promtool test rules`. A series has a sample each minute unless `interval` says otherwise.
rule_files: [../../deploy/prometheus/alerts.yml]
evaluation_interval: 1m

tests:
  - name: A restart is no outage, and three minutes away is
    interval: 1m
    input_series:
      - {series: 'up{job="assay", instance="a"}', values: 1 0 1 0 0 0}
      - {series: 'assay_database_up{job="assay", instance="b"}', values: 1 0 1 0 0 0}
    alert_rule_test:
      - {eval_time: 4m, alertname: AssayDown}
      - {eval_time: 4m, alertname: AssayDatabaseDown}
      - eval_time: 5m
        alertname: AssayDown
        exp_alerts:
          - exp_labels: {severity: critical, job: assay, instance: a}
            exp_annotations: {summary: Prometheus can't scrape a., runbook: docs/guides/runbooks.md#assaydown}
      - eval_time: 5m
        alertname: AssayDatabaseDown
        exp_alerts:
          - exp_labels: {severity: critical, job: assay, instance: b}
            exp_annotations: {summary: b can't read the database., runbook: docs/guides/runbooks.md#assaydatabasedown}

  - name: vLLM dies while Assay is idle and has not noticed
    interval: 1m
    input_series:
      - {series: 'up{job="vllm"}', values: 1x9 0x9 1x5}
      - {series: 'assay_engine_state{state="away"}', values: 0x25}
      - {series: 'assay_engine_state{state="ready"}', values: 1x25}
    alert_rule_test:
      - {eval_time: 14m, alertname: AssayEngineDown}
      - eval_time: 15m
        alertname: AssayEngineDown
        exp_alerts: &engine_down
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: An engine has not answered for 5 minutes.
              runbook: docs/guides/runbooks.md#assayenginedown
      - {eval_time: 21m, alertname: AssayEngineDown}

  - name: A supervised engine keeps dying and starting
    interval: 1m
    input_series:
      - {series: 'assay_engine_state{state="away"}', values: 1 0 1 0 1 0}
      - {series: 'assay_engine_state{state="starting"}', values: 0 1 0 1 0 1}
    alert_rule_test:
      - {eval_time: 5m, alertname: AssayEngineDown, exp_alerts: *engine_down}

  - name: The probe finds that grammars don't bind, on one replica of two
    interval: 1m
    input_series:
      - {series: 'assay_engine_state{state="misconfigured", instance="a"}', values: 0 0 1 1}
      - {series: 'assay_engine_state{state="misconfigured", instance="b"}', values: 0 0 0 0}
    alert_rule_test:
      - {eval_time: 1m, alertname: AssayConstraintsNotApplied}
      - eval_time: 3m
        alertname: AssayConstraintsNotApplied
        exp_alerts:
          - exp_labels: {severity: critical, seen_in: probe}
            exp_annotations:
              summary: The engine has not proved that grammars bind it, so work is waiting.
              runbook: docs/guides/runbooks.md#assayconstraintsnotapplied

  - name: One reply in a hundred is malformed, and then half of them are
    interval: 1m
    input_series:
      - {series: assay_attempts_total, values: 0+100x40}
      - {series: 'assay_unparsed_replies_total{code="malformed_json"}', values: 0+1x20 70+50x19}
      - {series: 'assay_unparsed_replies_total{code="truncated"}', values: 0+20x40}
    alert_rule_test:
      - {eval_time: 20m, alertname: AssayConstraintsNotApplied}
      - eval_time: 40m
        alertname: AssayConstraintsNotApplied
        exp_alerts:
          - exp_labels: {severity: critical, seen_in: replies}
            exp_annotations:
              summary: 50% of replies are not JSON.
              runbook: docs/guides/runbooks.md#assayconstraintsnotapplied

  - name: A contract's first extraction is refused, and then the process restarts
    interval: 1m
    input_series:
      - series: 'assay_last_refusal_timestamp_seconds{tenant="t", contract="bill@1", reason="schema"}'
        values: _ _ 100 100 stale
      - series: 'assay_last_refusal_timestamp_seconds{tenant="t", contract="long@1", reason="prompt_too_long"}'
        values: 0+60x40
    alert_rule_test:
      - eval_time: 20m
        alertname: AssaySchemaRefused
        exp_alerts:
          - exp_labels: {severity: warning, tenant: t, contract: bill@1}
            exp_annotations:
              summary: The engine refused bill@1 of t.
              runbook: docs/guides/runbooks.md#assayschemarefused
      - {eval_time: 32m, alertname: AssaySchemaRefused}

  - name: A document kills its worker, among findings that are everyday
    interval: 1m
    input_series:
      - {series: 'assay_findings_total{tenant="t", contract="bill@1", code="worker_crashed"}', values: 0x5 1x5}
      - {series: 'assay_findings_total{tenant="t", contract="bill@1", code="rule_failed"}', values: 0+9x11}
    alert_rule_test:
      - {eval_time: 5m, alertname: AssayExtractionsFailing}
      - eval_time: 6m
        alertname: AssayExtractionsFailing
        exp_alerts:
          - exp_labels: {severity: warning, tenant: t, contract: bill@1, code: worker_crashed}
            exp_annotations:
              summary: Extractions under bill@1 of t failed with worker_crashed.
              runbook: docs/guides/runbooks.md#assayextractionsfailing

  - name: Two replicas report the same backlogs, and each alert fires once
    interval: 1m
    input_series:
      - {series: 'assay_queue_age_seconds{tenant="t", contract="bill@1", instance="a"}', values: 0+60x30}
      - {series: 'assay_queue_age_seconds{tenant="t", contract="bill@1", instance="b"}', values: 0+60x30}
      - {series: 'assay_review_age_seconds{tenant="t", contract="bill@1", instance="a"}', values: 86000+60x30}
      - {series: 'assay_review_age_seconds{tenant="t", contract="bill@1", instance="b"}', values: 86000+60x30}
    alert_rule_test:
      - {eval_time: 20m, alertname: AssayQueueAgeing}
      - {eval_time: 20m, alertname: AssayReviewBacklogAgeing}
      - eval_time: 30m
        alertname: AssayQueueAgeing
        exp_alerts:
          - exp_labels: {severity: warning, tenant: t}
            exp_annotations:
              summary: An extraction of t has been queued for 30m 0s.
              runbook: docs/guides/runbooks.md#assayqueueageing
      - eval_time: 30m
        alertname: AssayReviewBacklogAgeing
        exp_alerts:
          - exp_labels: {severity: warning, tenant: t, contract: bill@1}
            exp_annotations:
              summary: An extraction under bill@1 of t has waited over a day for review.
              runbook: docs/guides/runbooks.md#assayreviewbacklogageing

  - name: The review rate jumps only where the rise is large, recent and more than chance
    interval: 5m
    input_series:
      # 10% for five hours, and then a new version with 50%.
      - {series: 'assay_extractions_total{tenant="t", contract="bill@1", status="accepted"}', values: 0+45x72}
      - {series: 'assay_extractions_total{tenant="t", contract="bill@1", status="needs_review"}', values: 0+5x72}
      - {series: 'assay_extractions_total{tenant="t", contract="bill@2", status="accepted"}', values: 0x59 0+5x12}
      - {series: 'assay_extractions_total{tenant="t", contract="bill@2", status="needs_review"}', values: 0x59 0+5x12}
      # Always 50%.
      - {series: 'assay_extractions_total{tenant="t", contract="hard@1", status="accepted"}', values: 0+50x72}
      - {series: 'assay_extractions_total{tenant="t", contract="hard@1", status="needs_review"}', values: 0+50x72}
      # From 40% to 60%, of 30 in half an hour.
      - {series: 'assay_extractions_total{tenant="t", contract="few@1", status="accepted"}', values: 0+3x60 182+2x11}
      - {series: 'assay_extractions_total{tenant="t", contract="few@1", status="needs_review"}', values: 0+2x60 123+3x11}
      # From 10% to 15%, of thousands.
      - {series: 'assay_extractions_total{tenant="t", contract="many@1", status="accepted"}', values: 0+900x60 54850+850x11}
      - {series: 'assay_extractions_total{tenant="t", contract="many@1", status="needs_review"}', values: 0+100x60 6150+150x11}
    alert_rule_test:
      - {eval_time: 5h, alertname: AssayReviewRateJumped}
      - eval_time: 5h45m
        alertname: AssayReviewRateJumped
        exp_alerts:
          - exp_labels: {severity: warning, tenant: t, contract: bill@2, name: bill}
            exp_annotations:
              summary: Far more of bill@2 of t needs review than over the day before.
              runbook: docs/guides/runbooks.md#assayreviewratejumped

  - name: A bound that is withdrawn and not soon shown again
    interval: 1m
    input_series:
      - {series: 'assay_bound_status{tenant="t", contract="bill@1", status="withdrawn", instance="a"}', values: 0x9 1x30}
      - {series: 'assay_bound_status{tenant="t", contract="bill@1", status="withdrawn", instance="b"}', values: 0x9 1x30}
      - {series: 'assay_bound_status{tenant="t", contract="brief@1", status="withdrawn"}', values: 0x9 1x5 0x24}
      - {series: 'assay_bound_status{tenant="t", contract="new@1", status="not_shown"}', values: 1x40}
    alert_rule_test:
      - {eval_time: 15m, alertname: AssayBoundWithdrawn}
      - eval_time: 30m
        alertname: AssayBoundWithdrawn
        exp_alerts:
          - exp_labels: {severity: warning, tenant: t, contract: bill@1}
            exp_annotations:
              summary: The error bound of bill@1 of t is withdrawn, so everything goes to review.
              runbook: docs/guides/runbooks.md#assayboundwithdrawn
