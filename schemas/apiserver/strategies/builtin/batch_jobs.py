"""Job, and what a CronJob's job template shares with it.

Upstream: k8s.io/kubernetes/pkg/{apis/batch,registry/batch/job}
"""

import re
from collections.abc import Iterator

from schemas.apiserver import codes
from schemas.apiserver.strategies.builtin.meta import UID, is_valid_selector, selects
from schemas.apiserver.strategies.builtin.rules import (
    Condition,
    Rule,
    Value,
    at_most,
    check,
    default,
    defaults,
    equals,
    field_rule,
    forbidden,
    gated,
    has,
    immutable,
    immutable_except,
    max_length,
    must,
    non_negative,
    one_of,
    prepare,
    required,
    rules,
    update,
    warning,
)
from schemas.apiserver.strategies.builtin.workload_templates import LABELS_PATH
from schemas.formats import dns_label_problems, dns_subdomain_problems
from schemas.json_types import JsonObject
from schemas.problems import Problem, keyed_path

_PREFIX = "batch.kubernetes.io/"
_UID_LABEL = f"{_PREFIX}controller-uid"
_URL_PATH = re.compile(r"[-A-Za-z0-9/._~%!$&'()*+,;=:]+")
_MANY_INDEXES = 100_000
_MANY_AT_ONCE = 10_000
_SCHEDULING = ("spec.affinity", "spec.nodeSelector", "spec.tolerations", "spec.schedulingGates")

is_indexed = equals("completionMode", "Indexed")
_is_plain = Condition(
    "completionMode is not Indexed",
    lambda spec: spec["completionMode"].json in (None, "NonIndexed"),
)
_retries_many_indexes = Condition(
    f"backoffLimitPerIndex is set and there are over {_MANY_INDEXES:,} indexes",
    lambda spec: (
        is_indexed.holds(spec)
        and spec["backoffLimitPerIndex"].is_set
        and spec["completions"].number > _MANY_INDEXES
    ),
)
_has_failure_policy = has("podFailurePolicy")


def _is_prefixed_path(value: Value) -> bool:
    domain, _, path = value.text.partition("/")
    return not dns_subdomain_problems(domain) and _URL_PATH.fullmatch(path) is not None


def _of_jobs(*listed: Rule) -> tuple[Rule, ...]:
    """A CronJob's template gets no defaults and may change: these wait for the Job."""
    return tuple(each.only_in("Job") for each in listed)


rules(
    "batch.v1.JobSpec",
    {
        "completions": _of_jobs(default(1).when(~has("parallelism")), immutable.when(~is_indexed)),
        "parallelism": _of_jobs(default(1)),
        "completionMode": _of_jobs(default("NonIndexed"), immutable),
        "suspend manualSelector": _of_jobs(default(False)),
        "selector podFailurePolicy backoffLimitPerIndex": _of_jobs(immutable),
        "managedBy": _of_jobs(gated.until(31).on("create"), immutable),
        "successPolicy": _of_jobs(gated.until(30), immutable),
    },
)
rules(
    "batch.v1.JobSpec",
    {
        "parallelism completions activeDeadlineSeconds backoffLimit ttlSecondsAfterFinished "
        "backoffLimitPerIndex maxFailedIndexes": non_negative,
        "completionMode": one_of("NonIndexed", "Indexed"),
        "completions": required.when(is_indexed),
        "parallelism maxFailedIndexes": (
            at_most(_MANY_INDEXES).when(is_indexed),
            at_most(_MANY_AT_ONCE).when(_retries_many_indexes),
        ),
        "maxFailedIndexes": required.when(_retries_many_indexes),
        "backoffLimitPerIndex": required.when(has("maxFailedIndexes")),
        "backoffLimitPerIndex maxFailedIndexes": forbidden.when(_is_plain),
        "managedBy": (
            must("be a domain, '/' and a path, as in example.com/queue", _is_prefixed_path),
            max_length(63),
        ),
        "podReplacementPolicy": (
            one_of("Failed").when(_has_failure_policy),
            one_of("Failed", "TerminatingOrFailed").when(~_has_failure_policy),
        ),
        "scheduling": gated,
    },
)


@defaults("batch.v1.JobSpec", "backoffLimit", only_in=("Job",))
def default_backoff_limit(spec: Value) -> None:
    """Defaults to 6, or to 2147483647 with backoffLimitPerIndex."""
    spec["backoffLimit"].default(2**31 - 1 if spec["backoffLimitPerIndex"].is_set else 6)


