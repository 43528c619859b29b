"""Asking a service for all that it holds. The release and today's code are asked in the same way."""

import io
import math
from contextlib import asynccontextmanager
from decimal import Decimal
from hashlib import sha256

import httpx
from PIL import Image

from assay.jsonvalues import loads
from assay.web.app import create_site
from assay.workflow.service import open_service
from released import depot

_NO_SUCH_ID = "0" * 32


@asynccontextmanager
async def site(settings, engine):
    """An HTTP client, with the service behind it as `.service`. No work is done until that is `working`."""
    async with open_service(settings, engine) as service:
        transport = httpx.ASGITransport(create_site(service))
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            client.service = service
            yield client


def bearer(notes, key):
    return {"Authorization": f"Bearer {notes['keys'][key]}"}


async def contents(client, notes):
    """What each tenant's admin reads, by URL."""
    ids = notes["ids"]
    urls = ["/v1/extractions?limit=1000", "/v1/reviews", "/v1/reviews?reason=rule_failed:small"]
    urls += [f"/v1/extractions/{ids['accepted']}?as_version=2", "/v1/contracts/bill/comparison"]
    for name, versions in (("bill", 3), ("parcel", 1), ("receipt", 1)):
        urls += [f"/v1/contracts/{name}/{part}" for part in ("policy", "promotions", "labels", "bound")]
        urls += [f"/v1/contracts/{name}/versions/{number + 1}" for number in range(versions)]
    for name, id_ in ids.items():
        if name != "of another tenant":
            parts = ("", "/document", "/file", "/attempts", "/reviews")
            urls += [f"/v1/extractions/{id_}{part}" for part in parts]
    urls += [f"/v1/extractions/{ids['pdf']}/pages/{number}" for number in (1, 2)]

    found = {}
    for url in urls:
        found[url] = _content_of(await client.get(url, headers=bearer(notes, "admin")))
    found["/v1/extractions"] = _content_of(
        await client.get("/v1/extractions", headers=bearer(notes, "another tenant's"))
    )
    # Bundled contracts are listed too, and they come with the code.
    listed = _content_of(await client.get("/v1/contracts", headers=bearer(notes, "admin")))["items"]
    found["/v1/contracts"] = [each for each in listed if each["name"] in ("bill", "parcel", "receipt")]
    return found


def _content_of(response):
    if response.is_error:
        return {"status": response.status_code}
    path = response.url.path
    if path.endswith("/file"):
        return {"sha256": sha256(response.content).hexdigest()}
    if "/pages/" in path:
        image = Image.open(io.BytesIO(response.content))
        return {"format": image.format, "size": list(image.size)}
    if path.endswith("/labels"):
        return [loads(line) for line in response.text.splitlines()]
    content = loads(response.text)
    # These are not read from the database: the first two are worded by the code, and the last is a deadline.
    if path.endswith("/bound"):
        del content["detail"]
    if "/versions/" in path:
        del content["enforcement"]
    if path == "/v1/reviews":
        for item in content["items"]:
            if item["claim"]:
                del item["claim"]["ends_at"]
    return content


async def reach(client, notes):
    """The status that each key gets for each kind of request, and how many extractions it can list.

    No request changes anything. One that would is given a fault that is found only after the key is let in.
    """
    ids = notes["ids"]
    pdf = f"/v1/extractions/{ids['pdf']}"
    requests = [("GET", f"{pdf}{part}", None) for part in ("", "/document", "/file", "/pages/1", "/attempts")]
    requests += [
        ("GET", f"{pdf}/reviews", None),
        ("GET", f"/v1/extractions/{ids['of another tenant']}", None),
        ("GET", "/v1/reviews", None),
        ("GET", "/v1/contracts/bill/versions/1", None),
        ("GET", "/v1/contracts/bill/policy", None),
        ("GET", "/v1/contracts/bill/comparison", None),
        ("GET", "/v1/contracts/bill/promotions", None),
        ("GET", "/v1/contracts/parcel/bound", None),
        ("GET", "/v1/contracts/parcel/labels", None),
        ("GET", "/metrics", None),
        ("POST", "/v1/extractions", {}),
        ("POST", "/v1/verifications", {"contract": "bill", "text": "Total 1", "reply": "{}"}),
        ("POST", f"/v1/extractions/{ids['expired']}/reruns", {}),
        ("POST", f"/v1/extractions/{ids['waiting']}/report", {"note": "It is not accepted yet."}),
        ("POST", f"/v1/extractions/{ids['corrected']}/claim", None),
        ("POST", f"/v1/extractions/{_NO_SUCH_ID}/review", {"decision": "reject"}),
        ("PATCH", "/v1/contracts/bill/policy", {"retention_days": -1}),
        ("DELETE", f"/v1/extractions/{_NO_SUCH_ID}", None),
    ]
    found = {}
    for key in notes["keys"]:
        headers = bearer(notes, key)
        listed = await client.get("/v1/extractions?limit=1000", headers=headers)
        found[key] = {"listed": len(listed.json().get("items", ()))}
        for method, url, body in requests:
            response = await client.request(method, url, json=body, headers=headers)
            found[key][f"{method} {url}"] = response.status_code
    return found


async def new_work(client, notes):
    """What becomes of new documents, which rests on the stored snapshot, bound, canary and live version."""
    found = {}
    for number in (1001, 1005):
        posted = {"contract": "parcel", "text": depot.parcel(number)}
        response = await client.post("/v1/extractions", json=posted, headers=bearer(notes, "submit"))
        extraction = loads(response.text)
        found[f"parcel {number}"] = {
            "status": extraction["status"],
            "findings": [finding["code"] for finding in extraction["findings"]],
            "calibrated": extraction["calibrated"],
            "confidence": extraction["confidence"],
        }
    for number in range(6):
        posted = {"contract": "bill", "text": depot.bill(f"{number + 1}.00")}
        headers = bearer(notes, "submit") | {"Idempotency-Key": f"new-{number}"}
        response = await client.post("/v1/extractions", json=posted, headers=headers)
        found[f"bill {number}"] = response.json()["contract"]
    return found


def differences(then, now, at=""):
    """Each value of `then` that `now` has lost or changed. Keys that only `now` has are allowed."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            if key in now:
                yield from differences(value, now[key], f"{at} {key}")
            else:
                yield f"{at} {key} is gone"
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, value in enumerate(then):
            yield from differences(value, now[index], f"{at} {index}")
    elif repr(then) != repr(now) and not _is_rounding(then, now):  # 7400.10 may not become 7400.1.
        yield f"{at} was {then!r}, and is {now!r}"


def _is_rounding(then, now):
    """The last digits of a computed float, such as a confidence, vary with the machine."""
    is_computed = isinstance(then, Decimal) and len(then.as_tuple().digits) > 12
    return is_computed and isinstance(now, Decimal) and math.isclose(then, now, rel_tol=1e-9)
