"""The embedding model: what it gives, and how Assay goes on without it."""

import json
import logging
import threading
from concurrent.futures import ThreadPoolExecutor

import huggingface_hub
import numpy as np
import pytest

from assay import extras
from assay.apart.messages import Order
from assay.apart.pool import Pool
from assay.evidence.embeddings import embedding_in_use, similarities, vectors
from assay.evidence.embeddings.diagnosis import diagnose_embeddings, diagnose_english_model
from assay.evidence.embeddings.files import DEFAULT_ENGLISH_MODEL, FILES, english_model, fetch
from assay.evidence.embeddings.messages import message_encoder
from assay.evidence.embeddings.vectors import EmbeddingModel
from assay.settings import Settings

ABSENT = "nobody/no-such-model"


@pytest.fixture
def downloads(monkeypatch):
    """The hub as it is with no internet. This lists what was asked of it."""
    asked = []

    def refuse(model, name):
        asked.append(name)
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    return asked


@pytest.mark.parametrize("label", ["Monatliche Miete", "Loyer mensuel", "Alquiler mensual", "月租金"])
def test_a_label_lies_nearest_its_meaning_in_another_language(with_embeddings, label):
    rent, *others = similarities(label, ["monthly rent", "date of birth", "gross weight"])
    assert rent > max(others) + 0.2


def test_a_vector_does_not_depend_on_the_texts_beside_it(embedding_model):
    """The two spellings have the same tokens, and neither is in the cache."""
    [alone] = embedding_model.vectors_of(["Port of loading"])
    *_, among_others = embedding_model.vectors_of(
        [*(f"Row {n} of many" for n in range(30)), "Port of  loading"]
    )
    assert np.allclose(alone, among_others, atol=1e-5)


@pytest.mark.model  # It needs torch.
def test_the_vectors_are_those_of_the_transformers_library(embedding_model, embedding_folder):
    import torch
    from tokenizers import Tokenizer
    from transformers import BertModel

    texts = ["Nettolohn", "Date d'entrée en vigueur du contrat", "被保险人", ""]
    reference = BertModel.from_pretrained(embedding_folder)
    tokenizer = Tokenizer.from_file(str(embedding_folder / "tokenizer.json"))

    for text, ours in zip(texts, embedding_model.vectors_of(texts), strict=True):
        with torch.no_grad():
            mean = reference(torch.tensor([tokenizer.encode(text).ids])).last_hidden_state[0].mean(0)
        assert np.allclose(ours, (mean / mean.norm()).numpy(), atol=1e-4)


@pytest.mark.model  # It needs torch.
def test_the_english_models_vectors_are_those_of_the_transformers_library(english_model):
    import torch
    from tokenizers import Tokenizer
    from transformers import MPNetModel

    texts = ["My card hasn't come.", "", " ".join(f"Parcel {number} is late." for number in range(32))]
    reference = MPNetModel.from_pretrained(english_model.name)
    tokenizer = Tokenizer.from_file(f"{english_model.name}/tokenizer.json")
    tokenizer.no_padding()
    tokenizer.no_truncation()

    for text, ours in zip(texts, english_model.loaded().encode(texts, 190), strict=True):
        with torch.no_grad():
            mean = reference(torch.tensor([tokenizer.encode(text).ids])).last_hidden_state[0].mean(0)
        assert np.allclose(ours, (mean / mean.norm()).numpy(), atol=1e-4)


def test_threads_get_their_own_vectors_from_a_cache_that_stays_bounded(embedding_model, monkeypatch):
    texts = ["tenant", "landlord", "deposit", "rent", "term", "x" * 100_000]
    expected = embedding_model.vectors_of(texts)
    monkeypatch.setattr(vectors, "_VECTORS_KEPT", 2)

    with ThreadPoolExecutor(4) as threads:
        given = list(threads.map(embedding_model.vectors_of, [texts] * 4))

    assert all(np.allclose(each, expected, atol=1e-5) for each in given)
    assert len(embedding_model._vectors) == 2


def test_a_model_that_is_on_this_machine_is_not_asked_for(embedding_folder, downloads):
    assert fetch(Settings.model_fields["embedding_model"].default) == embedding_folder
    assert downloads == []


def test_with_no_internet_there_are_no_vectors_and_the_log_says_so_once(downloads, caplog):
    model = EmbeddingModel(ABSENT)

    assert [model.vectors_of(["rent"]), model.vectors_of(["rent"])] == [None, None]

    [warning] = [each.getMessage() for each in caplog.records if each.levelno == logging.WARNING]
    assert "can't be downloaded" in warning
    assert "ASSAY_EMBEDDING_MODEL" in warning
    assert len(downloads) == 1


