"""Whether Assay and its engine keep up."""

from panels import SHARE, board, figure, graph
from queries import backlog, chosen, quantile, rate

HEADLINES = [
    figure("Replicas up", "Processes of Assay that Prometheus can scrape.", 'sum(up{job="assay"})'),
    figure(
        "Replicas with no engine",
        "Theirs is starting, away or misconfigured. Their log says why.",
        'sum(assay_engine_state{state!="ready"})',
        bad=1,
    ),
    figure("Outcomes a minute", "Over 5 minutes.", f"60 * {rate(chosen('extractions_total'), over='5m')}"),
    figure(
        "Oldest in the queue", "Since it was submitted.", f"max({chosen('queue_age_seconds')})", "s", bad=900
    ),
]
FLOW = [
    graph(
        "Outcomes a second",
        "Before any review.",
        {"{{status}}": rate(chosen("extractions_total"), "status")},
    ),
    graph(
        "Queue depth",
        "A queue that grows while running stays level means that the engine is full.",
        {"{{status}}": backlog("queue_depth", "status")},
    ),
    graph(
        "Running time",
        "From claim to stored outcome, over all attempts.",
        {f"p{n}": quantile(n / 100, chosen("extraction_duration_seconds_bucket")) for n in (50, 95)},
        "s",
    ),
    graph(
        "Time by stage, p95",
        "checks includes building the prompt and the grammar.",
        {"{{stage}}": quantile(0.95, chosen("stage_duration_seconds_bucket"), "stage")},
        "s",
    ),
]
CALLS = [
    graph(
        "Attempts a second",
        "Model calls that gave a reply.",
        {"{{purpose}}": rate(chosen("attempts_total"), "purpose")},
    ),
    graph("Tokens a second", "As Assay counts them.", {"{{kind}}": rate(chosen("tokens_total"), "kind")}),
    graph(
        "Faults a second",
        "Requests sent again, runs sent back to the queue, and extractions that the engine will never take.",
        {
            "retried": rate(chosen("retries_total")),
            "queued again: {{reason}}": rate(chosen("requeues_total"), "reason"),
            "refused: {{reason}}": rate(chosen("refusals_total"), "reason"),
        },
    ),
    graph(
        "HTTP responses a second",
        "For every tenant. 429 is a full queue, and 503 is a database that is away.",
        {"{{status}}": rate("assay_http_responses_total", "status")},
    ),
]
PROCESSES = [
    graph(
        "Cores in use",
        "Each serving process can use about one. Near that, add cores or a replica.",
        {"{{instance}}": rate('process_cpu_seconds_total{job="assay"}', "instance")},
    ),
    graph(
        "Memory",
        "Resident, with an embedded engine's model. What serving processes share counts for each.",
        {"{{instance}}": 'process_resident_memory_bytes{job="assay"}'},
        "bytes",
    ),
    # A version compiles once in a process, so a rate would seldom see it.
    graph(
        "Grammar cache hits",
        "Since each process started.",
        {"hits": "1 - sum(assay_grammar_compile_seconds_count) / sum(assay_grammar_lookups_total)"},
        SHARE,
    ),
    graph(
        "Grammar compile time",
        "The mean since each process started. The engine's own compiling is in its time to the first token.",
        {
            "{{contract}}": 'sum by (contract) (assay_grammar_compile_seconds_sum{contract=~"$contract"})'
            " / sum by (contract) (assay_grammar_compile_seconds_count)"
        },
        "s",
    ),
]
VLLM = [
    graph(
        "Requests",
        "Requests wait once vLLM is full. By default, Assay keeps them to a quarter of those running.",
        {state: f"sum(vllm:num_requests_{state})" for state in ("running", "waiting")},
    ),
    graph(
        "Tokens a second",
        "Prompt tokens include those found in the prefix cache.",
        {kind: rate(f"vllm:{kind}_tokens_total") for kind in ("prompt", "generation")},
    ),
    graph(
        "Latency, p95",
        "The time to the first token includes the time queued.",
        {
            "queued": quantile(0.95, "vllm:request_queue_time_seconds_bucket"),
            "first token": quantile(0.95, "vllm:time_to_first_token_seconds_bucket"),
            "between tokens": quantile(0.95, "vllm:inter_token_latency_seconds_bucket"),
            "whole request": quantile(0.95, "vllm:e2e_request_latency_seconds_bucket"),
        },
        "s",
    ),
]
VLLM_MEMORY = [
    graph(
        "KV cache in use",
        "When it is full, vLLM preempts requests and computes them again.",
        {"{{instance}} engine {{engine}}": "vllm:kv_cache_usage_perc"},
        SHARE,
    ),
    graph(
        "Prefix cache hits",
        "Prompt tokens that were not computed again, such as a contract's instructions.",
        {"hits": f"{rate('vllm:prefix_cache_hits_total')} / {rate('vllm:prefix_cache_queries_total')}"},
        SHARE,
    ),
    graph(
        "Ends a second",
        "How requests finished, and how many were preempted on the way.",
        {
            "{{finished_reason}}": rate("vllm:request_success_total", "finished_reason"),
            "preempted": rate("vllm:num_preemptions_total"),
        },
    ),
]

DASHBOARD = board(
    "capacity",
    "Whether Assay and its engine keep up.",
    "1h",
    {
        "Now": HEADLINES,
        "Extractions": FLOW,
        "Calls": CALLS,
        "Processes, for every tenant": PROCESSES,
        "vLLM's load, for every tenant": VLLM,
        "vLLM's memory, for every tenant": VLLM_MEMORY,
    },
)