@defaults("batch.v1.JobSpec", "podReplacementPolicy", only_in=("Job",))
def default_replacement_policy(spec: Value) -> None:
    """Defaults to TerminatingOrFailed, or to Failed with a podFailurePolicy."""
    policy = "Failed" if spec["podFailurePolicy"].is_set else "TerminatingOrFailed"
    spec["podReplacementPolicy"].default(policy)


@check("batch.v1.JobSpec", "template.spec.restartPolicy")
def pods_can_finish(spec: Value) -> Iterator[Problem]:
    """A Job refuses the default: write Never or OnFailure, and Never with a podFailurePolicy."""
    policy = spec["template.spec.restartPolicy"]
    if policy.text == "Always":
        phrase = "must be Never or OnFailure in a Job, and not Always, which is the default"
        yield policy.refuse(phrase, write="Never", code=codes.NOT_IN_ENUM)
    elif policy.text == "OnFailure" and spec["podFailurePolicy"].is_set:
        yield policy.invalid("must be Never when podFailurePolicy is set", write="Never")
    else:
        yield from one_of("Never", "OnFailure").action(policy) or ()


@check("batch.v1.JobSpec", "maxFailedIndexes", when=is_indexed & has("completions"))
def failed_indexes_exist(spec: Value) -> Iterator[Problem]:
    """Must be at most completions."""
    most, completions = spec["maxFailedIndexes"], spec["completions"].number
    if most.number > completions:
        yield most.invalid(f"must be at most completions, which is {completions}")


@warning("batch.v1.JobSpec", "completions parallelism", when=is_indexed)
def indexes_can_be_tracked(spec: Value) -> Iterator[Problem]:
    """The server warns of over 100,000 completions with a parallelism over 10,000."""
    is_huge = spec["completions"].number > _MANY_INDEXES
    if (
        is_huge
        and spec["parallelism"].number > _MANY_AT_ONCE
        and (spec.changed or not spec.is_update)
    ):
        yield spec.warn("runs so many indexes at once that the completed ones may not be tracked")


@check("batch.v1.Job", "metadata.name")
def hostnames_fit(job: Value) -> Iterator[Problem]:
    """For an Indexed Job, the name with '-' and the last index must be a DNS label."""
    completions = job["spec.completions"].number
    if is_indexed.holds(job["spec"]) and completions > 0:
        hostname = f"{job.object_name}-{completions - 1}"
        for phrase in dns_label_problems(hostname):
            yield job["metadata.name"].refuse(f"gives the hostname {hostname}, which {phrase}")


# The selector


def _generated_labels(job: Value, prefixes: tuple[str, ...] = ("", _PREFIX)) -> JsonObject:
    old = job.old
    # An export may have lost its uid, which its labels still hold.
    uid = old["metadata.uid"].text or old["spec.template.metadata.labels"]["controller-uid"].text
    values = {"job-name": job.object_name, "controller-uid": uid or UID}
    return {prefix + name: value for name, value in values.items() for prefix in prefixes}


_generates_selector = Condition(
    "manualSelector is not true", lambda job: not job["spec.manualSelector"]
)


@prepare(
    "batch.v1.Job",
    "spec.selector spec.template.metadata.labels",
    on="create",
    when=_generates_selector,
)
def generate_selector(job: Value) -> Iterator[Problem]:
    """The template is labelled with the Job's name and uid, and the selector matches the uid."""
    generated = _generated_labels(job)
    places = ["spec.template.metadata.labels"]
    # Defaulted labels are the template's very map, unless the Job was copied to try a name.
    is_copy = job.minor >= 31 and not job["metadata.name"]
    if ("metadata", "labels") in job.write.admission.defaulted and not is_copy:
        places.append("metadata.labels")
    for place in places:
        for name, value in generated.items():
            job[place][name].default(value)
    job["spec.selector.matchLabels"][_UID_LABEL].default(UID)
    yield job["spec.selector"].left_to_cluster(
        f"and the pods' labels get the Job's uid from the cluster, for which {UID} stands here"
    )


