# Metadata, and what Go's types do to any kind.
base:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: meta}
  spec:
    selector: {matchLabels: {app: a}}
    template:
      metadata: {labels: {app: a}}
      spec: {containers: [{name: a, image: "a:1"}]}
cases:
  a generated name: {metadata.name: null, metadata.generateName: meta-}
  an empty name: {metadata.name: ""}
  a name in the template: {spec.template.metadata.name: Any Name}
  a time in a template: {spec.template.metadata.creationTimestamp: "2024-01-02T03:04:05.6+01:00"}
  a zero time in a template: {spec.template.metadata.creationTimestamp: "0001-01-01T00:00:00Z"}
  a status: {status: {replicas: -1, conditions: [{type: A}]}}
  a negative generation: {metadata.generation: -1}
  a finalizer of Kubernetes' own: {metadata.finalizers: [kubernetes]}
  a finalizer with no domain: {metadata.finalizers: [mine]}
  one owner twice:
    metadata.ownerReferences: [&owner {apiVersion: v1, kind: Pod, name: a, uid: "1"}, *owner]
  an Event as an owner:
    metadata.ownerReferences: [{apiVersion: v1, kind: Event, name: a, uid: "1"}]
  nulls in lists and maps:
    spec.template.spec.containers[0].args: [a, null]
    spec.template.spec.nodeSelector: {a: null}
    spec.template.spec.containers[0].resources: {limits: {cpu: null}, requests: null}
  empty lists and maps:
    spec.template.spec.containers[0].ports: []
    spec.template.spec.nodeSelector: {}
    spec.template.spec.affinity: {nodeAffinity: {}}
    spec.selector.matchExpressions: []
  a null container: {spec.template.spec.containers: [null]}
  zeros that give way to defaults:
    spec.template.spec.dnsPolicy: ""
    spec.strategy: {type: "", rollingUpdate: {}}
    spec.template.spec.containers[0].readinessProbe: {httpGet: {port: 80}, periodSeconds: 0}
  spellings of quantities:
    spec.template.spec.containers[0].resources.limits:
      {cpu: 1.0001, memory: 1.5Gi, ephemeral-storage: "1e9", example.com/a: " 2 "}
  quantities below a thousandth:
    spec.template.spec.containers[0].resources.requests:
      {cpu: "1e-5", memory: 0.0001Ki, ephemeral-storage: 1n}
  a large number as a quantity:
    spec.template.spec.containers[0].resources.requests: {memory: 12000000000, cpu: 1.0e-2}
  a negative zero:
    spec.template.spec.containers[0].resources.requests: {cpu: "-0", memory: "-0.0"}
  a fraction for an integer: {spec.replicas: 1.5}
  a flag for a quantity: {"spec.template.spec.containers[0].resources.limits": {cpu: true}}
  a name in another case: {spec.Replicas: 2}
---
operation: apply
base:
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: meta}
  spec:
    selector: {matchLabels: {app: a}}
    template:
      metadata: {labels: {app: a}}
      spec: {containers: [{name: a, image: "a:1"}]}
cases:
  an apply that meets a default: {spec.strategy.type: Recreate}
  an apply that clears a default: {spec.strategy: {type: Recreate, rollingUpdate: null}}
  an apply that leaves out its own field: {old: {spec.replicas: 3}, spec.replicas: null}
  an apply with a number that wraps: {spec.replicas: 4294967298}
  an apply that keeps the old pull policy: {"spec.template.spec.containers[0].image": a}
  an apply that leaves the account's alias:
    old: {spec.template.spec.serviceAccountName: a}
    spec.template.spec.serviceAccountName: null
  an apply with a status: {status: {replicas: 1}}
  an apply with one name twice: {"spec.template.spec.containers[0].env": [{name: A}, {name: A}]}
---
base: {apiVersion: v1, kind: Secret, metadata: {name: meta}}
cases:
  bytes with a line break and spare bits: {data: {a: "YW\nJj", b: YR==, c: ""}}
  bytes with no padding: {data: {a: YQ}}
  bytes as a list of numbers: {data: {a: [97, 98]}}
  a negative generation that is judged: {metadata.generation: -1}
