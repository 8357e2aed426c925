"""Decides what kustomize and helm must build, and traces what they give back to its source."""

from schemas.rendering.rendered import Build, Rendered, Renderer

__all__ = ["Build", "Rendered", "Renderer"]
