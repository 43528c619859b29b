"""Layers, which the standard calls optional content. The file says which are hidden, and not the page."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from pikepdf import Array, Dictionary, Name, Object, Pdf, String


class _Listing(NamedTuple):
    """A list that names a layer, in one of the file's configurations. The first of those is the default."""

    configuration: int
    key: str
    rule: int = 0
    """Which of the rules under `/AS`, that switch layers for viewing or printing."""


LayerState: TypeAlias = frozenset[_Listing]


class Layers:
    def __init__(self, pdf: Pdf) -> None:
        properties = pdf.Root.get("/OCProperties")
        self.configurations: list[Object] = []
        self._states: dict[tuple[int, int], set[_Listing]] = defaultdict(set)
        self._known: set[tuple[int, int]] = set()
        if not isinstance(properties, Dictionary):
            return
        default = properties.get("/D")
        self.configurations = [default if isinstance(default, Dictionary) else Dictionary()]
        self.configurations += _dictionaries(properties, "/Configs")
        self._known = {layer.objgen for layer in _dictionaries(properties, "/OCGs")}
        for number, configuration in enumerate(self.configurations):
            for key in ("/ON", "/OFF", "/Locked"):
                for layer in _dictionaries(configuration, key):
                    self._states[layer.objgen].add(_Listing(number, key))
            for position, rule in enumerate(_dictionaries(configuration, "/AS")):
                for layer in _dictionaries(rule, "/OCGs"):
                    self._states[layer.objgen].add(_Listing(number, "/AS", position))

    def state_of(self, value: Object) -> LayerState | None:
        """None unless it is one of the file's layers."""
        return frozenset(self._states[value.objgen]) if value.objgen in self._known else None


def layer_properties(used: list[tuple[Object, LayerState]], source: Layers) -> Dictionary:
    """For a file with only these layers. Files that were cut from one have the same configurations."""
    configurations = [_without_layers(each) for each in source.configurations]
    for layer, state in used:
        for number, key, rule in state:
            listing = configurations[number][key]
            (listing[rule].OCGs if key == "/AS" else listing).append(layer)
    layers = [layer for layer, _ in used]
    configurations[0].Order = Array(layers)
    return Dictionary(OCGs=Array(layers), D=configurations[0], Configs=Array(configurations[1:]))


def _without_layers(configuration: Object) -> Dictionary:
    copy = _settings(configuration, "/BaseState", "/Intent")
    copy.ON, copy.OFF, copy.Locked, copy.AS = Array(), Array(), Array(), Array()
    for rule in _dictionaries(configuration, "/AS"):
        empty = _settings(rule, "/Event", "/Category")
        empty.OCGs = Array()
        copy.AS.append(empty)
    return copy


def _settings(dictionary: Object, *keys: str) -> Dictionary:
    """Each is a name, or a list of names."""
    copy = Dictionary()
    for key in keys:
        value = dictionary.get(key)
        if isinstance(value, Array):
            copy[key] = Array([Name(str(each)) for each in value if isinstance(each, Name)])
        elif isinstance(value, Name | String):
            copy[key] = Object.parse(value.unparse(resolved=True))
    return copy


def _dictionaries(holder: Object, key: str) -> Iterator[Object]:
    listed = holder.get(key)
    if isinstance(listed, Array):
        yield from (each for each in listed if isinstance(each, Dictionary))
