import datetime
import decimal
import enum
import ipaddress
import re
from dataclasses import dataclass, field
from typing import Any, Literal

import kubecrd
from apischema import alias, schema


class Colour(enum.Enum):
    RED = "red"
    BLUE = "blue"


@dataclass
class Line(kubecrd.KubeResourceBase):
    metres: int = 30
    waxed: bool = False


@dataclass
class Kite(kubecrd.KubeResourceBase):
    """No description comes of this."""

    __group__ = "toys.example.org"
    __version__ = "v1alpha1"

    name: str
    colour: Colour
    built: datetime.datetime
    tail_length: float = 1.5
    weight: float = 0
    shape: Literal["box", "delta"] = "box"
    line: Line = field(default_factory=Line)
    labels: dict[str, str] = field(default_factory=dict)
    extras: dict[str, Any] = field(default_factory=dict)
    tags: list[str] = field(
        default_factory=list, metadata=schema(description="To sort by.", unique=False)
    )
    sails: int = field(default=1, metadata=alias("sailCount") | schema(min=1, max=4))
    note: str = field(default="", metadata={"description": "Nor of this."})


@dataclass
class Fly(kubecrd.KubeResourceBase):
    __group__ = "toys.example.org"
    __version__ = "v1"

    height: int

    @classmethod
    def plural(cls):
        return "flies"


@dataclass
class Box(kubecrd.KubeResourceBase):
    __group__ = "toys.example.org"
    __version__ = "v1"

    size: int
    price: decimal.Decimal
    opens: datetime.time
    network: ipaddress.IPv4Network
    label: re.Pattern
    volume: int = field(default=0, init=False)


def crds():
    return [each.crd_schema_dict() for each in (Kite, Fly, Box)]
