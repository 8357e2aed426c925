base: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: b}}
cases:
  a key in both maps: {binaryData.a: YQ==}
  a key that is a dot: {'data["."]': a}
  a key that starts with two dots: {'binaryData["..a"]': YQ==}
  a key with two dots inside: {'data["a..b"]': a}
  a key with a slash: {'data["a/b"]': a}
  an empty key: {data: {"": a}}
  null values: {data: {a: null}, binaryData: {b: null}}
---
operation: update
base: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, immutable: true, data: {a: b}}
cases:
  sealed data changes: {data.a: c}
  sealed binary data is added: {binaryData.b: YQ==}
  sealed binary data is an empty map: {binaryData: {}}
  sealed data is an empty map: {old: {data: null}, data: {}}
  the seal is removed: {immutable: null}
  the seal is false: {immutable: false}
  the seal comes with a change: {old: {immutable: false}, immutable: true, data.a: c}
  a sealed map gains a label: {metadata.labels.a: b}
---
base: {apiVersion: v1, kind: Secret, metadata: {name: a}}
cases:
  a bad key in stringData: {'stringData["a b"]': c}
  null values in a Secret: {data: {a: null}, stringData: {b: null}}
  a token with no account: {type: kubernetes.io/service-account-token}
  a token with an empty account:
    {type: kubernetes.io/service-account-token, 'metadata.annotations["kubernetes.io/service-account.name"]': ""}
  basic auth with no keys: {type: kubernetes.io/basic-auth}
  basic auth with an empty password: {type: kubernetes.io/basic-auth, stringData.password: ""}
  ssh with an empty key: {type: kubernetes.io/ssh-auth, stringData.ssh-privatekey: ""}
  tls with no keys: {type: kubernetes.io/tls}
  a bootstrap token is not checked: {type: bootstrap.kubernetes.io/token}
  dockercfg under the other key: {type: kubernetes.io/dockercfg, 'stringData[".dockerconfigjson"]': "{}"}
---
base: {apiVersion: v1, kind: Secret, metadata: {name: a}, type: kubernetes.io/dockerconfigjson}
cases:
  docker JSON that is empty: {stringData: {.dockerconfigjson: ""}}
  docker JSON that is null: {stringData: {.dockerconfigjson: " null\n"}}
  docker JSON that is a list: {stringData: {.dockerconfigjson: "[]"}}
  docker JSON with more after it: {stringData: {.dockerconfigjson: "{} {}"}}
  docker JSON with NaN: {stringData: {.dockerconfigjson: '{"a": NaN}'}}
  docker JSON with a huge number: {stringData: {.dockerconfigjson: '{"a": 1e999}'}}
  docker JSON with a long integer: {stringData: {.dockerconfigjson: '{"a": 123456789012345678901234567890}'}}
  docker JSON with half a surrogate pair: {stringData: {.dockerconfigjson: '{"a": "\ud800"}'}}
  docker JSON that is not UTF-8: {data: {.dockerconfigjson: eyJhIjoi/yJ9}}
  docker JSON with a byte order mark: {data: {.dockerconfigjson: 77u/e30=}}
---
operation: update
base: {apiVersion: v1, kind: Secret, metadata: {name: a}, immutable: true, data: {a: Yg==}}
cases:
  sealed data is given again as text: {data: null, stringData.a: b}
  sealed data changes by text: {stringData.a: c}
  a sealed Secret's data is an empty map: {old: {data: null}, data: {}}
  a sealed Secret has an empty value: {old: {data.a: ""}}
  the type is left out: {old: {immutable: null, type: example.com/a}, type: null}
---
operation: apply
base: {apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {a: b, c: d}}
cases:
  an applied text key is taken away: {stringData.c: null}
  an applied text key moves to data: {stringData.c: null, data.c: ZQ==}
  a sealed Secret is applied again: {old: {immutable: true}}
  a sealed Secret with an empty map is applied again: {old: {immutable: true, stringData: null, data: {}}}
  an applied type is taken away: {old: {type: example.com/a}, type: null}
