import pytest

from schemas.formats.quantities import canonical_quantity, is_quantity


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        ("0e100", "0"),
        ("1e100", "10e99"),
        ("1000E", "1"),
        ("1024Ei", "9223372036854775807"),
        ("+1234567890123456789", "1234567890123456789"),
    ],
)
def test_an_extreme_quantity_is_spelt_as_the_server_stores_it(written, stored):
    assert canonical_quantity(written) == stored


@pytest.mark.parametrize("text", ["", "1K", "1e", "1 Gi", ".E-12"])
def test_what_is_no_quantity(text):
    assert not is_quantity(text)
