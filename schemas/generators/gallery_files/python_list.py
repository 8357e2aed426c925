# +groupName=example.com
from dataclasses import dataclass


@dataclass
class Member:
    name: str
    role: str = "viewer"


@dataclass
class TeamSpec:
    # Several tools each add members of their own.
    # +patchStrategy=merge
    # +patchMergeKey=name
    members: list[Member]


# +kubebuilder:object:root=true
@dataclass
class Team:
    spec: TeamSpec
