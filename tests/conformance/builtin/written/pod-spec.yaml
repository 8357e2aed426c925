base:
  {apiVersion: v1, kind: Pod, metadata: {name: a, labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}
cases:
  a name with a dot: {metadata.name: a.b}
  a negative grace period: {spec.terminationGracePeriodSeconds: -4}
  two service accounts: {spec.serviceAccount: old, spec.serviceAccountName: new}
  a pull secret twice: {spec.imagePullSecrets: [{name: a}, {name: a}]}
  a pull secret with no name: {spec.imagePullSecrets: [{}]}
  a node while gated: {spec.nodeName: node, spec.schedulingGates: [{name: a}]}
  own DNS with no servers: {spec.dnsPolicy: None, spec.dnsConfig.searches: ["?"]}
  loose search domains: {spec.dnsConfig.searches: [., _a.b_c.d.]}
  bad search domains: {spec.dnsConfig.searches: [.., a_, __a]}
  four name servers: {spec.dnsConfig.nameservers: [192.0.2.1, 192.0.2.2, 192.0.2.3, 192.0.2.4]}
  a padded address: {spec.dnsConfig.nameservers: [192.0.02.1]}
  a mapped address: {spec.hostAliases: [{ip: "::ffff:192.0.2.1"}]}
  an address in capitals: {spec.hostAliases: [{ip: "2001:DB8::1"}]}
  an alias twice: {spec.hostAliases: [{ip: 192.0.2.1}, {ip: 192.0.2.1}]}
  a bad alias: {spec.hostAliases: [{ip: a, hostnames: [a, B]}]}
  a host name on the host's network: {spec.hostnameOverride: a, spec.hostNetwork: true}
  own users in the host's namespaces: {spec.hostUsers: false, spec.hostNetwork: true, spec.hostPID: true, spec.hostIPC: true}
  own users with a device:
    spec.hostUsers: false
    spec.volumes: [{name: v, persistentVolumeClaim: {claimName: v}}]
    "spec.containers[0].volumeDevices": [{name: v, devicePath: /dev/v}]
  the host's processes shared: {spec.hostPID: true, spec.shareProcessNamespace: true}
  the host's sysctls:
    spec.hostNetwork: true
    spec.hostIPC: true
    spec.securityContext.sysctls:
    - {name: net/ipv4/ip_forward, value: "1"}
    - {name: fs.mqueue.msg_max, value: "1"}
    - {name: kernel.sem, value: "1"}
    - {name: kernel.shm_other, value: "1"}
    - {name: fs.mqueue/a, value: "1"}
  an SELinux mount option: {spec.securityContext.seLinuxChangePolicy: MountOption}
  an unmasked proc: {"spec.containers[0].securityContext.procMount": Unmasked}
  privileged without escalation: {"spec.containers[0].securityContext": {privileged: true, allowPrivilegeEscalation: false}}
  an administrator without escalation:
    "spec.containers[0].securityContext": {allowPrivilegeEscalation: false, capabilities: {add: [CAP_SYS_ADMIN]}}
  Linux settings on Windows:
    spec.os.name: windows
    spec.hostUsers: true
    spec.shareProcessNamespace: false
    spec.resources: {limits: {gpu: -1}}
    spec.securityContext: {supplementalGroups: [], sysctls: [], runAsUser: 0, seLinuxOptions: {}}
    "spec.containers[0].securityContext": {privileged: false, capabilities: {}, procMount: Default}
  Windows options on Linux: {spec.os.name: linux, spec.securityContext.windowsOptions: {}}
  Windows users:
    spec.containers:
    - {name: a, image: a, securityContext: {windowsOptions: {runAsUserName: 'a\b\c'}}}
    - {name: b, image: a, securityContext: {windowsOptions: {runAsUserName: '.a\b'}}}
    - {name: c, image: a, securityContext: {windowsOptions: {runAsUserName: '. .'}}}
    - {name: d, image: a, securityContext: {windowsOptions: {runAsUserName: 'a@b'}}}
    - {name: e, image: a, securityContext: {windowsOptions: {runAsUserName: 'a.very.long.domain.example\b c'}}}
    - {name: f, image: a, securityContext: {windowsOptions: {runAsUserName: '\b'}}}
  one host process of two:
    spec.containers:
    - {name: a, image: a, securityContext: {windowsOptions: {hostProcess: true}}}
    - {name: b, image: a}
  a deprecated node label: {spec.nodeSelector: {beta.kubernetes.io/os: linux}}
  the master's label: {spec.nodeSelector: {node-role.kubernetes.io/master: ""}}
  a required value that no label has:
    spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms:
    - matchExpressions: [{key: a, operator: In, values: [a b]}]
  a preferred value that no label has:
    spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution:
    - {weight: 1, preference: {matchExpressions: [{key: a, operator: In, values: [a b]}]}}
  a toleration that compares: {spec.tolerations: [{key: a, operator: Gt, value: "1"}]}
  an affinity key that is selected too:
    spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution:
    - {topologyKey: a, labelSelector: {matchLabels: {app: a}}, matchLabelKeys: [b, app], mismatchLabelKeys: [b]}
  a spread key that is selected too:
    spec.topologySpreadConstraints:
    - {maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {b: a}}, matchLabelKeys: [b]}
  a spread with no selector: {spec.topologySpreadConstraints: [&spread {maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule}]}
  a spread three times: {spec.topologySpreadConstraints: [*spread, *spread, *spread]}
  a mirror with no node: {metadata.annotations: {kubernetes.io/config.mirror: ""}}
  a mirror with claims:
    metadata.annotations: {kubernetes.io/config.mirror: a}
    spec.nodeName: node
    spec.resourceClaims: [{name: c, resourceClaimName: c}]
  a critical pod: {metadata.annotations: {scheduler.alpha.kubernetes.io/critical-pod: ""}}
  init containers in an annotation: {metadata.annotations: {pod.beta.kubernetes.io/init-containers: "[]"}}
  the lowest deletion cost: {metadata.annotations: {controller.kubernetes.io/pod-deletion-cost: "-02147483648"}}
  too high a deletion cost: {metadata.annotations: {controller.kubernetes.io/pod-deletion-cost: "2147483648"}}
  a padded deletion cost: {metadata.annotations: {controller.kubernetes.io/pod-deletion-cost: "01"}}
  bad tolerations in an annotation:
    metadata.annotations: {scheduler.alpha.kubernetes.io/tolerations: '[{"Key": "a", "effect": "Soon"}, null]'}
  no JSON for tolerations: {metadata.annotations: {scheduler.alpha.kubernetes.io/tolerations: '[{"key": 1}]'}}
  a seccomp annotation alone: {metadata.annotations: {seccomp.security.alpha.kubernetes.io/pod: docker/default}}
  bad seccomp annotations:
    metadata.annotations:
      seccomp.security.alpha.kubernetes.io/pod: localhost/../a
      container.seccomp.security.alpha.kubernetes.io/z: other
  a seccomp annotation for another profile:
    metadata.annotations: {container.seccomp.security.alpha.kubernetes.io/a: localhost/a}
    "spec.containers[0].securityContext.seccompProfile": {type: Localhost, localhostProfile: b}
  an AppArmor annotation: {metadata.annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}}
  an empty AppArmor annotation: {metadata.annotations: {container.apparmor.security.beta.kubernetes.io/a: ""}}
  an AppArmor annotation with no profile's name:
    metadata.annotations: {container.apparmor.security.beta.kubernetes.io/a: localhost/}
  an AppArmor annotation for no container:
    metadata.annotations: {container.apparmor.security.beta.kubernetes.io/z: unconfined}
  an AppArmor annotation that agrees with the pod:
    metadata.annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}
    spec.securityContext.appArmorProfile.type: Unconfined
  an AppArmor annotation against the container:
    metadata.annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}
    "spec.containers[0].securityContext.appArmorProfile.type": RuntimeDefault
---
base:
  apiVersion: v1
  kind: PodTemplate
  metadata: {name: a}
  template: {spec: {containers: [{name: a, image: a}]}}
cases:
  a padded image in a template: {"template.spec.containers[0].image": " a"}
  a negative grace period in a template: {template.spec.terminationGracePeriodSeconds: -4}
  a template's metadata: {template.metadata: {name: "?", labels: {a: "?"}, annotations: {"?": a}}}
  an ephemeral container in a template: {template.spec.ephemeralContainers: [{name: b, image: a}]}
  another host port in a template:
    template.spec.hostNetwork: true
    "template.spec.containers[0].ports": [{containerPort: 1}, {containerPort: 2, hostPort: 3}]
  a template's AppArmor annotation against the pod:
    template.metadata.annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}
    template.spec.securityContext.appArmorProfile.type: RuntimeDefault
  a template's bad annotations:
    template.metadata.annotations:
      seccomp.security.alpha.kubernetes.io/pod: other
      scheduler.alpha.kubernetes.io/tolerations: '[{"operator": "Near"}]'
      controller.kubernetes.io/pod-deletion-cost: "+1"
