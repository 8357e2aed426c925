base:
  apiVersion: v1
  kind: Service
  metadata: {name: a}
  spec:
    selector: {app: a}
    ports: [{port: 80}]
    ipFamilyPolicy: RequireDualStack
    clusterIP: 10.0.0.19
    clusterIPs: [10.0.0.19, "fd00::9"]
cases:
  families follow the addresses: {}
  the second family follows its address: {spec.ipFamilies: [IPv4]}
  IPv6 first: {spec.clusterIP: "fd00::9", spec.clusterIPs: ["fd00::9", 10.0.0.19]}
  two addresses on a single stack: {spec.ipFamilyPolicy: null}
  families in another order: {spec.ipFamilies: [IPv6, IPv4]}
  a second family is added: {spec.clusterIP: null, spec.clusterIPs: null, spec.ipFamilies: [IPv6]}
  a headless Service: {spec.clusterIP: None, spec.clusterIPs: null, spec.ipFamilies: [IPv6]}
  an address in upper case: {"spec.clusterIPs[1]": "FD00::9"}
  # A server keeps the first address when it fails on the second, so this has one of its own.
  an IPv6 loopback address: {spec.clusterIP: 10.0.0.20, spec.clusterIPs: [10.0.0.20, "::1"]}
---
operation: update
base:
  apiVersion: v1
  kind: Service
  metadata: {name: a}
  spec:
    selector: {app: a}
    ports: [{port: 80}]
    ipFamilyPolicy: RequireDualStack
    clusterIP: 10.0.0.19
    clusterIPs: [10.0.0.19, "fd00::9"]
cases:
  all is kept: {spec.clusterIP: null, spec.clusterIPs: null, spec.ipFamilyPolicy: null}
  to a single stack: {spec.ipFamilyPolicy: SingleStack}
  to a single stack, with the old families: {spec.ipFamilyPolicy: SingleStack, spec.ipFamilies: [IPv4, IPv6]}
  to a single stack of the second family: {spec.ipFamilyPolicy: SingleStack, spec.clusterIP: "fd00::9", spec.clusterIPs: ["fd00::9"]}
  an address is given up: {spec.clusterIPs: [10.0.0.19]}
  a family is given up: {spec.ipFamilyPolicy: PreferDualStack, spec.ipFamilies: [IPv4]}
  the second address changes: {"spec.clusterIPs[1]": "fd00::8"}
  the first address changes: {spec.clusterIP: 10.0.0.8}
  the addresses are swapped: {spec.clusterIP: "fd00::9", spec.clusterIPs: ["fd00::9", 10.0.0.19]}
  to an external name: {spec.type: ExternalName, spec.externalName: a, spec.ipFamilies: [IPv4, IPv6]}
  to a dual stack: {old: {spec.ipFamilyPolicy: SingleStack, spec.clusterIPs: null}, spec.ipFamilyPolicy: PreferDualStack, spec.clusterIPs: [10.0.0.19, "fd00::9"]}
  a second address with no policy: {old: {spec.ipFamilyPolicy: null, spec.clusterIPs: null}, spec.clusterIPs: [10.0.0.19, "fd00::9"]}
  allocated, the same again: {old: {spec.clusterIP: null, spec.clusterIPs: null, spec.ipFamilies: [IPv6, IPv4]}, metadata.labels.a: b}
  allocated, one family again: {old: {spec.clusterIP: null, spec.clusterIPs: null, spec.ipFamilies: [IPv6]}, metadata.labels.a: b}
  allocated, the families are kept: {old: {spec.clusterIP: null, spec.clusterIPs: null, spec.ipFamilies: [IPv6, IPv4]}, spec.ipFamilies: null}
  allocated, the families are swapped: {old: {spec.clusterIP: null, spec.clusterIPs: null, spec.ipFamilies: [IPv6, IPv4]}, spec.ipFamilies: [IPv4, IPv6]}
  allocated, to a single stack: {old: {spec.clusterIP: null, spec.clusterIPs: null, spec.ipFamilies: [IPv6, IPv4]}, spec.ipFamilyPolicy: SingleStack}
  allocated by the cluster's families, to a single stack: {old: {spec.clusterIP: null, spec.clusterIPs: null}, spec.ipFamilyPolicy: SingleStack, spec.ipFamilies: [IPv4]}
  half allocated, one address again: {old: {spec.clusterIPs: [10.0.0.19]}, metadata.labels.a: b}
  half allocated, to a single stack: {old: {spec.clusterIPs: null}, spec.ipFamilyPolicy: SingleStack}
