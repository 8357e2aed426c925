base: {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, image: a}]}}
cases:
  images that are latest or not:
    spec.containers:
    - {name: a, image: "localhost:5000/a"}
    - {name: b, image: "a:5000"}
    - {name: c, image: "Registry/a:latest"}
    - {name: d, image: "registry.io/A"}
    - {name: e, image: "a:latest@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}
    - {name: f, image: "a:latest@sha256:0123456789abcdef0123456789abcdef"}
    - {name: g, image: 0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef}
    - {name: h, image: "[fd00::1]:443/a__b/c--d"}
    - {name: i, image: a___b}
    - {name: j, image: a_b.io/c}
    - {name: k, image: "${IMAGE}"}
    - {name: l, image: "a:LATEST"}
    - {name: m, image: Upper}
  a padded image: {"spec.containers[0].image": "a "}
  an init container with a container's name: {spec.initContainers: [{name: a, image: a}]}
  probes on an init container:
    spec.initContainers: [{name: b, image: a, livenessProbe: {}, lifecycle: {}, startupProbe: {exec: {}}}]
  an init container that never restarts: {spec.initContainers: [{name: b, image: a, restartPolicy: Never}]}
  a container that always restarts: {"spec.containers[0].restartPolicy": Always}
  rules without a policy:
    "spec.containers[0].restartPolicyRules": [{action: Stop}]
    spec.initContainers: [{name: b, image: a, restartPolicyRules: [{action: Stop}]}]
  rules on a sidecar:
    spec.initContainers:
    - name: b
      image: a
      restartPolicy: Always
      restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [1]}}]
  restarting all containers:
    "spec.containers[0].restartPolicy": Never
    "spec.containers[0].restartPolicyRules": [{action: RestartAllContainers, exitCodes: {operator: In}}]
  a resize that restarts an init container:
    spec.initContainers: [{name: b, image: a, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]
  a resize that restarts a pod that never does:
    spec.restartPolicy: Never
    "spec.containers[0].resizePolicy": [{resourceName: cpu, restartPolicy: RestartContainer}]
  a resize policy twice:
    "spec.containers[0].resizePolicy": [&cpu {resourceName: cpu, restartPolicy: NotRequired}, *cpu]
  an ephemeral container:
    spec.ephemeralContainers:
    - {name: a, image: a, targetContainerName: z, ports: [{containerPort: 1}], resources: {limits: {cpu: 1}}}
  two actions: {"spec.containers[0].readinessProbe": {exec: {command: [a]}, httpGet: {}, grpc: {port: 0}}}
  a long sleep: {"spec.containers[0].lifecycle.preStop.sleep.seconds": 31}
  no sleep: {"spec.containers[0].lifecycle.preStop.sleep.seconds": 0}
  a stop signal beside a hook:
    "spec.containers[0].lifecycle": {stopSignal: SIGNONE, preStop: {exec: {command: [a]}}}
  a header with a space: {"spec.containers[0].livenessProbe.httpGet": {port: 1, httpHeaders: [{name: a b, value: c}]}}
  a port's number as text: {"spec.containers[0].livenessProbe.tcpSocket.port": "80"}
  variables with loose names: {"spec.containers[0].env": [{name: 1a}, {name: a b}, {name: ..a}]}
  a variable's name with an equals sign: {"spec.containers[0].env": [{name: a=b}]}
  a variable twice: {"spec.containers[0].env": [{name: A, value: a}, {name: A, value: b}]}
  a variable that only repeats itself: {"spec.containers[0].env": [{name: A}, {name: A, value: $(A)}]}
  the old name of the node's field: {"spec.containers[0].env": [{name: A, valueFrom: {fieldRef: {fieldPath: spec.host}}}]}
  fields that variables cannot have:
    "spec.containers[0].env":
    - {name: A, valueFrom: {fieldRef: {fieldPath: metadata.labels}}}
    - {name: B, valueFrom: {fieldRef: {fieldPath: "metadata.labels['A.io/b']"}}}
    - {name: C, valueFrom: {fieldRef: {fieldPath: "metadata.name['a']"}}}
    - {name: D, valueFrom: {fieldRef: {fieldPath: "metadata.labels['']"}}}
    - {name: E, valueFrom: {fieldRef: {fieldPath: "metadata.labels['?']", apiVersion: v2}}}
  divisors:
    "spec.containers[0].env":
    - {name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1000m}}}
    - {name: B, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1k}}}
    - {name: C, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1024Ki}}}
    - {name: D, valueFrom: {resourceFieldRef: {resource: limits.hugepages-2Mi, divisor: 2Mi}}}
    - {name: E, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: "1e3"}}}
  a source whose name ends in a dash: {"spec.containers[0].envFrom": [{configMapRef: {name: settings-}}]}
  a file in no volume:
    "spec.containers[0].env": [{name: A, valueFrom: {fileKeyRef: {volumeName: v, path: a, key: A}}}]
  a host port in two containers:
    spec.containers:
    - {name: a, image: a, ports: [{containerPort: 1, hostPort: 9}]}
    - {name: b, image: a, ports: [{containerPort: 2, hostPort: 9}]}
  a host port twice in the second init container:
    spec.initContainers:
    - {name: b, image: a, ports: [{containerPort: 1, hostPort: 9}]}
    - {name: c, image: a, ports: [{containerPort: 2, hostPort: 9}, {containerPort: 3, hostPort: 9}]}
  a port twice: {"spec.containers[0].ports": [{containerPort: 1}, {containerPort: 1}]}
  a port published and not: {"spec.containers[0].ports": [{containerPort: 1}, {containerPort: 1, hostPort: 2}]}
  a port published apart:
    "spec.containers[0].ports":
    - {containerPort: 1, hostPort: 2, hostIP: 192.0.2.1}
    - {containerPort: 1, hostPort: 2, hostIP: 192.0.2.2}
    - {containerPort: 1, hostPort: 3}
  a port on one address and on all:
    "spec.containers[0].ports": [{containerPort: 1, hostPort: 2, hostIP: 192.0.2.1}, {containerPort: 1, hostPort: 2}]
  a host IP alone: {"spec.containers[0].ports": [{containerPort: 1, hostIP: 192.0.2.1}]}
  a port's name in two containers:
    spec.containers:
    - {name: a, image: a, ports: [{containerPort: 1, name: web}]}
    - {name: b, image: a, ports: [{containerPort: 2, name: web}]}
  thousandths of a byte: {"spec.containers[0].resources.requests.memory": 100m}
  half a device: {"spec.containers[0].resources.limits": {example.com/gpu: 500m}}
  a device without a limit: {"spec.containers[0].resources.requests": {example.com/gpu: 1}}
  a native resource with a domain: {"spec.containers[0].resources.requests": {kubernetes.io/batteries: 500m}}
  resources of quotas: {"spec.containers[0].resources.limits": {requests.example.com/a: 1, pods: 1, storage: 1}}
  huge pages alone: {"spec.containers[0].resources.limits": {hugepages-2Mi: 2Mi}}
  broken huge pages: {"spec.containers[0].resources.limits": {cpu: 1, hugepages-2Mi: 3Mi, hugepages-big: 1}}
  huge pages as overhead: {spec.overhead: {hugepages-2Mi: 2Mi, gpu: -1}}
  a claim whole and in part:
    spec.resourceClaims: [{name: c, resourceClaimName: c}]
    "spec.containers[0].resources.claims": [{name: c, request: a}, {name: c}, {name: d}]
  empty resources of the pod: {spec.resources: {}, "spec.containers[0].resources.limits": {cpu: 1, memory: 1Gi}}
  the pod's requests alone:
    spec.resources.requests: {cpu: 2, memory: 1Gi}
    "spec.containers[0].resources.limits": {cpu: 1, memory: 1Gi, hugepages-2Mi: 2Mi}
  the pod's requests from a sum:
    spec.resources.limits: {cpu: 4, memory: 4Gi}
    spec.containers:
    - {name: a, image: a, resources: {requests: {cpu: "1e0", memory: 1Gi}}}
    - {name: b, image: a, resources: {requests: {cpu: 250m, memory: 1M}}}
    spec.initContainers:
    - {name: c, image: a, restartPolicy: Always, resources: {limits: {memory: 512Mi}}}
    - {name: d, image: a, resources: {requests: {cpu: 1500m}}}
  the pod's limit below a container's:
    spec.resources.limits: {cpu: 1}
    "spec.containers[0].resources": {limits: {cpu: 2}, requests: {cpu: 1}}
  the pod's claims and storage: {spec.resources: {claims: [], limits: {ephemeral-storage: 1Gi}}}
