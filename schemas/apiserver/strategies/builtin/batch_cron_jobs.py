"""CronJob.

Upstream: k8s.io/kubernetes/pkg/{apis/batch,registry/batch/cronjob}
"""

from collections.abc import Iterator

from schemas.apiserver import codes
from schemas.apiserver.strategies.builtin.batch_schedules import (
    is_zone_of_some_hosts,
    meant_zone,
    schedule_problem,
    time_zones,
)
from schemas.apiserver.strategies.builtin.rules import (
    Value,
    check,
    default,
    forbidden,
    max_length,
    non_negative,
    one_of,
    required,
    rules,
    unchecked,
    warning,
)
from schemas.problems import Problem

# Each Job's name is 11 characters longer, and must fit a label.
rules("batch.v1.CronJob", {"metadata.name": max_length(52).on("create")})
rules(
    "batch.v1.CronJobSpec",
    {
        "schedule": required,
        "concurrencyPolicy": (default("Allow"), one_of("Allow", "Forbid", "Replace")),
        "suspend": default(False),
        "successfulJobsHistoryLimit": (default(3), non_negative),
        "failedJobsHistoryLimit": (default(1), non_negative),
        "startingDeadlineSeconds": non_negative,
        "jobTemplate.spec.selector": (forbidden, unchecked),
        "jobTemplate.spec.manualSelector": one_of(False),
    },
)


@check("batch.v1.CronJobSpec", "schedule")
def schedule_is_readable(spec: Value) -> Iterator[Problem]:
    """Five cron fields, a shorthand such as @daily, or @every and a duration. Has no TZ=."""
    schedule = spec["schedule"]
    if phrase := schedule_problem(schedule.text):
        yield schedule.invalid(phrase, code=codes.WRONG_FORMAT)
    may_keep_zone = "TZ" in schedule.old.text and not spec["timeZone"].is_set
    if "TZ" in schedule.text and not may_keep_zone:
        yield schedule.invalid("must not have TZ or CRON_TZ", fix="Give the zone in spec.timeZone")


@warning("batch.v1.CronJobSpec", "schedule", on="update")
def schedule_has_no_zone(spec: Value) -> Iterator[Problem]:
    """A stored schedule may keep its TZ=, with a warning."""
    if "TZ" in spec["schedule"].text:
        yield spec["schedule"].warn("has TZ or CRON_TZ", fix="Give the zone in spec.timeZone")


@check("batch.v1.CronJobSpec", "timeZone")
def time_zone_is_known(spec: Value) -> Iterator[Problem]:
    """Must be a name from the IANA database, such as Europe/Berlin or Etc/UTC."""
    zone = spec["timeZone"]
    if zone.json == zone.old.json or zone.text in time_zones():
        return
    if is_zone_of_some_hosts(zone.text):
        yield zone.invalid(
            "only some API servers' hosts have that zone",
            fix="Name a zone of the IANA database",
            write=zone.text.partition("/")[2] or None,
            code=codes.CLUSTER_MAY_REFUSE,
        )
    else:
        yield zone.invalid(
            "must name a time zone of the IANA database, such as Europe/Berlin",
            write=meant_zone(zone.text),
        )
