import hashlib
import json

from explorer.catalog.index.layout import VERSION
from schemas.loaders import default_kinds
from tests.samples import WIDGET, loaded, rows

# Never change an entry: raise VERSION and add one, so that stored catalogs are indexed again.
DIGESTS = {
    1: "b4d67b5f5c87f71d",
    2: "4972b6280147f5b7",
    3: "2ee01a496f6ce209",
    4: "6dcded73576373ef",
}


def test_what_is_said_of_a_field_changes_only_with_the_version():
    names = ("Service", "PodDisruptionBudget", "HorizontalPodAutoscaler")
    kinds = [*loaded(WIDGET).kinds, *(kind for kind in default_kinds() if kind.name in names)]
    said = json.dumps([rows(kind) for kind in kinds]).encode()
    assert hashlib.sha256(said).hexdigest()[:16] == DIGESTS[VERSION]
