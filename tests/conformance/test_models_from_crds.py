"""A few exports under the real tools. `python -m tests.conformance.models_from_crds` runs more."""

import pytest

from tests.conformance.models_from_crds import go_faults, python_faults
from tests.environment import shared
from tests.models_from_crds import odd_crds
from tests.models_from_crds.round_trip import crds_at, valid_objects


@pytest.mark.parametrize("faults", [go_faults, python_faults])
def test_the_real_tools_agree(faults, tmp_path):
    crds = crds_at(shared("corpus/crds/flux-helm-controller"))
    objects = valid_objects(crds, shared("corpus/manifests/flux-helm-controller"))
    assert faults(tmp_path, crds + odd_crds.CRDS, objects + odd_crds.OBJECTS) == []
