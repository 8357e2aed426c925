base:
  apiVersion: v1
  kind: Service
  metadata: {name: a}
  spec: {selector: {app: a}, ports: [{name: a, port: 80}]}
cases:
  a name that starts with a digit: {metadata.name: 1a}
  a prefix that starts with a digit: {metadata.name: null, metadata.generateName: 1a-}
  topology annotations that differ: {'metadata.annotations["service.kubernetes.io/topology-mode"]': Auto, 'metadata.annotations["service.kubernetes.io/topology-aware-hints"]': auto}
  the old topology annotation: {'metadata.annotations["service.kubernetes.io/topology-aware-hints"]': auto}
  the kubelet's port on a balancer: {spec.type: LoadBalancer, "spec.ports[0].port": 10250}
  source ranges in an annotation, with no balancer: {'metadata.annotations["service.beta.kubernetes.io/load-balancer-source-ranges"]': ""}
  an annotation that the field overrides: {spec.type: LoadBalancer, 'metadata.annotations["service.beta.kubernetes.io/load-balancer-source-ranges"]': x, spec.loadBalancerSourceRanges: [10.0.0.0/8]}
  a headless node port: {spec.type: NodePort, spec.clusterIP: None}
  a headless Service with affinity: {spec.clusterIP: None, spec.sessionAffinity: ClientIP}
  a headless Service with external IPs: {spec.clusterIP: None, spec.externalIPs: [192.0.2.1]}
  None and an address: {spec.clusterIP: None, spec.clusterIPs: [None, 10.0.0.9]}
  two addresses of one family: {spec.clusterIP: 10.0.0.9, spec.clusterIPs: [10.0.0.9, 10.0.0.8]}
  three addresses: {spec.clusterIP: 10.0.0.9, spec.clusterIPs: [10.0.0.9, "fd00::1", 10.0.0.8]}
  two families on a single stack: {spec.ipFamilies: [IPv4, IPv6]}
  an address of another family: {spec.clusterIP: 10.0.0.9, spec.ipFamilies: [IPv6]}
  a bad family hides a bad port: {spec.ipFamilies: [ipv4], "spec.ports[0].port": 0}
  IPv6 first, for names only: {spec.clusterIP: None, spec.selector: null, spec.ipFamilies: [IPv6]}
  an external name with an address: {spec.type: ExternalName, spec.externalName: a, spec.clusterIP: None}
  an external name that is a dot: {spec.type: ExternalName, spec.externalName: .}
  an external name with a node port: {spec.type: ExternalName, spec.externalName: a, "spec.ports[0].nodePort": 70000}
  a node port that no cluster has: {spec.type: NodePort, "spec.ports[0].nodePort": 70000}
  one node port for two numbers: {spec.type: NodePort, spec.ports: [{name: a, port: 1, nodePort: 30001}, {name: b, port: 2, protocol: UDP, nodePort: 30001}]}
  one node port for two protocols: {spec.type: NodePort, spec.ports: [{name: a, port: 1}, {name: b, port: 1, protocol: UDP, nodePort: 30001}]}
  two node ports for one number: {spec.type: NodePort, spec.ports: [{name: a, port: 1, nodePort: 30002}, {name: b, port: 1, protocol: UDP, nodePort: 30001}]}
  a node port that is not shared: {spec.type: LoadBalancer, spec.allocateLoadBalancerNodePorts: false, spec.ports: [{name: a, port: 1}, {name: b, port: 1, protocol: UDP, nodePort: 30001}]}
  a health check on a node port in use: {spec.type: LoadBalancer, spec.externalTrafficPolicy: Local, spec.healthCheckNodePort: 30001, "spec.ports[0].nodePort": 30001}
  "cluster IP 010.0.0.9": {spec.clusterIP: "010.0.0.9"}
  "cluster IP ::ffff:10.0.0.9": {spec.clusterIP: "::ffff:10.0.0.9"}
  "cluster IP 0.0.0.0": {spec.clusterIP: "0.0.0.0"}
  "cluster IP none": {spec.clusterIP: "none"}
  "external IP 010.0.0.9": {spec.externalIPs: ["010.0.0.9"]}
  "external IP ::ffff:10.0.0.9": {spec.externalIPs: ["::ffff:10.0.0.9"]}
  "external IP ::ffff:a00:9": {spec.externalIPs: ["::ffff:a00:9"]}
  "external IP 2001:DB8::1": {spec.externalIPs: ["2001:DB8::1"]}
  "external IP 2001:db8:0:0::1": {spec.externalIPs: ["2001:db8:0:0::1"]}
  "external IP 02001:db8::1": {spec.externalIPs: ["02001:db8::1"]}
  "external IP 0.0.0.0": {spec.externalIPs: ["0.0.0.0"]}
  "external IP ::": {spec.externalIPs: ["::"]}
  "external IP 169.254.1.1": {spec.externalIPs: ["169.254.1.1"]}
  "external IP fe80::1": {spec.externalIPs: ["fe80::1"]}
  "external IP 224.0.0.1": {spec.externalIPs: ["224.0.0.1"]}
  "external IP 224.0.1.1": {spec.externalIPs: ["224.0.1.1"]}
  "external IP ff12::1": {spec.externalIPs: ["ff12::1"]}
  "external IP ff05::1": {spec.externalIPs: ["ff05::1"]}
  "external IP ::ffff:127.0.0.1": {spec.externalIPs: ["::ffff:127.0.0.1"]}
  "balancer's IP 010.0.0.9": {spec.type: LoadBalancer, spec.loadBalancerIP: "010.0.0.9"}
  "balancer's IP ::ffff:10.0.0.9": {spec.type: LoadBalancer, spec.loadBalancerIP: "::ffff:10.0.0.9"}
  "balancer's IP ::ffff:a00:9": {spec.type: LoadBalancer, spec.loadBalancerIP: "::ffff:a00:9"}
  "balancer's IP 2001:DB8::1": {spec.type: LoadBalancer, spec.loadBalancerIP: "2001:DB8::1"}
  "balancer's IP x": {spec.type: LoadBalancer, spec.loadBalancerIP: "x"}
  "source range 10.0.0.1/8": {spec.type: LoadBalancer, spec.loadBalancerSourceRanges: ["10.0.0.1/8"]}
  "source range 010.0.0.0/8": {spec.type: LoadBalancer, spec.loadBalancerSourceRanges: ["010.0.0.0/8"]}
  "source range 10.0.0.0/08": {spec.type: LoadBalancer, spec.loadBalancerSourceRanges: ["10.0.0.0/08"]}
  "source range  10.0.0.0/8 ": {spec.type: LoadBalancer, spec.loadBalancerSourceRanges: [" 10.0.0.0/8 "]}
  "source range ::ffff:10.0.0.0/104": {spec.type: LoadBalancer, spec.loadBalancerSourceRanges: ["::ffff:10.0.0.0/104"]}
  "source range FD00::/64": {spec.type: LoadBalancer, spec.loadBalancerSourceRanges: ["FD00::/64"]}
  "source range 10.0.0.1": {spec.type: LoadBalancer, spec.loadBalancerSourceRanges: ["10.0.0.1"]}
  "source range 10.0.0.0/33": {spec.type: LoadBalancer, spec.loadBalancerSourceRanges: ["10.0.0.0/33"]}
  "annotated ranges  ": {spec.type: LoadBalancer, 'metadata.annotations["service.beta.kubernetes.io/load-balancer-source-ranges"]': " "}
  "annotated ranges 10.0.0.0/8,": {spec.type: LoadBalancer, 'metadata.annotations["service.beta.kubernetes.io/load-balancer-source-ranges"]': "10.0.0.0/8,"}
  "annotated ranges 10.0.0.1/8": {spec.type: LoadBalancer, 'metadata.annotations["service.beta.kubernetes.io/load-balancer-source-ranges"]': "10.0.0.1/8"}
  "traffic distribution PreferClose": {spec.trafficDistribution: "PreferClose"}
  "traffic distribution PreferSameNode": {spec.trafficDistribution: "PreferSameNode"}
  "traffic distribution Far": {spec.trafficDistribution: "Far"}
