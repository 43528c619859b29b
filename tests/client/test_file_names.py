"""The name that the client sends a document under."""

import httpx

from support.service import BILL, TEXT


def test_a_path_gives_its_name_and_other_documents_may_be_given_one(assay, tmp_path):
    path = tmp_path / "March bill.txt"
    path.write_text(TEXT)

    def saved_as(document, **named):
        id_ = assay.submit(BILL, document, **named).id
        operations = assay._operations
        with httpx.Client(headers=operations._headers, trust_env=False) as http:
            file = http.get(f"{operations.url}/v1/extractions/{id_}/file")
        return file.headers["content-disposition"].split('"')[1].replace(id_, "ID")

    assert saved_as(path) == "March bill.txt"
    assert {saved_as(each, file_name="a.txt") for each in (path, TEXT, TEXT.encode())} == {"a.txt"}
    assert saved_as(TEXT) == saved_as(TEXT.encode()) == "ID.txt"
