base:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: a}
  spec:
    rules:
    - host: "*.example.com"
      http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}
cases:
  "path /a//b": {"spec.rules[0].http.paths[0].path": "/a//b"}
  "path /a/./b": {"spec.rules[0].http.paths[0].path": "/a/./b"}
  "path /a/../b": {"spec.rules[0].http.paths[0].path": "/a/../b"}
  "path /a%2fb": {"spec.rules[0].http.paths[0].path": "/a%2fb"}
  "path /a%2Fb": {"spec.rules[0].http.paths[0].path": "/a%2Fb"}
  "path /a/.": {"spec.rules[0].http.paths[0].path": "/a/."}
  "path /a/..": {"spec.rules[0].http.paths[0].path": "/a/.."}
  "path /a..": {"spec.rules[0].http.paths[0].path": "/a.."}
  "path a": {"spec.rules[0].http.paths[0].path": "a"}
  "host 192.0.2.1": {"spec.rules[0].host": "192.0.2.1"}
  "host 010.0.0.1": {"spec.rules[0].host": "010.0.0.1"}
  "host *": {"spec.rules[0].host": "*"}
  "host *.*.a": {"spec.rules[0].host": "*.*.a"}
  "host a.*.b": {"spec.rules[0].host": "a.*.b"}
  "host *a.b": {"spec.rules[0].host": "*a.b"}
  "host *.A": {"spec.rules[0].host": "*.A"}
  "host a.b.": {"spec.rules[0].host": "a.b."}
  "host a.b:80": {"spec.rules[0].host": "a.b:80"}
  two classes: {'metadata.annotations["kubernetes.io/ingress.class"]': a, spec.ingressClassName: b}
  one class twice: {'metadata.annotations["kubernetes.io/ingress.class"]': a, spec.ingressClassName: a}
  a Service that starts with a digit: {"spec.rules[0].http.paths[0].backend.service.name": 1a}
  a port's name and number: {"spec.rules[0].http.paths[0].backend.service.port": {name: A, number: -1}}
  no path type hides the rest: {"spec.rules[0].http.paths[0].pathType": null, "spec.rules[0].http.paths[0].path": a, "spec.rules[0].http.paths[0].backend": {}}
---
operation: update
base:
  apiVersion: networking.k8s.io/v1
  kind: Ingress
  metadata: {name: a}
  spec:
    rules:
    - host: "*.example.com"
      http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}
cases:
  two classes in an update: {'metadata.annotations["kubernetes.io/ingress.class"]': a, spec.ingressClassName: b}
  a bad path under a wildcard: {"spec.rules[0].http.paths[0].path": a}
  a bad path under a wildcard whose Service starts with a digit: {old: {"spec.rules[0].http.paths[0].backend.service.name": 1a}, "spec.rules[0].http.paths[0].path": a}
---
base:
  apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata: {name: a}
  spec: {ingress: [{from: [{ipBlock: {cidr: 10.0.0.0/8}}]}]}
cases:
  "block 10.0.0.1/8": {"spec.ingress[0].from[0].ipBlock.cidr": "10.0.0.1/8"}
  "block 010.0.0.0/8": {"spec.ingress[0].from[0].ipBlock.cidr": "010.0.0.0/8"}
  "block 10.0.0.0/08": {"spec.ingress[0].from[0].ipBlock.cidr": "10.0.0.0/08"}
  "block  10.0.0.0/8 ": {"spec.ingress[0].from[0].ipBlock.cidr": " 10.0.0.0/8 "}
  "block ::ffff:10.0.0.0/104": {"spec.ingress[0].from[0].ipBlock.cidr": "::ffff:10.0.0.0/104"}
  "block FD00::/64": {"spec.ingress[0].from[0].ipBlock.cidr": "FD00::/64"}
  "block 10.0.0.1": {"spec.ingress[0].from[0].ipBlock.cidr": "10.0.0.1"}
  "block 10.0.0.0/33": {"spec.ingress[0].from[0].ipBlock.cidr": "10.0.0.0/33"}
  "exception 10.0.0.0/8": {"spec.ingress[0].from[0].ipBlock.except": ["10.0.0.0/8"]}
  "exception 10.0.0.0/7": {"spec.ingress[0].from[0].ipBlock.except": ["10.0.0.0/7"]}
  "exception 11.0.0.0/16": {"spec.ingress[0].from[0].ipBlock.except": ["11.0.0.0/16"]}
  "exception 10.0.0.1/16": {"spec.ingress[0].from[0].ipBlock.except": ["10.0.0.1/16"]}
  "exception fd00::/64": {"spec.ingress[0].from[0].ipBlock.except": ["fd00::/64"]}
  "exception ::ffff:10.0.0.0/112": {"spec.ingress[0].from[0].ipBlock.except": ["::ffff:10.0.0.0/112"]}
  "exception ::ffff:10.0.0.0/104": {"spec.ingress[0].from[0].ipBlock.except": ["::ffff:10.0.0.0/104"]}
  "ports {endPort: 1}": {"spec.ingress[0].ports": [{"endPort": 1}]}
  "ports {port: a, endPort: 1}": {"spec.ingress[0].ports": [{"port": "a", "endPort": 1}]}
  "ports {port: 2, endPort: 1}": {"spec.ingress[0].ports": [{"port": 2, "endPort": 1}]}
  "ports {port: 2, endPort: 2}": {"spec.ingress[0].ports": [{"port": 2, "endPort": 2}]}
  "ports {port: 2, endPort: 65536}": {"spec.ingress[0].ports": [{"port": 2, "endPort": 65536}]}
  "types [Egress, Egress]": {spec.policyTypes: ["Egress", "Egress"]}
  "types [Ingress, Egress, Both]": {spec.policyTypes: ["Ingress", "Egress", "Both"]}
