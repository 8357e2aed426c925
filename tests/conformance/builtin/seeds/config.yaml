apiVersion: v1
kind: ConfigMap
metadata: {name: settings, labels: {app: shop}}
data: {mode: fast, app.properties: "a=1\nb=2\n", EMPTY_ONE: ""}
binaryData: {logo.png: AAEC/w==}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: sealed}
immutable: true
data: {mode: fast}
binaryData: {blob: AAEC}
---
apiVersion: v1
kind: Secret
metadata: {name: plain}
data: {user: YWRtaW4=, both: b2xk}
stringData: {both: new, note: héllo}
---
apiVersion: v1
kind: Secret
metadata: {name: sealed}
type: kubernetes.io/basic-auth
immutable: true
data: {username: YWRtaW4=}
stringData: {password: example}
---
apiVersion: v1
kind: Secret
metadata: {name: registry}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {}}'}
---
apiVersion: v1
kind: Secret
metadata: {name: old-registry}
type: kubernetes.io/dockercfg
data: {.dockercfg: e30=}
---
apiVersion: v1
kind: Secret
metadata: {name: ssh}
type: kubernetes.io/ssh-auth
data: {ssh-privatekey: ZXhhbXBsZQ==}
---
apiVersion: v1
kind: Secret
metadata: {name: tls}
type: kubernetes.io/tls
data: {tls.crt: "", tls.key: ZXhhbXBsZQ==}
---
apiVersion: v1
kind: Secret
metadata: {name: token, annotations: {kubernetes.io/service-account.name: builder}}
type: kubernetes.io/service-account-token
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: builder, annotations: {kubernetes.io/enforce-mountable-secrets: "true"}}
automountServiceAccountToken: false
imagePullSecrets: [{name: registry}]
secrets:
- {name: token}
- {name: other, namespace: shop, kind: Secret, apiVersion: v1, uid: u, resourceVersion: "1", fieldPath: data}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: runner}
imagePullSecrets: [{name: registry}, {name: mirror}]
---
apiVersion: v1
kind: Namespace
metadata: {name: shop, labels: {team: sales}}
---
apiVersion: v1
kind: Namespace
metadata: {name: kept, labels: {kubernetes.io/metadata.name: other}}
spec: {finalizers: [example.com/keep, kubernetes]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: "shop:reader"}
rules:
- {apiGroups: [""], resources: [pods, pods/log], verbs: [get, list]}
- {apiGroups: [apps], resources: [deployments], resourceNames: [web], verbs: ["*"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "shop:metrics"}
rules:
- {nonResourceURLs: [/metrics, /healthz/*], verbs: [get]}
- {apiGroups: [""], resources: [nodes], resourceNames: [one], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: aggregate}
aggregationRule:
  clusterRoleSelectors:
  - matchLabels: {example.com/aggregate: "true"}
  - matchExpressions: [{key: tier, operator: In, values: [a, b]}, {key: old, operator: DoesNotExist}]
rules: []
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: readers}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "shop:reader"}
subjects:
- {kind: ServiceAccount, name: builder}
- {kind: User, name: "jo@example.com"}
- {kind: Group, name: "system:authenticated", apiGroup: rbac.authorization.k8s.io}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: scrapers}
roleRef: {kind: ClusterRole, name: "shop:metrics"}
subjects:
- {kind: ServiceAccount, name: builder, namespace: shop}
- {kind: User, name: Jo, apiGroup: rbac.authorization.k8s.io}
- {kind: Group, name: staff}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: all}
spec:
  hard:
    requests.cpu: 1500m
    limits.cpu: 4
    memory: 1Gi
    limits.memory: 2Gi
    requests.storage: 1Ti
    requests.hugepages-2Mi: 64Mi
    requests.example.com/gpu: 2
    count/deployments.apps: 10
    services.nodeports: 0
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: scoped}
spec:
  hard: {pods: 10, cpu: 2}
  scopes: [NotTerminating, NotBestEffort]
  scopeSelector:
    matchExpressions:
    - {scopeName: PriorityClass, operator: In, values: [high]}
    - {scopeName: CrossNamespacePodAffinity, operator: Exists}
---
apiVersion: v1
kind: LimitRange
metadata: {name: containers}
spec:
  limits:
  - type: Container
    min: {cpu: 100m, memory: 64Mi, ephemeral-storage: 1Mi}
    max: {cpu: 2, memory: 1Gi, example.com/gpu: 1}
    default: {cpu: 500m, hugepages-2Mi: 4Mi}
    defaultRequest: {cpu: 200m}
    maxLimitRequestRatio: {cpu: 10}
---
apiVersion: v1
kind: LimitRange
metadata: {name: others}
spec:
  limits:
  - {type: Pod, min: {cpu: 200m}, max: {cpu: 4, memory: 4Gi}, maxLimitRequestRatio: {memory: 2}}
  - {type: PersistentVolumeClaim, min: {storage: 1Gi}, max: {storage: 10Gi}}
  - {type: example.com/Image, max: {storage: 1Gi}, default: {pods: 2}, defaultRequest: {pods: 1}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 1000000
description: For the shop's front end.
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: batch}
value: -10
globalDefault: true
preemptionPolicy: Never