def test_a_download_that_stalls_keeps_nobody_waiting(monkeypatch, caplog):
    released = threading.Event()
    monkeypatch.setattr(
        huggingface_hub, "hf_hub_download", lambda model, name: released.wait() and "/absent/x"
    )
    model = EmbeddingModel(ABSENT, wait_seconds=0.01)

    assert [model.vectors_of(["rent"]), model.vectors_of(["rent"])] == [None, None]

    assert caplog.text.count("not here yet") == 1
    released.set()
    for thread in threading.enumerate():
        if thread.name == "embedding-model":
            thread.join()


@pytest.mark.parametrize(
    ("config", "reason"),
    [
        ({"model_type": "t5"}, "not of the BERT or MPNet family"),
        ({"model_type": "bert", "hidden_act": "gelu"}, "loaded"),
    ],
)
def test_a_folder_with_another_or_a_damaged_model_is_named_in_the_log(tmp_path, caplog, config, reason):
    for name in FILES:
        (tmp_path / name).write_text(json.dumps(config))

    assert EmbeddingModel(str(tmp_path)).vectors_of(["rent"]) is None
    assert reason in caplog.text
    assert str(tmp_path) in caplog.text


@pytest.mark.parametrize(("has_extra", "setting"), [(False, ABSENT), (True, "none")])
def test_without_the_extra_or_turned_off_nothing_is_fetched(
    monkeypatch, downloads, caplog, has_extra, setting
):
    monkeypatch.setattr(extras, "find_spec", lambda module: has_extra)
    monkeypatch.setenv("ASSAY_EMBEDDING_MODEL", setting)
    monkeypatch.setattr(vectors, "_models", None)

    assert similarities("Miete", ["rent"]) is None
    assert message_encoder().name == embedding_in_use() == "none"
    assert (downloads, caplog.text) == ([], "")


@pytest.mark.parametrize(
    ("general", "english", "chosen"),
    [
        (Settings.model_fields["embedding_model"].default, None, DEFAULT_ENGLISH_MODEL),
        ("/models/own", None, "none"),
        ("/models/own", "/models/english", "/models/english"),
        ("none", "/models/english", "none"),
    ],
)
def test_the_english_model_comes_unasked_only_with_the_default_one(general, english, chosen):
    assert english_model(Settings(embedding_model=general, english_embedding_model=english)) == chosen


def test_a_model_is_in_use_only_once_it_is_here(embedding_folder, downloads, monkeypatch):
    general, absent = EmbeddingModel(str(embedding_folder)), EmbeddingModel(ABSENT)
    monkeypatch.setattr(vectors, "_models", vectors.Models(general, absent))
    assert (embedding_in_use(), downloads) == (str(embedding_folder), [])
    assert message_encoder().name == embedding_in_use() == str(embedding_folder)

    monkeypatch.setattr(vectors, "_models", vectors.Models(absent, general))
    assert message_encoder().name == embedding_in_use() == "none"


def test_only_an_english_message_is_shown_to_the_english_model(with_message_embeddings):
    encoder = message_encoder()
    texts = ["My parcel is late.", "Meine Lieferung ist verspätet.", "Где моя посылка?", "我的包裹在哪里？"]
    assert [each[encoder.general.width :].any() for each in encoder.encode(texts)] == [True] + [False] * 3
    assert encoder.name == embedding_in_use()


async def test_a_process_apart_borrows_the_services_model(monkeypatch):
    monkeypatch.setattr(vectors, "_source", lambda texts: [np.array([1, 0]), np.array([0.6, 0.8])])
    pool = Pool(2**30)
    try:
        assert await pool.carry_out(Order(similarities, ("Miete", ["rent"])), size=0, seconds=100) == [0.6]
    finally:
        await pool.aclose()


def test_the_diagnosis_says_whether_the_model_is_here_and_what_to_do(embedding_folder, tmp_path, downloads):
    assert diagnose_embeddings(str(embedding_folder)) == (True, f"Embedding model: {embedding_folder}.")
    for model, reason in [
        (ABSENT, "is not on this machine"),
        (str(tmp_path), "has no config.json"),
        ("not a/model's/name", "neither a folder nor a name"),
        ("none", "is `none`"),
    ]:
        is_ready, line = diagnose_embeddings(model)
        assert not is_ready
        assert reason in line
    assert diagnose_english_model(str(embedding_folder))[0]
    for model in (ABSENT, str(tmp_path)):
        is_ready, line = diagnose_english_model(model)
        assert (is_ready, "ASSAY_ENGLISH_EMBEDDING_MODEL" in line) == (False, True)
    assert downloads == []
