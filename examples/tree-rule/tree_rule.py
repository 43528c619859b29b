"""A Python rule: a flat list of nodes, each naming its parent, must form one tree."""

from collections import defaultdict
from collections.abc import Iterator

from assay.contracts.rules import RuleContext, Violation


def one_tree(context: RuleContext) -> Iterator[Violation]:
    nodes = context.data["nodes"]
    positions: dict[str, int] = {}
    children = defaultdict(list)
    for index, node in enumerate(nodes):
        if positions.setdefault(node["id"], index) != index:
            yield Violation("An earlier node has this id.", [f"/nodes/{index}/id"])
        else:
            children[node["parent"]].append(node["id"])

    roots = children[None]
    if len(roots) != 1:
        paths = [f"/nodes/{positions[root]}/parent" for root in roots]
        yield Violation(f"A tree has one root, and this has {len(roots)}.", paths)

    reached = list(roots)
    for name in reached:
        reached.extend(children[name])
    for index in sorted(positions[name] for name in positions.keys() - set(reached)):
        parent_exists = nodes[index]["parent"] in positions
        message = "This node's parents never lead to the root." if parent_exists else "No node has this id."
        yield Violation(message, [f"/nodes/{index}/parent"])
