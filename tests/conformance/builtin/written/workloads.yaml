base:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: a}
  spec:
    selector: {matchLabels: {app: a}}
    template:
      metadata: {labels: {app: a}}
      spec: {containers: [{name: a, image: "a:1"}]}
cases:
  no selector: {spec.selector: null}
  empty selector: {spec.selector: {}}
  unreadable selector: {spec.selector.matchLabels.app: "a b", spec.template.spec.restartPolicy: Never}
  other label: {spec.template.metadata.labels.app: b}
  unmet expression: {spec.selector.matchExpressions: [{key: b, operator: Exists}]}
  never restarts: {spec.template.spec.restartPolicy: Never}
  deadline: {spec.template.spec.activeDeadlineSeconds: 5}
  dotted name: {metadata.name: a.b}
  both zero: {spec.strategy.rollingUpdate: {maxSurge: 0%, maxUnavailable: 0}}
  number as text: {spec.strategy.rollingUpdate: {maxSurge: "1", maxUnavailable: 0}}
  word for surge: {spec.strategy.rollingUpdate: {maxSurge: x, maxUnavailable: 0}}
  over all: {spec.strategy.rollingUpdate: {maxSurge: 200%, maxUnavailable: 101%}}
  recreate that rolls: {spec.strategy: {type: Recreate, rollingUpdate: {}}}
  slow to be ready: {spec.minReadySeconds: 600}
  padded rollback: {'metadata.annotations["deprecated.deployment.rollback.to"]': "+02"}
  empty rollback: {'metadata.annotations["deprecated.deployment.rollback.to"]': ""}
  negative rollback: {'metadata.annotations["deprecated.deployment.rollback.to"]': "-1"}
  unreadable rollback: {'metadata.annotations["deprecated.deployment.rollback.to"]': x}
---
operation: update
base:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: a}
  spec:
    selector: {matchLabels: {app: a}}
    template:
      metadata: {labels: {app: a}}
      spec: {containers: [{name: a, image: "a:1"}]}
cases:
  selector: {spec.selector.matchLabels.b: c, spec.template.metadata.labels.b: c}
  warned before, unchanged: {old: {spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}}}
  warned before, annotated: {old: {spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}}, metadata.annotations.a: b}
  warned before, slower: {old: {spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}}, spec.minReadySeconds: 5}
---
operation: apply
base:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: a}
  spec:
    selector: {matchLabels: {app: a}}
    template:
      metadata: {labels: {app: a}}
      spec: {containers: [{name: a, image: "a:1"}]}
cases:
  to recreate: {spec.strategy.type: Recreate}
  from recreate: {old: {spec.strategy.type: Recreate}, spec.strategy: null}
---
operation: update
base:
  apiVersion: apps/v1
  kind: ReplicaSet
  metadata: {name: a}
  spec:
    selector: {matchLabels: {app: a}}
    template:
      metadata: {labels: {app: a}}
      spec: {containers: [{name: a, image: "a:1"}]}
cases:
  selector: {spec.selector.matchLabels.b: c, spec.template.metadata.labels.b: c}
  warned before, unchanged: {old: {spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}}}
  warned before, annotated: {old: {spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}}, metadata.annotations.a: b}
  warned before, slower: {old: {spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}}, spec.minReadySeconds: 5}
---
base:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: a}
  spec:
    selector: {matchLabels: {app: a}}
    template:
      metadata: {labels: {app: a}}
      spec: {containers: [{name: a, image: "a:1"}]}
cases:
  no selector: {spec.selector: null}
  empty selector: {spec.selector: {}}
  unreadable selector: {spec.selector.matchLabels.app: "a b", spec.template.spec.restartPolicy: Never}
  other label: {spec.template.metadata.labels.app: b}
  unmet expression: {spec.selector.matchExpressions: [{key: b, operator: Exists}]}
  never restarts: {spec.template.spec.restartPolicy: Never}
  deadline: {spec.template.spec.activeDeadlineSeconds: 5}
  dotted name: {metadata.name: a.b}
  surge alone: {spec.updateStrategy.rollingUpdate.maxSurge: 1}
  both zero: {spec.updateStrategy.rollingUpdate.maxUnavailable: 0}
  unused limits: {spec.updateStrategy: {type: OnDelete, rollingUpdate: {maxSurge: -1}}}
  negative generation: {'metadata.annotations["deprecated.daemonset.template.generation"]': "-3"}
  empty generation: {'metadata.annotations["deprecated.daemonset.template.generation"]': ""}
