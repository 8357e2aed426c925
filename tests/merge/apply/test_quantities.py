import pytest

from schemas.formats.quantities import canonical_quantity

# tests/conformance confirms each of these with a real server.
CANONICAL = {
    **{"0.5": "500m", "1000m": "1", "1500m": "1500m", "1000": "1k", "0.0": "0", "01": "01"},
    **{"1024Mi": "1Gi", "1.5Gi": "1536Mi", "0.5Ki": "512", "1.5Ki": "1536", "128Mi": "128Mi"},
    **{"1e3": "1e3", "10e2": "1e3", "1e2": "100", "1.5e3": "1500", "1.25": "1250m"},
    **{"+1": "+1", "1.500": "1.500", "2.5M": "2500k", "1.": "1."},
}


@pytest.mark.parametrize("written", CANONICAL)
def test_a_quantity_is_spelt_as_the_server_stores_it(written):
    assert canonical_quantity(written) == CANONICAL[written]


@pytest.mark.parametrize("text", ["lots", "1e999999999", "9" * 5000])
def test_other_text_is_left_alone(text):
    assert canonical_quantity(text) == text
