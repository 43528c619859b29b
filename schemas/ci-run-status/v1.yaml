schema:
  type: object
  description: What a build log says of its run. No field proposes or approves an action.
  additionalProperties: false
  required: [evidence_quote, run_id, status, failing_job]
  properties:
    # The model writes fields in this order, so it finds the passage before it judges.
    evidence_quote:
      description: The line that shows the run's outcome.
      type: string
      minLength: 1
    run_id:
      description: The run's id, as that line prints it.
      type: [string, "null"]
      minLength: 1
    status:
      description: The run's outcome.
      enum: [queued, passed, failed, unknown]
    failing_job:
      description: The name of the job that failed.
      type: [string, "null"]
      minLength: 1

inputs:
  type: object
  additionalProperties: false
  properties:
    runs:
      description: The status of each run that the caller may see, by run id.
      type: object
      additionalProperties: {enum: [queued, passed, failed, unknown]}

rules:
  - name: quote_names_the_run
    when: data.run_id != null
    check: has_token(data.evidence_quote, data.run_id)
    paths: [/evidence_quote, /run_id]
    message: The quote doesn't name this run.
    on_fail: review

  # One message for "doesn't exist" and "not yours", so that nobody learns which ids are in use.
  - name: run_is_available
    when: has(inputs.runs) && data.run_id != null
    check: data.run_id in inputs.runs
    paths: [/run_id]
    message: This run is not available.
    on_fail: reject

  - name: status_agrees
    when: has(inputs.runs) && data.run_id in inputs.runs
    check: data.status == inputs.runs[data.run_id] || "unknown" in [data.status, inputs.runs[data.run_id]]
    paths: [/status]
    message: The status contradicts the caller's record of this run.
    on_fail: review

examples:
  - text: |
      Starting build B-310
      compile: ok
      docs: ok
      Build B-310 succeeded in 48s
    record: {evidence_quote: Build B-310 succeeded in 48s, run_id: B-310, status: passed, failing_job: null}
  - text: |
      14:02 Pipeline CI-9127 started
      14:03 Job format finished
      14:06 Job package failed with code 2
      14:06 Job publish cancelled
      14:06 Pipeline CI-9127 failed
      14:07 Workspace removed
    record: {evidence_quote: Pipeline CI-9127 failed, run_id: CI-9127, status: failed, failing_job: package}