@check("batch.v1.Job", "spec.selector", when=_generates_selector)
def selector_is_generated(job: Value) -> Iterator[Problem]:
    """The selector, and the labels job-name and controller-uid, must be the server's own."""
    selector, given = job["spec.selector"], job["spec.template.metadata.labels"]
    if not selector.is_set or (job.is_update and job.minor >= 37):
        return
    # Jobs from before 1.27 lack the labels with a prefix.
    is_prefixed = not job.is_update or {_UID_LABEL, f"{_PREFIX}job-name"} <= {
        each.name for each in given.old
    }
    generated = _generated_labels(job) if is_prefixed else _generated_labels(job, ("",))
    for name, value in generated.items():
        if given[name].json != value:
            fix = "Keep the stored label" if job.is_update else "Remove the label"
            phrase = f"must be the Job's own {name.rpartition('-')[2]}"
            yield given[name].invalid(phrase, at=f"{LABELS_PATH}[{name}]", fix=fix)
    own = Value(generated, given.type, None, "", job.write)
    if is_valid_selector(selector) and not selects(selector, own):
        fix = "Remove the selector, or set manualSelector to true"
        yield selector.refuse("is the server's to write, unless manualSelector is true", fix=fix)


@check("batch.v1.Job", "spec.selector")
def has_selector(job: Value) -> Iterator[Problem]:
    """Required when manualSelector is true, and in an update that replaces the whole Job."""
    selector = job["spec.selector"]
    if selector.is_set:
        return
    if job["spec.manualSelector"]:
        yield selector.missing("when manualSelector is true")
    else:
        yield selector.refuse(
            "is generated only on a create, and an update that replaces the Job must keep it",
            fix="Start from the stored Job, or apply or patch it in place of replacing it",
            code=codes.REQUIRED,
        )


# Updates


@update("batch.v1.JobSpec", "completions", only_in=("Job",), when=is_indexed)
def completions_follow_parallelism(spec: Value) -> Iterator[Problem]:
    """An update may change completions only to the value of parallelism."""
    completions = spec["completions"]
    if completions.is_set and completions.changed and not completions.equals(spec["parallelism"]):
        yield completions.invalid("may be changed only together with parallelism, to its value")


def _is_held(old: Value) -> bool:
    """Whether a stored Job is suspended, with no pod that a changed template would leave behind."""
    has_started = old["status.startTime"].is_set
    if old.minor < 36:
        return bool(old["spec.suspend"]) and not has_started
    has_stopped = any(
        (each["type"].text, each["status"].text) == ("Suspended", "True")
        for each in old["status.conditions"]
    )
    is_idle = (has_stopped or not has_started) and not old["status.active"]
    return bool(old["spec.suspend"]) and is_idle


_FREE_WHEN_HELD = (
    "metadata.labels",
    "metadata.annotations",
    "spec.affinity.nodeAffinity",
    "spec.nodeSelector",
    "spec.tolerations",
    "spec.schedulingGates",
)
_RESOURCES = ("spec.containers[].resources", "spec.initContainers[].resources")
# Only a sentence for these fields: `template_stays` judges them.
_when_held = field_rule(
    "Can be changed only while the Job is suspended and has no pods.", lambda value: None
).on("update")
rules("batch.v1.Job", {f"spec.template.{path}": _when_held for path in _FREE_WHEN_HELD})
rules("batch.v1.Job", {f"spec.template.{path}": _when_held.since(36) for path in _RESOURCES})


@update("batch.v1.Job", "spec.template", freezes=True, but=_FREE_WHEN_HELD, until=35)
@update("batch.v1.Job", "spec.template", freezes=True, but=_FREE_WHEN_HELD + _RESOURCES, since=36)
def template_stays(job: Value) -> Iterator[Problem]:
    """Cannot be changed. A suspended Job with no pods may change labels, annotations, node
    affinity, nodeSelector, tolerations and schedulingGates, and from 1.36 containers' resources.
    """
    template = job["spec.template"]
    if not _is_held(job.old):
        yield from immutable.action(template) or ()
        return
    if job.minor < 36:
        whole, free = template, ["metadata.labels", "metadata.annotations", *_SCHEDULING]
    else:
        whole, free = template["spec"], [each.removeprefix("spec.") for each in _SCHEDULING]
        free += ["containers[].resources", "initContainers[].resources"]
    yield from immutable_except(*free).action(whole) or ()
    for name in ("podAffinity", "podAntiAffinity"):
        if (affinity := template["spec.affinity"][name]).changed:
            yield affinity.frozen("(only nodeAffinity can)", at=f"/{keyed_path(whole.pointer)}")