---
operation: update
base:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: a}
  spec:
    selector: {matchLabels: {app: a}}
    template:
      metadata: {labels: {app: a}}
      spec: {containers: [{name: a, image: "a:1"}]}
cases:
  selector: {spec.selector.matchLabels.b: c, spec.template.metadata.labels.b: c}
  warned before, unchanged: {old: {spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}}}
  warned before, annotated: {old: {spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}}, metadata.annotations.a: b}
  warned before, slower: {old: {spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}}, spec.minReadySeconds: 5}
  new image: {"spec.template.spec.containers[0].image": "a:2"}
  own generation: {'metadata.annotations["deprecated.daemonset.template.generation"]': "9"}
---
operation: apply
base:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: a}
  spec:
    selector: {matchLabels: {app: a}}
    template:
      metadata: {labels: {app: a}}
      spec: {containers: [{name: a, image: "a:1"}]}
cases:
  new image: {"spec.template.spec.containers[0].image": "a:2"}
  own generation: {'metadata.annotations["deprecated.daemonset.template.generation"]': "9"}
---
operation: update
base:
  apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: a}
  spec:
    selector: {matchLabels: {app: a}}
    template:
      metadata: {labels: {app: a}}
      spec: {containers: [{name: a, image: "a:1"}]}
cases:
  gated field: {"spec.template.spec.containers[0].lifecycle.stopSignal": SIGINT}
---
base:
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: a}
  spec:
    selector: {matchLabels: {app: a}}
    template:
      metadata: {labels: {app: a}}
      spec: {containers: [{name: a, image: "a:1"}]}
    volumeClaimTemplates:
      - metadata: {name: data}
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
cases:
  no selector: {spec.selector: null}
  empty selector: {spec.selector: {}}
  unreadable selector: {spec.selector.matchLabels.app: "a b", spec.template.spec.restartPolicy: Never}
  other label: {spec.template.metadata.labels.app: b}
  unmet expression: {spec.selector.matchExpressions: [{key: b, operator: Exists}]}
  never restarts: {spec.template.spec.restartPolicy: Never}
  deadline: {spec.template.spec.activeDeadlineSeconds: 5}
  dotted name: {metadata.name: a.b}
  type without limits: {spec.updateStrategy.type: RollingUpdate}
  limits on delete: {spec.updateStrategy: {type: OnDelete, rollingUpdate: {}}}
  recreate: {spec.updateStrategy.type: Recreate}
  none unavailable: {spec.updateStrategy.rollingUpdate.maxUnavailable: 0}
  endless history: {spec.revisionHistoryLimit: -1}
  dotted service: {spec.serviceName: a.b}
  unused hostname: {spec.template.spec.hostname: A_, spec.template.spec.subdomain: A_}
  no image: {"spec.template.spec.containers[0].image": null}
  no containers: {spec.template.spec.containers: null}
  ephemeral container: {spec.template.spec.ephemeralContainers: [{name: b, image: b}]}
  bad template label: {spec.template.metadata.labels.b: "c d"}
  mount of a claim: {"spec.template.spec.containers[0].volumeMounts": [{name: data, mountPath: /a}]}
  mount of nothing: {"spec.template.spec.containers[0].volumeMounts": [{name: b, mountPath: /a}]}
  claim hides a volume: {spec.template.spec.volumes: [{name: data, hostPath: {}}]}
  volume after a claim: {spec.template.spec.volumes: [{name: b, hostPath: {}}]}
  claim with no name: {"spec.volumeClaimTemplates[0].metadata": null}
  claim with a bad name: {"spec.volumeClaimTemplates[0].metadata.name": A_}
  claim with no size: {"spec.volumeClaimTemplates[0].spec.resources": null}
  claim of a fraction: {"spec.volumeClaimTemplates[0].spec.resources.requests.storage": 100m}
  claim of another kind: {"spec.volumeClaimTemplates[0].kind": Other, "spec.volumeClaimTemplates[0].status.phase": Bound}
---
operation: update
base:
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: a}
  spec:
    selector: {matchLabels: {app: a}}
    template:
      metadata: {labels: {app: a}}
      spec: {containers: [{name: a, image: "a:1"}]}
    volumeClaimTemplates:
      - metadata: {name: data}
        spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
