apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports: [{port: 80}]
---
apiVersion: v1
kind: Service
metadata:
  name: dns
  annotations: {service.kubernetes.io/topology-mode: Auto}
spec:
  type: ClusterIP
  clusterIP: 10.0.0.10
  clusterIPs: [10.0.0.10]
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  internalTrafficPolicy: Local
  selector: {app: dns, example.com/tier: system}
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 600}}
  ports:
  - {name: dns, port: 53, protocol: UDP, targetPort: 5353}
  - {name: dns-tcp, port: 53, protocol: TCP, targetPort: dns-tcp}
  - {name: metrics, port: 9153, appProtocol: kubernetes.io/h2c}
---
apiVersion: v1
kind: Service
metadata: {name: members}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app: db}
  ports: [{name: sql, port: 5432}]
---
apiVersion: v1
kind: Service
metadata: {name: names-only}
spec: {clusterIP: None}
---
apiVersion: v1
kind: Service
metadata: {name: nodes}
spec:
  type: NodePort
  externalTrafficPolicy: Local
  ipFamilyPolicy: PreferDualStack
  selector: {app: web}
  ports:
  - {name: http, port: 80, nodePort: 30010}
  - {name: signal, port: 2905, protocol: SCTP}
---
apiVersion: v1
kind: Service
metadata: {name: balancer}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  healthCheckNodePort: 30020
  loadBalancerClass: example.com/internal
  loadBalancerIP: 192.0.2.7
  loadBalancerSourceRanges: [192.0.2.0/24, "2001:db8::/32"]
  selector: {app: web}
  ports:
  - {name: https, port: 443, targetPort: 8443, nodePort: 30021}
  - {name: quic, port: 443, protocol: UDP}
---
apiVersion: v1
kind: Service
metadata:
  name: direct
  annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: "10.0.0.0/8, 192.0.2.0/24"}
spec:
  type: LoadBalancer
  allocateLoadBalancerNodePorts: false
  trafficDistribution: PreferClose
  ports: [{port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: outside}
spec:
  externalIPs: [192.0.2.1, "2001:db8::1"]
  sessionAffinity: None
  ports: [{port: 25}]
---
apiVersion: v1
kind: Service
metadata: {name: alias}
spec: {type: ExternalName, externalName: db.example.com.}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop}
spec:
  ingressClassName: nginx
  defaultBackend: {service: {name: fallback, port: {number: 80}}}
  tls:
  - {hosts: [shop.example.com, "*.example.com"], secretName: shop-tls}
  rules:
  - host: shop.example.com
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: web, port: {name: http}}}}
      - path: /icons/a.png
        pathType: Exact
        backend: {resource: {apiGroup: example.com, kind: Bucket, name: icons}}
  - host: "*.example.com"
    http:
      paths:
      - {pathType: ImplementationSpecific, backend: {service: {name: web, port: {number: 8080}}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: old-class
  annotations: {kubernetes.io/ingress.class: nginx}
spec:
  rules:
  - http:
      paths:
      - path: /api(/|$)(.*)
        pathType: ImplementationSpecific
        backend: {service: {name: api, port: {number: 80}}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: one-backend}
spec:
  defaultBackend: {resource: {kind: Bucket, name: site}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: db}
spec:
  podSelector:
    matchLabels: {app: db}
    matchExpressions: [{key: tier, operator: In, values: [data]}]
  policyTypes: [Ingress, Egress]
  ingress:
  - from:
    - ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}
    - namespaceSelector: {matchLabels: {team: shop}}
      podSelector: {matchExpressions: [{key: app, operator: Exists}]}
    ports: [{port: 5432}, {port: metrics, protocol: TCP}]
  egress:
  - to: [{ipBlock: {cidr: "fd00::/48", except: ["fd00::/64"]}}, {podSelector: {}}]
    ports: [{port: 32000, endPort: 32768, protocol: UDP}, {protocol: SCTP}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: deny}
spec: {podSelector: {}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: all-out}
spec: {podSelector: {}, egress: [{}]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: inject}
webhooks:
- name: inject.example.com
  admissionReviewVersions: [v1, v1beta1]
  sideEffects: NoneOnDryRun
  failurePolicy: Ignore
  matchPolicy: Exact
  reinvocationPolicy: IfNeeded
  timeoutSeconds: 5
  clientConfig:
    caBundle: YQ==
    service: {name: inject, namespace: system, path: /mutate/v1.pod, port: 9443}
  namespaceSelector: {matchExpressions: [{key: inject, operator: NotIn, values: ["off"]}]}
  objectSelector: {matchLabels: {inject: "on"}}
  rules:
  - {operations: [CREATE, UPDATE], apiGroups: [""], apiVersions: [v1], resources: [pods, pods/*], scope: Namespaced}
  matchConditions:
  - {name: not-nodes, expression: '!("system:nodes" in request.userInfo.groups)'}
  - {name: example.com/named, expression: object.metadata.name != ""}
- name: label.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {url: "https://label.example.com:8443/a"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: policy.example.com}
webhooks:
- name: policy.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  failurePolicy: Fail
  matchPolicy: Equivalent
  timeoutSeconds: 30
  clientConfig: {service: {name: policy, namespace: system}}
  namespaceSelector: {matchLabels: {policy: "on"}}
  objectSelector: {}
  rules:
  - {operations: ["*"], apiGroups: ["*"], apiVersions: ["*"], resources: ["*", "*/scale"]}
  - {operations: [DELETE, CONNECT], apiGroups: [apps, batch], apiVersions: [v1], resources: ["*/*"], scope: Cluster}
  matchConditions:
  - name: no-break-glass
    expression: '!authorizer.group("example.com").resource("policies").check("skip").allowed()'
- name: audit.example.com
  admissionReviewVersions: [v2, v1beta1]
  sideEffects: NoneOnDryRun
  clientConfig: {url: "https://audit.example.com", caBundle: YQ==}
