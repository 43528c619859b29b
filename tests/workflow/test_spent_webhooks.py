from assay.store.tables import deliveries
from assay.workflow.contracts.policies import Policy
from support.scripted import ScriptedEngine
from support.service import RIGHT, bill, everything_stored, working

HOOK = "http://localhost/never-sent"  # A process that works only on its own submissions sends no webhooks.


async def test_expiry_erases_a_webhooks_address_once_nothing_is_left_to_send(on_each_database):
    async with working(on_each_database, ScriptedEngine(RIGHT), own_only=True, webhook_allow=HOOK) as service:
        await service.wait("default", await service.submit("default", bill(webhook=f"{HOOK}?token=quokka")))
        await service.contracts.change_policy("default", "inline", Policy(retention_days=0))
        await service.retention.sweep()
        assert "quokka" in await everything_stored(service)

        await service.database.write(lambda connection: connection.execute(deliveries.delete()))
        await service.retention.sweep()
        assert "quokka" not in await everything_stored(service)
