from typing import Any

from pydantic import BaseModel, Field


class ReleaseSpec(BaseModel):
    chart: str = Field(description="The chart's name.")
    retries: int = Field(3, ge=0)
    values: dict[str, Any] | None = Field(None, description="Passed to the chart as they are.")
