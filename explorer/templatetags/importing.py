"""What the Catalog page's import card shows besides its form."""

from typing import Any

from django import template
from django.conf import settings

from explorer.catalog import jobs
from explorer.web.importing import job_context

register = template.Library()


@register.simple_tag
def jobs_to_show(source: object) -> list[dict[str, Any]]:
    return [job_context(job) for job in jobs.jobs_to_show(str(source) if source else None)]


@register.simple_tag
def import_hosts() -> list[str]:
    return list(settings.IMPORT_HOSTS)
