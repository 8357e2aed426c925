apiVersion: v1
kind: Pod
metadata: {name: plain}
spec:
  containers:
  - {name: app, image: nginx}
---
apiVersion: v1
kind: Pod
metadata: {name: environment, labels: {app: shop}}
spec:
  serviceAccountName: shop
  automountServiceAccountToken: false
  enableServiceLinks: false
  imagePullSecrets: [{name: registry}, {name: mirror}]
  containers:
  - name: app
    image: registry.example.com:5000/shop/app:1.2
    imagePullPolicy: Never
    command: [/app]
    args: [--listen, ":8080"]
    workingDir: /srv
    stdin: true
    stdinOnce: true
    tty: true
    terminationMessagePath: /tmp/last-words
    terminationMessagePolicy: FallbackToLogsOnError
    env:
    - {name: PATH, value: /bin}
    - {name: PATH, value: "$(PATH):/srv"}
    - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
    - {name: APP, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: "metadata.labels['app']"}}}
    - {name: NOTE, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['Example.com/note']"}}}
    - {name: CPU, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
    - {name: MEMORY, valueFrom: {resourceFieldRef: {containerName: app, resource: requests.memory}}}
    - {name: COLOUR, valueFrom: {configMapKeyRef: {name: theme, key: colour, optional: true}}}
    - {name: TOKEN, valueFrom: {secretKeyRef: {name: login, key: token}}}
    envFrom:
    - {prefix: SHOP_, configMapRef: {name: settings, optional: false}}
    - secretRef: {name: login}
---
apiVersion: v1
kind: Pod
metadata: {name: probes}
spec:
  terminationGracePeriodSeconds: 20
  activeDeadlineSeconds: 600
  initContainers:
  - {name: migrate, image: "migrate:latest"}
  - name: proxy
    image: proxy@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
    restartPolicy: Always
    ports: [{name: admin, containerPort: 9901, hostPort: 9901}]
    startupProbe: {tcpSocket: {port: admin, host: localhost}, failureThreshold: 30}
    lifecycle: {preStop: {exec: {command: [drain]}}}
  containers:
  - name: app
    image: app:1
    ports:
    - {name: http, containerPort: 8080, hostPort: 80, hostIP: 192.0.2.1}
    - {name: dns, containerPort: 53, protocol: UDP, hostPort: 53}
    livenessProbe:
      httpGet: {port: http, path: /live, scheme: HTTPS, httpHeaders: [{name: X-Probe, value: live}]}
      initialDelaySeconds: 5
      terminationGracePeriodSeconds: 10
    readinessProbe: {grpc: {port: 9000, service: shop}, successThreshold: 2, periodSeconds: 3}
    startupProbe: {exec: {command: [test, -f, /ready]}, timeoutSeconds: 2}
    lifecycle:
      postStart: {httpGet: {port: 8080}}
      preStop: {sleep: {seconds: 5}}
---
apiVersion: v1
kind: Pod
metadata: {name: resources}
spec:
  restartPolicy: OnFailure
  initContainers:
  - name: fetch
    image: fetch:1
    resources: {limits: {cpu: 1, memory: 64Mi}}
  containers:
  - name: app
    image: app:1
    resources:
      requests: {cpu: 250m, memory: 128Mi, ephemeral-storage: 1Gi, example.com/gpu: 1}
      limits: {cpu: "0.5", memory: 256Mi, example.com/gpu: 1, hugepages-2Mi: 4Mi}
    resizePolicy:
    - {resourceName: cpu, restartPolicy: NotRequired}
    - {resourceName: memory, restartPolicy: RestartContainer}
---
apiVersion: v1
kind: Pod
metadata: {name: guaranteed}
spec:
  containers:
  - {name: app, image: "app:1", resources: {limits: {cpu: 1, memory: 1Gi}}}
  - {name: logs, image: "logs:1", resources: {limits: {cpu: 100m, memory: 50M}, requests: {cpu: 0.1}}}
---
apiVersion: v1
kind: Pod
metadata: {name: shared-resources}
spec:
  resources: {limits: {cpu: 2, memory: 2Gi}, requests: {cpu: 1500m}}
  resourceClaims:
  - {name: gpu, resourceClaimTemplateName: one-gpu}
  - {name: link, resourceClaimName: fast-link}
  initContainers:
  - {name: proxy, image: "proxy:1", restartPolicy: Always, resources: {requests: {cpu: 100m, memory: 64Mi}}}
  - {name: fetch, image: "fetch:1", resources: {requests: {cpu: 1, memory: 100M}}}
  containers:
  - name: app
    image: app:1
    resources:
      limits: {cpu: 500m, memory: 1Gi, hugepages-2Mi: 8Mi}
      claims: [{name: gpu, request: first}, {name: gpu, request: second}, {name: link}]
---
apiVersion: v1
kind: Pod
metadata: {name: restarts}
spec:
  restartPolicy: Never
  hostnameOverride: worker.example.com
  os: {name: linux}
  volumes: [{name: settings, emptyDir: {}}]
  initContainers:
  - name: prepare
    image: prepare:1
    restartPolicy: OnFailure
    restartPolicyRules: [{action: Restart, exitCodes: {operator: NotIn, values: [0, 1]}}]
  containers:
  - name: work
    image: work:1
    restartPolicy: Never
    restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [42]}}]
    env: [{name: MODE, valueFrom: {fileKeyRef: {volumeName: settings, path: work.env, key: MODE}}}]
    lifecycle: {stopSignal: SIGUSR1}
