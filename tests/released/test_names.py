"""Programs that were written against 0.1.0 still find every name that they use."""

from pathlib import Path

from released.names import public_names


def test_no_released_route_flag_setting_or_client_name_is_gone():
    released = (Path(__file__).parent / "v0_1_0/names.txt").read_text(encoding="utf-8").splitlines()
    assert {name.split()[0] for name in released} == {"route", "command", "setting", "client"}
    assert sorted(set(released) - set(public_names())) == []