cases:
  selector: {spec.selector.matchLabels.b: c, spec.template.metadata.labels.b: c}
  warned before, unchanged: {old: {spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}}}
  warned before, annotated: {old: {spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}}, metadata.annotations.a: b}
  warned before, slower: {old: {spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}}, spec.minReadySeconds: 5}
  larger claim: {"spec.volumeClaimTemplates[0].spec.resources.requests.storage": 2Gi}
  same size: {"spec.volumeClaimTemplates[0].spec.resources.requests.storage": 1024Mi}
  service: {spec.serviceName: b}
  parallel: {spec.podManagementPolicy: Parallel}
  history: {spec.revisionHistoryLimit: 3}
  no image: {"spec.template.spec.containers[0].image": null}
  fraction kept: {old: {"spec.volumeClaimTemplates[0].spec.resources.requests.storage": 100m}}
---
base:
  apiVersion: v1
  kind: ReplicationController
  metadata: {name: a}
  spec:
    template:
      metadata: {labels: {app: a}}
      spec: {containers: [{name: a, image: "a:1"}]}
cases:
  no template: {spec.template: null}
  no labels: {spec.template.metadata: null}
  other selector: {spec.selector: {app: b}}
  dotted name: {metadata.name: a.b}
---
operation: update
base:
  apiVersion: v1
  kind: ReplicationController
  metadata: {name: a}
  spec:
    template:
      metadata: {labels: {app: a}}
      spec: {containers: [{name: a, image: "a:1"}]}
cases:
  new labels: {spec.template.metadata.labels.app: b}
  newly deprecated: {spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}}
  no longer deprecated: {old: {spec.template.spec.nodeSelector: {beta.kubernetes.io/os: linux}}, spec.template.spec.nodeSelector: null}
  non-convertible selector:
    old: {metadata.annotations: {non-convertible.kubernetes.io/spec.selector: a}}
    spec.template.metadata.labels.app: b
  non-convertible field: {old: {metadata.annotations: {non-convertible.kubernetes.io/b: a}}}
---
base:
  apiVersion: batch/v1
  kind: Job
  metadata: {name: a}
  spec:
    template:
      metadata: {labels: {app: a}}
      spec: {restartPolicy: Never, containers: [{name: a, image: "a:1"}]}
