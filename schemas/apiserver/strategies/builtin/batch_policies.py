"""A Job's podFailurePolicy and successPolicy.

Upstream: k8s.io/kubernetes/pkg/apis/batch/validation
"""

from collections.abc import Iterator

from schemas.apiserver.strategies.builtin.batch_jobs import is_indexed
from schemas.apiserver.strategies.builtin.batch_schedules import go_integer
from schemas.apiserver.strategies.builtin.rules import (
    Value,
    at_least_one_of,
    check,
    default,
    equals,
    exactly_one_of,
    forbidden,
    label_key,
    max_items,
    max_length,
    must,
    non_negative,
    one_of,
    required,
    rules,
    unchecked,
    unique,
)
from schemas.problems import Problem

rules("batch.v1.PodFailurePolicy", {"rules": max_items(20)})
rules(
    "batch.v1.PodFailurePolicyRule",
    {
        "": exactly_one_of("onExitCodes", "onPodConditions", extra_at="^"),
        "action": (required, one_of("Count", "FailIndex", "FailJob", "Ignore")),
        "onPodConditions": max_items(20),
    },
)
rules(
    "batch.v1.PodFailurePolicyOnPodConditionsPattern",
    {
        "type": (required, label_key),
        "status": (
            default("True").only_in("Job").until(33),
            default("True").since(34),
            required.only_in("CronJob").until(33),
            one_of("True", "False", "Unknown"),
        ),
    },
)


def _is_sorted(values: Value) -> bool:
    numbers = [each.number for each in values]
    return numbers == sorted(numbers)


def _names_a_container(name: Value) -> bool:
    pod = name.up("JobSpec")["template.spec"]
    containers = pod.each("containers[]", "initContainers[]")
    return any(each["name"].text == name.text for each in containers)


rules(
    "batch.v1.PodFailurePolicyOnExitCodesRequirement",
    {
        "operator": (required, one_of("In", "NotIn")),
        "containerName": must("name a container or an init container", _names_a_container),
        "values": (required, max_items(255), unique(), must("be in rising order", _is_sorted)),
        "values[]": must("not be 0", bool).when(equals("operator", "In")),
    },
)


@check("batch.v1.PodFailurePolicyRule", "action")
def failed_index_has_a_limit(rule: Value) -> Iterator[Problem]:
    """FailIndex needs the Job's backoffLimitPerIndex."""
    if rule["action"].text == "FailIndex" and not rule.up("JobSpec")["backoffLimitPerIndex"].is_set:
        yield rule["action"].refuse("is FailIndex, which needs the Job's backoffLimitPerIndex")


rules(
    "batch.v1.JobSpec",
    {"successPolicy": (forbidden.when(~is_indexed), unchecked.when(~is_indexed))},
)
rules("batch.v1.SuccessPolicy", {"rules": (required, max_items(20))})
rules(
    "batch.v1.SuccessPolicyRule",
    {
        "": at_least_one_of("succeededCount", "succeededIndexes"),
        "succeededIndexes": max_length(65_536),
        "succeededCount": non_negative,
    },
)


def _count_indexes(text: str, completions: int) -> int | None:
    """How many indexes a list such as "0,2-4" has. None unless they rise, and all exist."""
    count, previous = 0, -1
    for part in text.split(",") if text else ():
        start, dash, end = part.partition("-")
        first = go_integer(start)
        last = go_integer(end) if dash else first
        if first is None or last is None or not previous < first <= last - len(dash):
            return None
        count, previous = count + last - first + 1, last
    return count if not text or previous < completions else None


@check("batch.v1.SuccessPolicyRule", "succeededIndexes succeededCount")
def success_is_reachable(rule: Value) -> Iterator[Problem]:
    """Indexes rise, as in "0,2-4", and are below completions. There are succeededCount of them."""
    indexes, wanted = rule["succeededIndexes"], rule["succeededCount"]
    completions = rule.up("JobSpec")["completions"]
    if not completions.is_set:
        return
    count = _count_indexes(indexes.text, completions.number)
    if count is None:
        yield indexes.invalid(
            f'must list rising indexes below {completions.number}, as "0,2-4" does'
        )
    if wanted.is_set and wanted.number > completions.number:
        yield wanted.invalid(f"must be at most completions, which is {completions.number}")
    elif indexes.is_set and wanted.number > (count or 0):
        yield wanted.invalid("must be at most the number of succeededIndexes")
