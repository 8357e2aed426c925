import models
from kube_custom_resource import CustomResourceRegistry
from pydantic import BaseModel, Field


class Settings(BaseModel):
    group: str = "garden.example.org"
    categories: list[str] = Field(default_factory=lambda: ["garden"])


settings = Settings()


def crds():
    registry = CustomResourceRegistry(settings.group, settings.categories)
    registry.discover_models(models)
    return [each.kubernetes_resource() for each in registry]
