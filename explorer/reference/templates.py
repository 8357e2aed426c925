"""The pages' templates, rendered with no server."""

from collections.abc import Mapping
from functools import cache

from django.conf import settings
from django.template import Context, Engine

from explorer.assets import TEMPLATES_FOLDER


@cache
def _engine() -> Engine:
    # A command that was given only files has no settings, and some of Django's filters read them.
    if not settings.configured:
        settings.configure(USE_I18N=False)
    tags = ["django.contrib.humanize.templatetags.humanize", "explorer.presenting.tags"]
    return Engine(dirs=[str(TEMPLATES_FOLDER)], builtins=tags)


def rendered(name: str, context: Mapping[str, object]) -> str:
    return _engine().get_template(name).render(Context(dict(context), use_l10n=False, use_tz=False))
