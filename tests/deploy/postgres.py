"""A PostgreSQL server, set up from the variables that its official image reads."""

import os
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

from support.programs import output_of, program


def postgres_programs():
    """Debian keeps them off PATH."""
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    return Path(program("initdb", os.pathsep.join([*debian, os.environ["PATH"]]))).resolve().parent


@contextmanager
def postgres_server(env):
    """As in the image, a client on the socket is trusted and one on TCP needs the password."""
    owner = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with tempfile.TemporaryDirectory() as folder:
        if owner:
            shutil.chown(folder, owner)
        shutil.copy(env["POSTGRES_PASSWORD_FILE"], f"{folder}/password")
        env = env | {"PGDATA": f"{folder}/data", "PGHOST": folder}

        def run(command):
            output_of(command, shell=True, env=env, cwd=folder, user=owner)

        run(
            'initdb --username "$POSTGRES_USER" --pwfile password --encoding UTF8 --no-locale --no-sync'
            " --auth-local trust --auth-host scram-sha-256"
        )
        run('pg_ctl start --log log --options "-h 127.0.0.1 -k $PGHOST -c fsync=off"')
        try:
            run('createdb "$POSTGRES_DB"')
            yield folder
        finally:
            run("pg_ctl stop --mode immediate")
