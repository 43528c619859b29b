"""What a client that is generated from the OpenAPI document depends on."""

from collections import Counter

import jsonschema_rs
import pytest

from assay import pointers
from assay.api.app import create_app

# Generators name functions after these. Add to the list, and never change a line.
OPERATION_IDS = {
    "POST /v1/extractions": "create_extraction",
    "GET /v1/extractions": "list_extractions",
    "POST /v1/extractions/{id}/reruns": "rerun_extraction",
    "GET /v1/extractions/{id}": "get_extraction",
    "DELETE /v1/extractions/{id}": "erase_extraction",
    "GET /v1/extractions/{id}/document": "get_document",
    "GET /v1/extractions/{id}/file": "get_file",
    "GET /v1/extractions/{id}/pages/{n}": "get_page_image",
    "GET /v1/extractions/{id}/attempts": "list_attempts",
    "POST /v1/verifications": "verify_reply",
    "GET /v1/export": "export_records",
    "GET /v1/reviews": "list_review_queue",
    "POST /v1/reviews/claim": "claim_next",
    "POST /v1/extractions/{id}/claim": "claim_extraction",
    "POST /v1/extractions/{id}/skip": "skip_extraction",
    "POST /v1/extractions/{id}/review": "review_extraction",
    "GET /v1/extractions/{id}/reviews": "list_decisions",
    "POST /v1/extractions/{id}/report": "report_extraction",
    "GET /v1/contracts/{name}/labels": "export_labels",
    "POST /v1/contracts/{name}/labels": "import_labels",
    "GET /v1/contracts/{name}/bound": "get_bound",
    "POST /v1/contracts/{name}/promotions": "promote",
    "GET /v1/contracts/{name}/promotions": "list_promotions",
    "GET /v1/contracts/{name}/promotions/{id}": "get_promotion",
    "POST /v1/contracts/{name}/promotions/{id}/cancel": "cancel_promotion",
    "GET /v1/contracts": "list_contracts",
    "PUT /v1/contracts/{name}/versions/{n}": "store_contract",
    "GET /v1/contracts/{name}/versions/{n}": "get_contract",
    "GET /v1/contracts/{name}/diff": "diff_versions",
    "GET /v1/contracts/{name}/comparison": "get_comparison",
    "GET /v1/contracts/{name}/policy": "get_policy",
    "PUT /v1/contracts/{name}/policy": "replace_policy",
    "PATCH /v1/contracts/{name}/policy": "change_policy",
    "POST /v1/chat/completions": "create_chat_completion",
    "GET /v1/models": "list_models",
    "GET /healthz": "is_alive",
    "GET /readyz": "is_ready",
    "GET /metrics": "get_metrics",
}
PROBLEM = {"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}}
OPENAI_ERROR = {"application/json": {"schema": {"$ref": "#/components/schemas/ChatError"}}}


@pytest.fixture(scope="module")
def document():
    return create_app(None).openapi()


@pytest.fixture(scope="module")
def operations(document):
    paths = document["paths"]
    return {f"{method.upper()} {path}": paths[path][method] for path in paths for method in paths[path]}


def test_operation_ids_are_unique_and_stay_as_they_were_published(operations):
    ids = {route: operation["operationId"] for route, operation in operations.items()}

    assert len(set(ids.values())) == len(ids)
    assert {route: ids.get(route) for route in OPERATION_IDS} == OPERATION_IDS


def test_every_reference_leads_to_a_valid_schema(document):
    schemas = document["components"]["schemas"]
    targets = {target for at, target in pointers.leaves(document) if at.endswith("/$ref")}

    assert targets == {f"#/components/schemas/{name}" for name in schemas}
    assert [name for name, schema in schemas.items() if not jsonschema_rs.meta.is_valid(schema)] == []


def test_each_model_is_described_once_under_a_name_that_can_be_a_class(document):
    schemas = document["components"]["schemas"]
    titles = Counter(schema["title"] for schema in schemas.values())

    assert [title for title, count in titles.items() if count > 1] == []
    assert [name for name in schemas if not name.isalnum()] == []


def test_every_error_is_a_problem_or_has_openais_shape_and_says_when_to_try_again(operations):
    for route, operation in operations.items():
        errors = {status: each for status, each in operation["responses"].items() if status >= "400"}
        assert "500" in errors, route
        for status, response in errors.items():
            assert response["content"] == (
                OPENAI_ERROR if "openai" in operation.get("tags", ()) else PROBLEM
            ), route
            assert ("Retry-After" in response.get("headers", {})) == (status in ("429", "503")), route


def test_every_success_has_a_typed_body(operations):
    for route, operation in operations.items():
        successes = {status: each for status, each in operation["responses"].items() if status < "300"}
        assert successes, route
        for status, response in successes.items():
            schemas = [each["schema"] for each in response.get("content", {}).values()]
            assert (schemas == []) if status == "204" else (schemas and all(schemas)), route


def test_every_route_but_the_probes_names_the_key_and_its_refusals(document, operations):
    scheme = document["components"]["securitySchemes"]["key"]
    guarded = {
        route
        for route, operation in operations.items()
        if {tuple(each) for each in operation.get("security", ())} == {("key",)}
        and {"401", "403"} <= operation["responses"].keys()
    }

    assert (scheme["type"], scheme["scheme"]) == ("http", "bearer")
    assert operations.keys() - guarded == {"GET /healthz", "GET /readyz"}


def test_a_body_that_is_also_an_answer_may_leave_keys_out(document, operations):
    body = operations["PATCH /v1/contracts/{name}/policy"]["requestBody"]["content"]["application/json"]
    schemas = document["components"]["schemas"]

    assert body["schema"] == {"$ref": "#/components/schemas/NewPolicy"}
    assert "required" not in schemas["NewPolicy"]
    assert "retention_days" in schemas["Policy"]["required"]


def test_a_webhook_carries_the_same_extraction_as_the_routes(document):
    body = document["webhooks"]["extraction"]["post"]["requestBody"]["content"]["application/json"]
    event = pointers.get(document, body["schema"]["$ref"].removeprefix("#"))

    assert event["properties"]["data"] == {"$ref": "#/components/schemas/Extraction"}


def test_codes_and_sources_are_open_lists(document):
    schemas = document["components"]["schemas"]

    for described in (
        schemas["FindingView"]["properties"]["code"],
        schemas["FieldView"]["properties"]["source"],
    ):
        assert (described["type"], described.get("enum")) == ("string", None)
