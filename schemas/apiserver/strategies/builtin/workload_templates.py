"""What the kinds that run pods ask of their selectors and pod templates.

Upstream: k8s.io/kubernetes/pkg/apis/{apps,batch,core}/validation
"""

from collections.abc import Iterator

from schemas.apiserver.strategies.builtin.meta import is_valid_selector, selects
from schemas.apiserver.strategies.builtin.rules import (
    Condition,
    Value,
    check,
    defaults,
    dns_label,
    forbidden,
    one_of,
    rules,
    unchanged,
    unchecked,
    unwarned,
    warning,
)
from schemas.apiserver.strategies.builtin.rules.rule import Stage
from schemas.apiserver.strategies.builtin.rules.walker import walker_for
from schemas.problems import Problem

_APPS_SPECS = (
    "apps.v1.DeploymentSpec apps.v1.ReplicaSetSpec apps.v1.StatefulSetSpec apps.v1.DaemonSetSpec"
)
_KEPT_RUNNING = ("Deployment", "ReplicaSet", "ReplicationController", "DaemonSet")
# Errors in the labels themselves leave out "metadata". Those that concern the selector do not.
LABELS_PATH = "/spec.template.metadata.labels"

has_invalid_selector = Condition(
    "the selector is not valid", lambda spec: not is_valid_selector(spec["selector"])
)

rules(
    "core.v1.PodSpec",
    {
        "restartPolicy": one_of("Always").only_in(*_KEPT_RUNNING),
        "activeDeadlineSeconds": forbidden.only_in(*_KEPT_RUNNING),
    },
)
rules(
    "apps.v1.DeploymentSpec apps.v1.ReplicaSetSpec apps.v1.StatefulSetSpec",
    {"template": unchecked.when(has_invalid_selector)},
)

# An update is warned of only if it raises the generation, or a DaemonSet's template generation.
rules(
    "apps.v1.Deployment",
    {"spec": unwarned.when(unchanged("spec") & unchanged("metadata.annotations"))},
)
rules(
    "apps.v1.ReplicaSet apps.v1.StatefulSet batch.v1.Job",
    {"spec.template": unwarned.when(unchanged("spec"))},
)
rules("batch.v1.CronJob", {"spec.jobTemplate": unwarned.when(unchanged("spec"))})
rules("apps.v1.DaemonSetSpec", {"template": unwarned.when(unchanged("template"))})


def problems_below(stage: Stage, struct: Value) -> list[Problem]:
    """Runs a stage out of its turn: on the old object, on another version, or on a part."""
    return walker_for(struct.root.type, struct.minor).run(stage, struct)


@check(_APPS_SPECS, "selector", always=True)
def selector_is_usable(spec: Value) -> Iterator[Problem]:
    """Required, with at least one label or expression."""
    selector = spec["selector"]
    # Of a DaemonSet the server says only that the labels do not match.
    if not selector.is_set and spec.kind != "DaemonSet":
        yield selector.missing()
    elif selector.is_set and not (selector["matchLabels"] or selector["matchExpressions"]):
        yield selector.refuse("is empty, but needs matchLabels or matchExpressions")
    elif spec.kind != "DaemonSet" and not is_valid_selector(selector):
        yield selector.refuse("is not a valid selector, so the template is not checked")


@check(_APPS_SPECS, "selector template.metadata.labels", always=True)
@check("batch.v1.JobSpec", "selector template.metadata.labels", always=True, only_in=("Job",))
def selector_matches_template(spec: Value) -> Iterator[Problem]:
    """The selector must match the template's labels."""
    selector, given = spec["selector"], spec["template.metadata.labels"]
    if selects(selector, given) or not is_valid_selector(selector):
        return
    if not selector.is_set:
        yield given.refuse("must be matched by spec.selector, and there is none", at=LABELS_PATH)
        return
    yield from unmatched_label(selector["matchLabels"], given) or [
        given.refuse("must meet each of spec.selector.matchExpressions", at=LABELS_PATH)
    ]


def unmatched_label(wanted: Value, given: Value) -> list[Problem]:
    """The error for the first label that a selector asks for and a template lacks."""
    for each in wanted:
        label = given[each.name]
        if label.json is None:
            wish = f"{each.name}: {each.text}"
            fix = f"Add the label {wish}"
            return [
                given.refuse(f"lacks {wish}, which spec.selector asks for", at=LABELS_PATH, fix=fix)
            ]
        if label.json != each.json:
            return [label.invalid("must match spec.selector", at=LABELS_PATH, write=each.text)]
    return []


@defaults("core.v1.ReplicationController batch.v1.Job", "metadata.labels")
def labels_from_template(workload: Value) -> None:
    """An object with no labels gets those of its pod template."""
    if given := workload["spec.template.metadata.labels"]:
        workload["metadata.labels"].default(given.json)


@warning(
    "apps.v1.Deployment apps.v1.ReplicaSet core.v1.ReplicationController "
    "batch.v1.Job batch.v1.CronJob",
    "metadata.name",
    on="create",
)
def name_suits_hostnames(workload: Value) -> Iterator[Problem]:
    """The server warns of a name that is not a DNS label, as its pods' hostnames start with it."""
    name = workload["metadata.name"]
    if dns_label.action(name):
        yield name.warn(
            "goes into the names and hostnames of pods, so it is best a DNS label: "
            "up to 63 characters, with no '.'"
        )
