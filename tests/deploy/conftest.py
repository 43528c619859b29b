import pytest

from deploy.image import replay_build
from deploy.postgres import postgres_programs
from deploy.stack import Stack


@pytest.fixture(scope="session")
def image(tmp_path_factory):
    return replay_build(tmp_path_factory.mktemp("image"))


@pytest.fixture
def stack(image, tmp_path):
    postgres_programs()
    with Stack(image, tmp_path) as stack:
        yield stack
