import asyncio

import pytest

from support import post
from support.scripted import ScriptedEngine
from support.service import serving


@pytest.fixture
async def api(on_each_database):
    """`send_bundle` posts a bundle, and `finished` reads one once it is."""
    async with serving(on_each_database, ScriptedEngine(post.read)) as client:
        await post.store_contracts(client.service)

        async def send(content, headers=None, **more):
            if isinstance(content, str):
                body = {"json": {"contracts": post.NAMES, "text": content, **more}}
            else:
                body = {
                    "data": {"contracts": ",".join(post.NAMES), **more},
                    "files": {"file": ("scan.pdf", content)},
                }
            response = await client.post("/v1/bundles", headers=headers, **body)
            assert response.status_code in (200, 202), response.text
            return response.json()

        async def finished(bundle, headers=None):
            async with asyncio.timeout(60):
                while True:
                    shown = (await client.get(f"/v1/bundles/{bundle['id']}", headers=headers)).json()
                    if shown["status"] == "finished":
                        return shown
                    await asyncio.sleep(0.05)

        client.send_bundle, client.finished = send, finished
        yield client
