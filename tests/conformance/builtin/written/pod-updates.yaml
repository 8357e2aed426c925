operation: update
base:
  apiVersion: v1
  kind: Pod
  metadata: {name: a}
  spec:
    activeDeadlineSeconds: 50
    tolerations: [{key: a, operator: Exists, effect: NoExecute, tolerationSeconds: 5}]
    initContainers: [{name: b, image: "b:1"}]
    containers: [{name: a, image: "a:1", resources: {limits: {cpu: 1, memory: 1Gi}}}]
cases:
  other images: {"spec.containers[0].image": "a:2", "spec.initContainers[0].image": "b:2"}
  an image with another default policy: {"spec.containers[0].image": "a:latest"}
  another container: {"spec.containers[1]": {name: c, image: c}, spec.hostname: a}
  no init containers: {spec.initContainers: null}
  an earlier deadline: {spec.activeDeadlineSeconds: 5}
  a later deadline: {spec.activeDeadlineSeconds: 500, spec.hostname: a}
  no deadline: {spec.activeDeadlineSeconds: null, spec.hostname: a}
  a longer toleration: {"spec.tolerations[0].tolerationSeconds": 50, "spec.tolerations[1]": {key: b}}
  another toleration: {"spec.tolerations[0].key": b}
  the same amount spelled otherwise: {"spec.containers[0].resources.limits.memory": "1073741824"}
  no limits: {old: {spec.initContainers: null}, "spec.containers[0].resources": null}
  no resources of the pod: {old: {spec.resources.limits.cpu: 2}, spec.resources: null}
  a new gate: {spec.schedulingGates: [{name: a}]}
  a node selector with no gate: {spec.nodeSelector: {a: b}}
  a new ephemeral container: {spec.ephemeralContainers: [{name: c, image: c}]}
  a new AppArmor annotation: {metadata.annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}}
  no longer a mirror:
    old: {spec.nodeName: node, metadata.annotations: {kubernetes.io/config.mirror: a}}
    metadata.annotations: null
  a warning that only a create gets:
    metadata.annotations: {scheduler.alpha.kubernetes.io/critical-pod: ""}
    old: {"spec.containers[0].env": [{name: A}, {name: A}]}
---
operation: update
base:
  apiVersion: v1
  kind: Pod
  metadata: {name: a}
  spec:
    schedulingGates: [{name: a}, {name: b}]
    nodeSelector: {a: b}
    containers: [{name: a, image: a}]
cases:
  the gates go and the selector grows: {spec.schedulingGates: null, spec.nodeSelector.c: d}
  the selector changes: {spec.nodeSelector.a: c}
  a first node affinity:
    spec.affinity: &affinity
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms: [{matchExpressions: [&exists {key: a, operator: Exists}]}]
  an empty affinity: {spec.affinity: {}}
  an affinity to pods: {spec.affinity: {nodeAffinity: {}, podAffinity: {}}}
  no more node affinity: {old: {spec.affinity: *affinity}, spec.affinity: null}
  no more preference:
    old:
      spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {}}]
    spec.affinity: null
  a narrower term:
    old: {spec.affinity: *affinity}
    spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms:
    - matchExpressions: [*exists, {key: b, operator: Exists}]
  a term narrowed at its start:
    old: {spec.affinity: *affinity}
    spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms:
    - matchExpressions: [{key: b, operator: Exists}, *exists]
  an empty term filled:
    old:
      spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms: [{}]
    spec.affinity: *affinity
---
operation: update
base:
  apiVersion: v1
  kind: PodTemplate
  metadata: {name: a}
  template: {spec: {containers: [{name: a, image: a, env: [{name: A}, {name: A}]}]}}
cases:
  a template left alone gets no warning: {metadata.labels: {a: b}}
  a changed template gets its warnings: {template.spec.hostname: a}