cases:
  default restart: {spec.template.spec.restartPolicy: null}
  own labels: {metadata.labels.b: c}
  generated name: {metadata: {generateName: a-}}
  no labels: {spec.template.metadata: null}
  empty labels: {spec.template.metadata.labels: {}}
  scheduling: {spec.scheduling.schedulingPolicy.gang.minCount: 5}
  long name: {metadata.name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
  dotted name: {metadata.name: a.b}
  parallel only: {spec.parallelism: 2}
  own selector: {spec.selector.matchLabels.app: a}
  selector by name: {spec.selector.matchLabels.job-name: a}
  exported uid: {spec.template.metadata.labels.controller-uid: b}
  other job name: {spec.template.metadata.labels.job-name: b}
  manual with none: {spec.manualSelector: true}
  manual and empty: {spec.manualSelector: true, spec.selector: {}}
  manager with no domain: {spec.managedBy: queue}
  empty manager: {spec.managedBy: ""}
  limit without indexes: {spec.backoffLimitPerIndex: 1, spec.maxFailedIndexes: 1}
  success without indexes: {spec.successPolicy.rules: [{}]}
  policy that restarts: {spec.podFailurePolicy: {}, spec.template.spec.restartPolicy: OnFailure}
  early replacement: {spec.podFailurePolicy: {}, spec.podReplacementPolicy: TerminatingOrFailed}
  empty rule: {spec.podFailurePolicy.rules: [{}]}
  condition with no status: {spec.podFailurePolicy.rules: [{action: Ignore, onPodConditions: [{type: A}]}]}
  exit codes:
    spec.podFailurePolicy.rules:
      - {action: FailIndex, onExitCodes: {operator: In, containerName: b, values: [2, 0, 2]}}
      - {action: Count, onExitCodes: {operator: NotIn}, onPodConditions: [{status: Maybe}]}
---
base:
  apiVersion: batch/v1
  kind: Job
  metadata: {name: a}
  spec:
    template:
      metadata: {labels: {app: a}}
      spec: {restartPolicy: Never, containers: [{name: a, image: "a:1"}]}
    completionMode: Indexed
    completions: 5
cases:
  dotted name: {metadata.name: a.b}
  long hostname: {metadata.name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
  no completions: {spec.completions: null, spec.parallelism: 1}
  too parallel: {spec.parallelism: 100001}
  huge: {spec.completions: 100001, spec.parallelism: 10001}
  huge with retries: {spec.completions: 100001, spec.parallelism: 10001, spec.backoffLimitPerIndex: 0}
  too many failures: {spec.maxFailedIndexes: 6}
  no success rules: {spec.successPolicy: {}}
  empty success rule: {spec.successPolicy.rules: [{}]}
  too many successes: {spec.successPolicy.rules: [{succeededCount: 6}, {succeededCount: 2, succeededIndexes: "1"}]}
  indexes none: {spec.successPolicy.rules: [{succeededIndexes: ""}]}
  indexes +1,02-4: {spec.successPolicy.rules: [{succeededIndexes: "+1,02-4"}]}
  indexes 5: {spec.successPolicy.rules: [{succeededIndexes: "5"}]}
  indexes 1-1: {spec.successPolicy.rules: [{succeededIndexes: "1-1"}]}
  indexes 2,1: {spec.successPolicy.rules: [{succeededIndexes: "2,1"}]}
  indexes 1-2,2: {spec.successPolicy.rules: [{succeededIndexes: "1-2,2"}]}
  indexes 1-2-3: {spec.successPolicy.rules: [{succeededIndexes: "1-2-3"}]}
  indexes -1: {spec.successPolicy.rules: [{succeededIndexes: "-1"}]}
  indexes 1,: {spec.successPolicy.rules: [{succeededIndexes: "1,"}]}
---
operation: update
base:
  apiVersion: batch/v1
  kind: Job
  metadata: {name: a}
  spec:
    template:
      metadata: {labels: {app: a}}
      spec: {restartPolicy: Never, containers: [{name: a, image: "a:1"}]}
    manualSelector: true
    selector: {matchLabels: {app: a}}
    suspend: true
cases:
  image: {"spec.template.spec.containers[0].image": "a:2"}
  label: {spec.template.metadata.labels.b: c}
  template name: {spec.template.metadata.name: b}
  node selector: {spec.template.spec.nodeSelector.b: c}
  node affinity: {spec.template.spec.affinity.nodeAffinity: {}}
  pod affinity: {spec.template.spec.affinity.podAffinity: {}}
  resources: {"spec.template.spec.containers[0].resources.limits.cpu": 1}
  completions: {spec.completions: 2, spec.parallelism: 2}
  manager: {spec.managedBy: example.com/queue}
---
operation: apply
base:
  apiVersion: batch/v1
  kind: Job
  metadata: {name: a}
  spec:
    template:
      metadata: {labels: {app: a}}
      spec: {restartPolicy: Never, containers: [{name: a, image: "a:1"}]}
cases:
  image: {"spec.template.spec.containers[0].image": "a:2"}
  label: {spec.template.metadata.labels.b: c}
  template name: {spec.template.metadata.name: b}
  node selector: {spec.template.spec.nodeSelector.b: c}
  node affinity: {spec.template.spec.affinity.nodeAffinity: {}}
  pod affinity: {spec.template.spec.affinity.podAffinity: {}}
  resources: {"spec.template.spec.containers[0].resources.limits.cpu": 1}
  completions: {spec.completions: 2, spec.parallelism: 2}
  manager: {spec.managedBy: example.com/queue}
  unchanged: {}
  parallelism: {spec.parallelism: 3}
---
operation: apply
base:
  apiVersion: batch/v1
  kind: Job
  metadata: {name: a}
  spec:
    template:
      metadata: {labels: {app: a}}
      spec: {restartPolicy: Never, containers: [{name: a, image: "a:1"}]}
    suspend: true
cases:
  resumed elsewhere: {spec.suspend: false, spec.template.spec.nodeSelector.b: c}
---
operation: update
base:
  apiVersion: batch/v1
  kind: Job
  metadata: {name: a}
  spec:
    template:
      metadata: {labels: {app: a}}
      spec: {restartPolicy: Never, containers: [{name: a, image: "a:1"}]}
    manualSelector: true
    selector: {matchLabels: {app: a}}
    suspend: true
cases:
  started:
    old status: {startTime: "2026-01-01T00:00:00Z"}
    spec.template.spec.nodeSelector.b: c
  started and stopped:
    old status: {startTime: "2026-01-01T00:00:00Z", conditions: [{type: Suspended, status: "True"}]}
    spec.template.spec.nodeSelector.b: c
  still stopping:
    old status: {startTime: "2026-01-01T00:00:00Z", active: 1, conditions: [{type: Suspended, status: "True"}]}
    spec.template.spec.nodeSelector.b: c
---
operation: update
base:
  apiVersion: batch/v1
  kind: Job
  metadata: {name: a}
  spec:
    template:
      metadata: {labels: {app: a}}
      spec: {restartPolicy: Never, containers: [{name: a, image: "a:1"}]}
cases:
  the same manifest: {}
---
operation: update
base:
  apiVersion: batch/v1
  kind: Job
  metadata: {name: a}
  spec:
    template:
      metadata: {labels: {app: a}}
      spec: {restartPolicy: Never, containers: [{name: a, image: "a:1"}]}
    manualSelector: true
    selector: {matchLabels: {app: a}}
    completionMode: Indexed
    completions: 2
    parallelism: 2
cases:
  in step: {spec.completions: 3, spec.parallelism: 3}
  out of step: {spec.completions: 3}
  plain: {spec.completionMode: NonIndexed}
---
base:
  apiVersion: batch/v1
  kind: CronJob
  metadata: {name: a}
  spec:
    schedule: "@daily"
    jobTemplate:
      spec:
        template:
          spec: {restartPolicy: Never, containers: [{name: a, image: "a:1"}]}
cases:
  "at * * * *": {spec.schedule: "* * * *"}
  "at * * * * * *": {spec.schedule: "* * * * * *"}
  "at  0\t0  1 1 0 ": {spec.schedule: " 0\t0  1 1 0 "}
  "at 60 * * * *": {spec.schedule: "60 * * * *"}
  "at * 24 * * *": {spec.schedule: "* 24 * * *"}
  "at * * 0 * *": {spec.schedule: "* * 0 * *"}
  "at * * 31 2 *": {spec.schedule: "* * 31 2 *"}
  "at * * * 13 *": {spec.schedule: "* * * 13 *"}
  "at * * * * 7": {spec.schedule: "* * * * 7"}
  "at ? ? ? ? ?": {spec.schedule: "? ? ? ? ?"}
  "at , 1,,2 * * *": {spec.schedule: ", 1,,2 * * *"}
  "at *-x-y/2 * * * *": {spec.schedule: "*-x-y/2 * * * *"}
  "at +5 007 * * *": {spec.schedule: "+5 007 * * *"}
  "at */0 * * * *": {spec.schedule: "*/0 * * * *"}
  "at */99 * * * *": {spec.schedule: "*/99 * * * *"}
  "at */+2 * * * *": {spec.schedule: "*/+2 * * * *"}
  "at */ * * * *": {spec.schedule: "*/ * * * *"}
  "at */2/2 * * * *": {spec.schedule: "*/2/2 * * * *"}
  "at */9223372036854775808 * * * *": {spec.schedule: "*/9223372036854775808 * * * *"}
  "at 59/5 * * * *": {spec.schedule: "59/5 * * * *"}
  "at 60/5 * * * *": {spec.schedule: "60/5 * * * *"}
  "at 5-1 * * * *": {spec.schedule: "5-1 * * * *"}
  "at 1-2-3 * * * *": {spec.schedule: "1-2-3 * * * *"}
  "at 0--0 * * * *": {spec.schedule: "0--0 * * * *"}
  "at 1-* * * * *": {spec.schedule: "1-* * * * *"}
  "at -1 * * * *": {spec.schedule: "-1 * * * *"}
  "at * * * Jan-DEC sun-Sat": {spec.schedule: "* * * Jan-DEC sun-Sat"}
  "at * * * * sat-sun": {spec.schedule: "* * * * sat-sun"}
  "at * * * * monday": {spec.schedule: "* * * * monday"}
  "at mon * * * *": {spec.schedule: "mon * * * *"}
  "at * * L * *": {spec.schedule: "* * L * *"}
  "at * * * * 1#2": {spec.schedule: "* * * * 1#2"}
  "at H * * * *": {spec.schedule: "H * * * *"}
  "at \uff11 * * * *": {spec.schedule: "\uff11 * * * *"}
  "at 0\u00a00 * * *": {spec.schedule: "0\u00a00 * * *"}
  "at @reboot": {spec.schedule: "@reboot"}
  "at @Daily": {spec.schedule: "@Daily"}
  "at @daily ": {spec.schedule: "@daily "}
  "at  @daily": {spec.schedule: " @daily"}
  "at @midnight": {spec.schedule: "@midnight"}
  "at @every 0": {spec.schedule: "@every 0"}
  "at @every -1.5h": {spec.schedule: "@every -1.5h"}
  "at @every 1d": {spec.schedule: "@every 1d"}
  "at @every  1h": {spec.schedule: "@every  1h"}
  "at @every 9999999h": {spec.schedule: "@every 9999999h"}
  "at TZ=UTC * * * * *": {spec.schedule: "TZ=UTC * * * * *"}
  "at CRON_TZ=Asia/Tokyo @daily": {spec.schedule: "CRON_TZ=Asia/Tokyo @daily"}
  "at *-TZ * * * *": {spec.schedule: "*-TZ * * * *"}
  "in UTC": {spec.timeZone: "UTC"}
  "in utc": {spec.timeZone: "utc"}
  "in Etc/GMT+5": {spec.timeZone: "Etc/GMT+5"}
  "in America/Argentina/ComodRivadavia": {spec.timeZone: "America/Argentina/ComodRivadavia"}
  "in US/Pacific": {spec.timeZone: "US/Pacific"}
  "in EST": {spec.timeZone: "EST"}
  "in PST": {spec.timeZone: "PST"}
  "in Local": {spec.timeZone: "Local"}
  "in ": {spec.timeZone: ""}
  "in Europe": {spec.timeZone: "Europe"}
  "in Europe/berlin": {spec.timeZone: "Europe/berlin"}
  "in Europe//Berlin": {spec.timeZone: "Europe//Berlin"}
  "in ../UTC": {spec.timeZone: "../UTC"}
  "in +02:00": {spec.timeZone: "+02:00"}
  longest name: {metadata.name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
  long name: {metadata.name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
  selector: {spec.jobTemplate.spec.selector.matchLabels.a: "b c", spec.jobTemplate.spec.manualSelector: true}
  manager: {spec.jobTemplate.spec.managedBy: example.com/queue}
  condition with no status:
    spec.jobTemplate.spec.podFailurePolicy.rules: [{action: Ignore, onPodConditions: [{type: A}]}]
---
operation: update
base:
  apiVersion: batch/v1
  kind: CronJob
  metadata: {name: a}
  spec:
    schedule: "@daily"
    jobTemplate:
      spec:
        template:
          spec: {restartPolicy: Never, containers: [{name: a, image: "a:1"}]}
cases:
  zone in schedule: {spec.schedule: "TZ=UTC @daily"}
  unknown zone: {spec.timeZone: Mars/Olympus}
---
base:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: a}
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 3}
cases:
  to zero: {spec.minReplicas: 0}
  to zero by a queue:
    spec.minReplicas: 0
    spec.metrics: [{type: External, external: {metric: {name: a}, target: {type: Value, value: 1}}}]
  upside down: {spec.minReplicas: 4}
  no group: {spec.scaleTargetRef.apiVersion: v1}
  no version: {spec.scaleTargetRef.apiVersion: null}
  only a group: {spec.scaleTargetRef.apiVersion: apps/}
  empty behavior: {spec.behavior: {}}
  no policies: {spec.behavior.scaleDown.policies: []}
  negative tolerance: {spec.behavior.scaleDown.tolerance: -1}
  two sources: {spec.metrics: [{type: Resource, resource: {}, pods: {}}]}
  another source: {spec.metrics: [{type: Object, external: {}}]}
  empty sources: {spec.metrics: [{object: {}}, {resource: {}}, {containerResource: {name: gpu}}]}
  annotation of v1:
    metadata.annotations:
      autoscaling.alpha.kubernetes.io/metrics: >-
        []
---
operation: update
base:
  apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata: {name: a}
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 3}
cases:
  loses its group: {spec.scaleTargetRef.apiVersion: v1}
  more: {spec.maxReplicas: 5}
---
base:
  apiVersion: autoscaling/v1
  kind: HorizontalPodAutoscaler
  metadata: {name: a}
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 3}
cases:
  plain: {}
  idle: {spec.targetCPUUtilizationPercentage: 0}
  to zero: {spec.minReplicas: 0}
  memory:
    metadata.annotations:
      autoscaling.alpha.kubernetes.io/metrics: >-
        [{"type": "Resource", "resource": {"name": "memory", "targetAverageValue": "1024Mi"}}]
  memory and idle:
    metadata.annotations:
      autoscaling.alpha.kubernetes.io/metrics: >-
        [{"type": "Resource", "resource": {"name": "memory", "targetAverageValue": "1024Mi"}}]
    spec.targetCPUUtilizationPercentage: 0
  cpu twice:
    metadata.annotations:
      autoscaling.alpha.kubernetes.io/metrics: >-
        [{"type": "Resource", "resource": {"name": "cpu", "targetAverageUtilization": 5}}]
    spec.targetCPUUtilizationPercentage: 50
  every source:
    metadata.annotations:
      autoscaling.alpha.kubernetes.io/metrics: >-
        [{"Type": "Pods", "pods": {"metricName": "a<b", "targetAverageValue": 0.5,
        "selector": {"matchLabels": {"b": "c", "a": "d"}}}},
        {"type": "Object", "object": {"metricName": "a", "targetValue": "1",
        "target": {"apiVersion": "v1", "name": "a", "kind": "Service"}}},
        {"type": "External", "external": {"metricName": "a", "targetAverageValue": "2",
        "metricSelector": {"matchExpressions": [{"operator": "Exists", "key": "a"}]}}},
        {"type": "ContainerResource",
        "containerResource": {"name": "cpu", "container": "a", "targetAverageUtilization": 5}}]
  average of an object:
    metadata.annotations:
      autoscaling.alpha.kubernetes.io/metrics: >-
        [{"type": "Object", "object": {"metricName": "a", "averageValue": "1",
        "target": {"name": "a", "kind": "Service"}}}]
  metric in the form of v2:
    metadata.annotations:
      autoscaling.alpha.kubernetes.io/metrics: >-
        [{"type": "Pods", "pods": {"metric": {"name": "a"}}}]
  unreadable metrics:
    metadata.annotations:
      autoscaling.alpha.kubernetes.io/metrics: >-
        [{"type": 1}]
  behavior:
    metadata.annotations:
      autoscaling.alpha.kubernetes.io/behavior: >-
        {"scaleUp": {"tolerance": "0.1", "policies": [{"type": "Pods", "value": 1, "periodSeconds": 9}]}}
  behavior with no policies:
    metadata.annotations:
      autoscaling.alpha.kubernetes.io/behavior: >-
        {"ScaleDown": {"StabilizationWindowSeconds": 60}}
  empty behavior:
    metadata.annotations:
      autoscaling.alpha.kubernetes.io/behavior: >-
        {}
  conditions:
    metadata.annotations:
      autoscaling.alpha.kubernetes.io/conditions: >-
        [{"type": "AbleToScale", "status": "True"}]
