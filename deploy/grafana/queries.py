"""PromQL over the chosen tenants and contracts. Counters add up over replicas, and backlogs don't."""

STEP = "$__rate_interval"


def chosen(name: str, *matchers: str) -> str:
    """One of Assay's metrics, without its prefix."""
    labels = ", ".join(filter(None, ['tenant=~"$tenant"', 'contract=~"$contract"', *matchers]))
    return f"assay_{name}{{{labels}}}"


def total(series: str, by: str = "") -> str:
    return f"sum by ({by}) ({series})" if by else f"sum({series})"


def rate(series: str, by: str = "", over: str = STEP) -> str:
    return total(f"rate({series}[{over}])", by)


def quantile(share: float, buckets: str, by: str = "") -> str:
    return f"histogram_quantile({share}, {rate(buckets, f'le, {by}' if by else 'le')})"


def backlog(name: str, by: str = "") -> str:
    return total(f"max by (tenant, contract, status) ({chosen(name)})", by)