---
apiVersion: v1
kind: Pod
metadata:
  name: confined
  annotations:
    seccomp.security.alpha.kubernetes.io/pod: runtime/default
    container.seccomp.security.alpha.kubernetes.io/app: localhost/profiles/app.json
    container.apparmor.security.beta.kubernetes.io/logs: localhost/logs
    controller.kubernetes.io/pod-deletion-cost: "-5"
spec:
  os: {name: linux}
  shareProcessNamespace: true
  securityContext:
    runAsUser: 1000
    runAsGroup: 1000
    runAsNonRoot: true
    fsGroup: 2000
    fsGroupChangePolicy: OnRootMismatch
    supplementalGroups: [3000, 3001]
    supplementalGroupsPolicy: Strict
    seLinuxOptions: {level: "s0:c1,c2"}
    seLinuxChangePolicy: Recursive
    seccompProfile: {type: RuntimeDefault}
    appArmorProfile: {type: RuntimeDefault}
    sysctls: [{name: net.core.somaxconn, value: "1024"}, {name: kernel/shmmax, value: "65536"}]
  containers:
  - name: app
    image: app:1
    securityContext:
      runAsUser: 0
      runAsGroup: 0
      privileged: false
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      capabilities: {add: [NET_BIND_SERVICE], drop: [ALL]}
      seccompProfile: {type: Localhost, localhostProfile: profiles/app.json}
      appArmorProfile: {type: Localhost, localhostProfile: app}
  - {name: logs, image: "logs:1"}
---
apiVersion: v1
kind: Pod
metadata: {name: user-namespace}
spec:
  hostUsers: false
  containers:
  - {name: build, image: "build:1", securityContext: {procMount: Unmasked, privileged: true}}
---
apiVersion: v1
kind: Pod
metadata: {name: windows}
spec:
  os: {name: windows}
  hostNetwork: true
  securityContext:
    windowsOptions: {hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM'}
  containers:
  - name: agent
    image: agent:1
    securityContext:
      windowsOptions: {hostProcess: true, gmsaCredentialSpecName: agent, gmsaCredentialSpec: "{}", runAsUserName: agent}
---
apiVersion: v1
kind: Pod
metadata: {name: host}
spec:
  nodeName: node-1
  hostNetwork: true
  hostPID: true
  hostIPC: true
  hostname: agent
  subdomain: agents
  setHostnameAsFQDN: true
  serviceAccount: agent
  dnsPolicy: None
  dnsConfig:
    nameservers: [192.0.2.53, "2001:db8::53"]
    searches: [example.com., svc.cluster.local]
    options: [{name: ndots, value: "2"}, {name: edns0}]
  hostAliases:
  - {ip: 192.0.2.7, hostnames: [db, db.example.com]}
  - {ip: "2001:db8::7", hostnames: [cache]}
  containers:
  - name: agent
    image: agent:1
    ports: [{containerPort: 9100}, {containerPort: 9101, hostPort: 9101}]
---
apiVersion: v1
kind: Pod
metadata: {name: node-affinity}
spec:
  schedulerName: batch
  schedulingGates: [{name: example.com/quota}, {name: approval}]
  readinessGates: [{conditionType: example.com/registered}]
  nodeSelector: {kubernetes.io/os: linux, disk: ssd}
  tolerations:
  - {key: dedicated, operator: Equal, value: batch, effect: NoSchedule}
  - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
  - {operator: Exists}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - {key: topology.kubernetes.io/zone, operator: In, values: [a, b]}
          - {key: cores, operator: Gt, values: ["4"]}
        - matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 10, preference: {matchExpressions: [{key: spot, operator: DoesNotExist}]}}
      - {weight: 5, preference: {matchExpressions: [{key: beta.kubernetes.io/arch, operator: In, values: [arm64]}]}}
  containers:
  - {name: app, image: "app:1"}
---
apiVersion: v1
kind: Pod
metadata: {name: pod-affinity, labels: {app: shop, revision: "7", tenant: blue}}
spec:
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - topologyKey: topology.kubernetes.io/zone
        labelSelector: {matchLabels: {app: cache}}
        namespaces: [cache]
        namespaceSelector: {matchExpressions: [{key: team, operator: Exists}]}
        matchLabelKeys: [revision]
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 100
        podAffinityTerm:
          topologyKey: kubernetes.io/hostname
          labelSelector: {matchExpressions: [{key: app, operator: In, values: [shop]}]}
          mismatchLabelKeys: [tenant]
  topologySpreadConstraints:
  - maxSkew: 1
    minDomains: 2
    topologyKey: topology.kubernetes.io/zone
    whenUnsatisfiable: DoNotSchedule
    labelSelector: {matchLabels: {app: shop}}
    matchLabelKeys: [revision]
    nodeAffinityPolicy: Honor
    nodeTaintsPolicy: Ignore
  - {maxSkew: 2, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway, labelSelector: {}}
  containers:
  - {name: app, image: "app:1"}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: worker}
template:
  metadata:
    labels: {app: worker}
    annotations:
      container.apparmor.security.beta.kubernetes.io/work: runtime/default
      scheduler.alpha.kubernetes.io/tolerations: '[{"key": "dedicated", "operator": "Exists"}]'
  spec:
    priorityClassName: batch
    priority: 10
    preemptionPolicy: Never
    runtimeClassName: sandbox
    overhead: {cpu: 100m, memory: 32Mi}
    hostNetwork: true
    resources: {limits: {cpu: 2}}
    containers:
    - name: work
      image: work:1
      ports: [{containerPort: 8080}]
      resources: {limits: {cpu: 1}}