---
operation: update
base:
  apiVersion: v1
  kind: Service
  metadata: {name: a}
  spec: {selector: {app: a}, ports: [{name: a, port: 80}]}
cases:
  the address is kept: {old: {spec.clusterIP: 10.0.0.9}, spec.clusterIP: null}
  the address changes: {old: {spec.clusterIP: 10.0.0.9}, spec.clusterIP: 10.0.0.8}
  only clusterIPs changes: {old: {spec.clusterIP: 10.0.0.9}, spec.clusterIPs: [10.0.0.8]}
  to headless: {spec.clusterIP: None}
  from headless: {old: {spec.clusterIP: None}, spec.clusterIP: 10.0.0.9}
  headless is kept: {old: {spec.clusterIP: None}, spec.clusterIP: null}
  headless to node ports: {old: {spec.clusterIP: None}, spec.clusterIP: null, spec.type: NodePort}
  the family changes: {old: {spec.ipFamilies: [IPv4]}, spec.ipFamilies: [IPv6]}
  the family is kept: {old: {spec.ipFamilies: [IPv4]}, spec.ipFamilies: null}
  the policy is kept: {old: {spec.ipFamilyPolicy: PreferDualStack}, spec.ipFamilyPolicy: null}
  names only, families swapped: {old: {spec.clusterIP: None, spec.selector: null, spec.ipFamilies: [IPv4, IPv6]}, spec.ipFamilies: [IPv6, IPv4]}
  names only, to a single stack: {old: {spec.clusterIP: None, spec.selector: null, spec.ipFamilies: [IPv4, IPv6]}, spec.ipFamilyPolicy: SingleStack}
  names only, a family given up: {old: {spec.clusterIP: None, spec.selector: null, spec.ipFamilies: [IPv4, IPv6]}, spec.ipFamilies: [IPv4]}
  names only, one family given again: {old: {spec.clusterIP: None, spec.selector: null, spec.ipFamilies: [IPv6]}, metadata.labels.a: b}
  names only, one family of the cluster's two: {old: {spec.clusterIP: None, spec.selector: null}, spec.ipFamilies: [IPv4]}
  the selector goes, and one family stays: {old: {spec.clusterIP: None, spec.ipFamilies: [IPv4], spec.ipFamilyPolicy: PreferDualStack}, spec.selector: null}
  to an external name: {old: {spec.clusterIP: 10.0.0.9, spec.ipFamilies: [IPv4], spec.ipFamilyPolicy: SingleStack, spec.internalTrafficPolicy: Local}, spec.type: ExternalName, spec.externalName: a}
  to an external name, with the cluster's family: {spec.type: ExternalName, spec.externalName: a, spec.ipFamilies: [IPv4]}
  to an external name, with only clusterIPs: {old: {spec.clusterIP: 10.0.0.9, spec.clusterIPs: [10.0.0.9]}, spec.type: ExternalName, spec.externalName: a, spec.clusterIP: null}
  to an external name, with another address: {old: {spec.clusterIP: 10.0.0.9}, spec.type: ExternalName, spec.externalName: a, spec.clusterIP: 10.0.0.8}
  to an external name, with another policy: {spec.type: ExternalName, spec.externalName: a, spec.ipFamilyPolicy: PreferDualStack}
  from an external name: {old: {spec.type: ExternalName, spec.externalName: a}, spec.type: ClusterIP, spec.clusterIP: 10.0.0.9}
  the node port is kept: {old: {spec.type: NodePort, "spec.ports[0].nodePort": 30001}, "spec.ports[0].nodePort": null}
  the node port goes with the name: {old: {spec.type: NodePort, "spec.ports[0].nodePort": 30001}, spec.ports: [{name: b, port: 80}, {name: a, port: 81}]}
  the node port moves: {old: {spec.type: NodePort, "spec.ports[0].nodePort": 30001}, spec.ports: [{name: a, port: 80}, {name: b, port: 81, nodePort: 30001}]}
  the node port is shared: {old: {spec.type: NodePort, "spec.ports[0].nodePort": 30001}, "spec.ports[1]": {name: b, port: 81, protocol: UDP, nodePort: 30001}}
  the node port is repeated: {old: {spec.type: NodePort, "spec.ports[0].nodePort": 30001}, "spec.ports[1]": {name: b, port: 81, nodePort: 30001}}
  the node port is dropped: {old: {spec.type: NodePort, "spec.ports[0].nodePort": 30001, spec.externalTrafficPolicy: Local}, spec.type: ClusterIP}
  another node port is not dropped: {old: {spec.type: NodePort, "spec.ports[0].nodePort": 30001}, spec.type: ClusterIP, "spec.ports[0].nodePort": 30002}
  node ports are no longer allocated: {old: {spec.type: LoadBalancer, "spec.ports[0].nodePort": 30001}, spec.allocateLoadBalancerNodePorts: false, "spec.ports[0].nodePort": null}
  a balancer's fields are dropped: {old: {spec.type: LoadBalancer, spec.externalTrafficPolicy: Local, spec.healthCheckNodePort: 30002, spec.loadBalancerClass: a, spec.allocateLoadBalancerNodePorts: false}, spec.type: ClusterIP}
  source ranges are not dropped: {old: {spec.type: LoadBalancer, spec.loadBalancerSourceRanges: [10.0.0.0/8]}, spec.type: NodePort}
  a balancer gets a class: {old: {spec.type: LoadBalancer}, spec.loadBalancerClass: a}
  a new balancer has a class: {spec.type: LoadBalancer, spec.loadBalancerClass: a}
  the health check is kept: {old: {spec.type: LoadBalancer, spec.externalTrafficPolicy: Local, spec.healthCheckNodePort: 30002}, spec.healthCheckNodePort: null}
  the health check changes: {old: {spec.type: LoadBalancer, spec.externalTrafficPolicy: Local, spec.healthCheckNodePort: 30002}, spec.healthCheckNodePort: 30003}
  the health check is dropped: {old: {spec.type: LoadBalancer, spec.externalTrafficPolicy: Local, spec.healthCheckNodePort: 30002}, spec.externalTrafficPolicy: Cluster}
  a node port takes the health check's: {old: {spec.type: LoadBalancer, spec.externalTrafficPolicy: Local, spec.healthCheckNodePort: 30002}, "spec.ports[0].nodePort": 30002}
---
operation: apply
base:
  apiVersion: v1
  kind: Service
  metadata: {name: a}
  spec: {selector: {app: a}, ports: [{name: a, port: 80}]}
cases:
  applied, the node port is kept: {old: {spec.type: NodePort, "spec.ports[0].nodePort": 30001}, "spec.ports[0].nodePort": null}
  applied, from a balancer: {old: {spec.type: LoadBalancer, spec.externalTrafficPolicy: Local, spec.healthCheckNodePort: 30002}, spec.type: null, spec.healthCheckNodePort: null, spec.externalTrafficPolicy: null}
  applied, to an external name: {spec.type: ExternalName, spec.externalName: a}
  applied, to headless: {spec.clusterIP: None}
  applied, the address is kept: {old: {spec.clusterIP: 10.0.0.9}, spec.clusterIP: null}
  applied, the affinity goes: {old: {spec.sessionAffinity: ClientIP}, spec.sessionAffinity: null}
