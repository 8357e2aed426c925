# +groupName=storage.example.com
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel


class Model(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, populate_by_name=True)


class Volume(Model):
    name: str = Field(max_length=253, description="The name of a PersistentVolumeClaim.")
    compression: Literal["None", "Gzip", "Zstd"] = "Zstd"


class BackupSpec(Model):
    schedule: str = Field(min_length=1, description="When to run, in cron syntax.")
    keep_last: int = Field(default=7, ge=1, description="How many copies to keep.")
    # +listType=map
    # +listMapKey=name
    volumes: list[Volume] = Field(max_length=32, description="The volumes to copy.")


class BackupStatus(Model):
    last_run: datetime | None = None


# +kubebuilder:object:root=true
# +kubebuilder:subresource:status
# +kubebuilder:printcolumn:name="Schedule",type=string,JSONPath=`.spec.schedule`
class Backup(Model):
    """Copies volumes to object storage on a schedule."""

    spec: BackupSpec
    status: BackupStatus | None = None