---
operation: update
base: {apiVersion: v1, kind: ServiceAccount, metadata: {name: a}}
cases:
  the mountable annotation is added: {'metadata.annotations["kubernetes.io/enforce-mountable-secrets"]': ""}
  the mountable annotation stays: {old: {'metadata.annotations["kubernetes.io/enforce-mountable-secrets"]': "true"}}
---
base: {apiVersion: v1, kind: Namespace, metadata: {name: a}}
cases:
  a new namespace's status: {status.phase: Terminating}
  a generated namespace: {metadata: {generateName: team-}}
  a badly generated namespace: {metadata: {generateName: Team_}}
  a namespace's finalizer with no domain: {spec.finalizers: [keep]}
  a namespace's standard finalizer: {spec.finalizers: [orphan]}
---
operation: update
base: {apiVersion: v1, kind: Namespace, metadata: {name: a}, spec: {finalizers: [example.com/a]}}
cases:
  a namespace's finalizers are not updated: {spec.finalizers: [bad name]}
---
base:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata: {name: a}
  rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
cases:
  a Role with a URL: {"rules[0]": {nonResourceURLs: [/a], verbs: [get]}}
  a URL beside resources: {kind: ClusterRole, "rules[0].nonResourceURLs": [/a]}
  a URL beside names: {kind: ClusterRole, "rules[0]": {nonResourceURLs: [/a], resourceNames: [a], verbs: [get]}}
  an empty rule: {"rules[0]": {}}
  a prefix that is a dot: {metadata: {generateName: .}}
  an empty aggregation: {kind: ClusterRole, aggregationRule: {}}
  an aggregation of everything: {kind: ClusterRole, aggregationRule.clusterRoleSelectors: [{}]}
---
base:
  apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: a}
  roleRef: {kind: ClusterRole, name: a}
cases:
  a cluster binding to a Role: {roleRef.kind: Role}
  a binding with no role: {roleRef: null}
  an account with no namespace: {subjects: [{kind: ServiceAccount, name: a}]}
  an account with a group:
    subjects: [{kind: ServiceAccount, name: a, namespace: Not Checked, apiGroup: rbac.authorization.k8s.io}]
  an account by its user name: {subjects: [{kind: ServiceAccount, name: "system:serviceaccount:a:b", namespace: a}]}
---
base: {apiVersion: v1, kind: ResourceQuota, metadata: {name: a}, spec: {hard: {pods: 1}}}
cases:
  a quota of storage: {spec.hard.storage: 1Gi}
  a quota of huge pages' limits: {'spec.hard["limits.hugepages-2Mi"]': 2Mi}
  half a pod: {spec.hard.pods: 500m}
  half a counted object: {'spec.hard["count/jobs.batch"]': 500m}
  half a requested device: {'spec.hard["requests.example.com/gpu"]': 500m}
  a quota below a thousandth: {spec.hard.cpu: 1n}
  requests above limits: {spec.hard: {requests.memory: 2Gi, limits.memory: 1Gi}}
  cpu above its limits: {spec.hard: {cpu: 2, limits.cpu: 1}}
  cpu beside its requests: {spec.hard: {cpu: 2, requests.cpu: 1, limits.cpu: 1}}
  ephemeral storage above its limits: {spec.hard: {ephemeral-storage: 2, limits.ephemeral-storage: 1}}
  opposite scopes: {spec.scopes: [Terminating, NotTerminating]}
  opposite selected scopes:
    spec.scopeSelector.matchExpressions: [{scopeName: BestEffort, operator: Exists}, {scopeName: NotBestEffort, operator: Exists}]
  opposite scopes in the two fields:
    {spec.scopes: [BestEffort], spec.scopeSelector.matchExpressions: [{scopeName: NotBestEffort, operator: Exists}]}
  best effort with cpu: {spec.scopes: [BestEffort], spec.hard.cpu: 1}
  a scope with huge pages: {spec.scopes: [Terminating], spec.hard.hugepages-2Mi: 2Mi}
  a scope with a counted object: {spec.scopes: [BestEffort], 'spec.hard["count/jobs.batch"]': 1}
  the volume scope with claims:
    spec.hard: {persistentvolumeclaims: 1, requests.storage: 1Gi}
    spec.scopeSelector.matchExpressions: [{scopeName: VolumeAttributesClass, operator: In, values: [a]}]
  the volume scope with pods:
    spec.scopeSelector.matchExpressions: [{scopeName: VolumeAttributesClass, operator: Exists}]
  a scope that takes no values:
    spec.scopeSelector.matchExpressions: [{scopeName: Terminating, operator: In, values: [a]}]
