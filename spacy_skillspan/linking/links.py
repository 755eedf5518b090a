"""What a link does to an item."""

from ..records import Item, Link


def linked_item(item: Item, concept: Link | None) -> Item:
    """A phrase becomes its concept. A tool, credential or language keeps its own name."""
    if concept is None:
        return item
    if item["kind"] == "phrase":
        return Item(name=concept["label"], kind="concept", uri=concept["uri"])
    return Item(name=item["name"], kind=item["kind"], uri=concept["uri"])