---
operation: update
base:
  apiVersion: autoscaling/v1
  kind: HorizontalPodAutoscaler
  metadata: {name: a}
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 3}
cases:
  target: {spec.targetCPUUtilizationPercentage: 50}
  no target: {old: {spec.targetCPUUtilizationPercentage: 50}, spec.targetCPUUtilizationPercentage: null}
  memory:
    metadata.annotations:
      autoscaling.alpha.kubernetes.io/metrics: >-
        [{"type": "Resource", "resource": {"name": "memory", "targetAverageValue": "1024Mi"}}]
---
operation: apply
base:
  apiVersion: autoscaling/v1
  kind: HorizontalPodAutoscaler
  metadata: {name: a}
  spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 3}
cases:
  target: {spec.targetCPUUtilizationPercentage: 50}
  no target: {old: {spec.targetCPUUtilizationPercentage: 50}, spec.targetCPUUtilizationPercentage: null}
  memory:
    metadata.annotations:
      autoscaling.alpha.kubernetes.io/metrics: >-
        [{"type": "Resource", "resource": {"name": "memory", "targetAverageValue": "1024Mi"}}]
---
base:
  apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: a}
  spec: {}
cases:
  both: {spec.minAvailable: 0, spec.maxUnavailable: 0}
  over all: {spec.minAvailable: 101%}
  any name: {metadata.name: "A_:b"}
  marker of none:
    spec.selector.matchExpressions:
      - {key: pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match, operator: Exists}
  marker of all:
    spec.selector.matchExpressions:
      - {key: pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match, operator: DoesNotExist}