---
operation: update
base: {apiVersion: v1, kind: ResourceQuota, metadata: {name: a}, spec: {scopes: [Terminating, BestEffort]}}
cases:
  scopes in another order: {spec.scopes: [BestEffort, Terminating, BestEffort]}
  a scope is removed: {spec.scopes: [BestEffort]}
  requests rise above limits: {old: {spec.scopes: null}, spec.hard: {cpu: 2, limits.cpu: 1}}
---
base: {apiVersion: v1, kind: LimitRange, metadata: {name: a}, spec: {limits: [{type: Container}]}}
cases:
  a range with no name: {metadata: {}}
  a range with no limits: {spec: null}
  a repeated type: {"spec.limits[1]": {type: Container}}
  min above max: {"spec.limits[0].min.cpu": 2, "spec.limits[0].max.cpu": 1}
  a request above the default: {"spec.limits[0].defaultRequest.cpu": 2, "spec.limits[0].default.cpu": 1}
  a negative min: {"spec.limits[0].min.cpu": -1}
  a pod with defaults: {"spec.limits[0]": {type: Pod, default: {bad: 2}, defaultRequest: {cpu: 2}, max: {cpu: 1}}}
  a claim with no storage: {"spec.limits[0]": {type: PersistentVolumeClaim}}
  an overcommitted device: {"spec.limits[0].max": {example.com/gpu: 2}, "spec.limits[0].defaultRequest": {example.com/gpu: 1}}
  a ratio below 1: {"spec.limits[0].maxLimitRequestRatio.cpu": 999m}
  a ratio at the widest: {"spec.limits[0]": {type: Pod, min: {cpu: 100m}, max: {cpu: 330m}, maxLimitRequestRatio: {cpu: 3300m}}}
  a ratio past the widest: {"spec.limits[0]": {type: Pod, min: {cpu: 100m}, max: {cpu: 330m}, maxLimitRequestRatio: {cpu: 3301m}}}
  a ratio with a min of 0: {"spec.limits[0]": {type: Pod, min: {cpu: 0}, max: {cpu: 1}, maxLimitRequestRatio: {cpu: 9}}}
  a ratio with both at 0: {"spec.limits[0]": {type: Pod, min: {cpu: 0}, max: {cpu: 0}, maxLimitRequestRatio: {cpu: 9}}}
---
operation: apply
base: {apiVersion: v1, kind: LimitRange, metadata: {name: a}, spec: {limits: [{type: Container, max: {cpu: 2}}]}}
cases:
  an applied max falls below the old default: {"spec.limits[0].max.cpu": 1}
---
base: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: a}, value: 1}
cases:
  the highest priority: {value: 1000000000}
  past the highest priority: {value: 1000000001}
  a system name: {metadata.name: system-mine, value: 2000000000}
  a generated system name: {metadata: {generateName: system-}}
  a system class with another value: {metadata.name: system-node-critical}
  a system class as the default: {metadata.name: system-cluster-critical, value: 2000000000, globalDefault: true}
  an empty preemption policy: {preemptionPolicy: ""}
---
operation: update
base: {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: a}, value: 1, preemptionPolicy: Never}
cases:
  the priority changes: {value: 2}
  the preemption policy is left out: {preemptionPolicy: null}
  the class becomes the default: {globalDefault: true, description: a}
