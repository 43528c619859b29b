"""Contracts as people save them: YAML or JSON, with the prompt perhaps in a file of its own."""

from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import ConstructorError, SafeConstructor
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from assay import jsonvalues, pointers
from assay.contracts.contract import MAX_CONTRACT_BYTES, TOO_LARGE, Contract, build_contract
from assay.contracts.problems import Problem, UnusableContract
from assay.jsonvalues import Json
from assay.text import SAVE_AS_UTF8, decode

_TOO_DEEP = Problem("", "The contract is nested too deeply, or an alias holds itself.")
_MAX_YAML_DEPTH = 2 * jsonvalues.MAX_DEPTH  # A merge key is a level in YAML, and none in the value.


def read_contract(path: Path) -> Contract:
    """The contract in a file. Having no stored name, it is known by its digest."""
    return build_contract(read_written(path))


def read_written(path: Path) -> Json:
    """What the file says, with `prompts/<name>/v<N>.md` as the prompt of `schemas/<name>/v<N>.yaml`."""
    written = parse_contract(_read(path))
    folder = path.absolute().parent
    prompt = folder.parent.parent / "prompts" / folder.name / f"{path.stem}.md"
    if folder.parent.name != "schemas" or not prompt.is_file() or not isinstance(written, dict):
        return written
    written = written if "schema" in written else {"schema": written}
    if "prompt" in written:
        raise UnusableContract(Problem("/prompt", f"There is a prompt in {prompt} too. Keep one of them."))
    return {**written, "prompt": _text(_read(prompt)).strip()}


def parse_contract(content: bytes) -> Json:
    """The value of a contract's file. One that starts with a brace is JSON, and any other is YAML."""
    if len(content) > MAX_CONTRACT_BYTES:
        raise UnusableContract(TOO_LARGE)
    text = _text(content)
    is_json = text.lstrip().startswith("{")
    try:
        return jsonvalues.loads(text) if is_json else _load_yaml(text)
    except (jsonvalues.MalformedJson, YAMLError, ValueError) as error:
        reason = " ".join(str(error).replace('in "<unicode string>", ', "at ").split())
        raise UnusableContract(
            Problem("", f"This is not valid {'JSON' if is_json else 'YAML'}: {reason}")
        ) from error
    except RecursionError as error:
        raise UnusableContract(_TOO_DEEP) from error


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_CONTRACT_BYTES + 1)
    except OSError as error:
        raise UnusableContract(Problem("", f"{path} can't be read: {error.strerror}.")) from error


def _text(content: bytes) -> str:
    if (text := decode(content)) is None:
        raise UnusableContract(Problem("", SAVE_AS_UTF8))
    return text


class _JsonConstructor(SafeConstructor):
    """Reads YAML as JSON would have it: fractions are exact, and dates stay the strings they look like."""

    def decimal(self, node: Any) -> Decimal:
        try:
            return Decimal(node.value)
        except InvalidOperation:
            raise ConstructorError(
                None, None, f"{node.value} is not a JSON number", node.start_mark
            ) from None

    def integer(self, node: Any) -> int | str:
        """Digits with a leading zero are a code, such as a postcode, and would lose it as a number."""
        is_code = len(node.value) > 1 and node.value.startswith("0")
        return str(node.value) if is_code else int(self.construct_yaml_int(node))


_JsonConstructor.add_constructor("tag:yaml.org,2002:float", _JsonConstructor.decimal)
_JsonConstructor.add_constructor("tag:yaml.org,2002:int", _JsonConstructor.integer)
_JsonConstructor.add_constructor("tag:yaml.org,2002:timestamp", SafeConstructor.construct_yaml_str)
_JsonConstructor.add_constructor("tag:yaml.org,2002:value", SafeConstructor.construct_yaml_str)


def _load_yaml(text: str) -> Json:
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _JsonConstructor
    root = yaml.compose(text)
    if root is None:
        return None
    _require_room(root)
    return _as_json(yaml.constructor.construct_document(root), ())


def _require_room(root: Node) -> None:
    """Aliases and merge keys can make a small file stand for a vast value, so count before building it."""
    room = MAX_CONTRACT_BYTES
    pending = [(root, 0)]
    while pending:
        node, depth = pending.pop()
        room -= 1 + (len(node.value) if isinstance(node, ScalarNode) else 1)
        if depth > _MAX_YAML_DEPTH:
            raise UnusableContract(_TOO_DEEP)
        if room < len(pending):
            raise UnusableContract(TOO_LARGE)
        if isinstance(node, MappingNode):
            pending += [(each, depth + 1) for pair in node.value for each in pair]
        elif isinstance(node, SequenceNode):
            pending += [(each, depth + 1) for each in node.value]


def _as_json(value: Any, steps: tuple[str | int, ...]) -> Json:
    if isinstance(value, dict):
        members = {}
        for key, member in value.items():
            name = key if isinstance(key, str) else jsonvalues.dumps(key)
            members[name] = _as_json(member, (*steps, name))
        return members
    if isinstance(value, list):
        return [_as_json(each, (*steps, index)) for index, each in enumerate(value)]
    if value is None or isinstance(value, bool | int | Decimal | str):
        return value
    message = "JSON has no such kind of value. Remove its YAML tag."
    raise UnusableContract(Problem(pointers.join("", *steps), message))
