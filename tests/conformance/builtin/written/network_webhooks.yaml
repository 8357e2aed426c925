base:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: {name: a}
  webhooks:
  - name: a.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {url: "https://example.com"}
    rules: [{operations: [CREATE], apiGroups: [authentication.k8s.io], apiVersions: [v1], resources: [a]}]
    matchConditions: [{name: a, expression: "true"}]
cases:
  a name for static files: {metadata.name: a.static.k8s.io}
  "URL HTTPS://a.example": {"webhooks[0].clientConfig.url": "HTTPS://a.example"}
  "URL http://a.example": {"webhooks[0].clientConfig.url": "http://a.example"}
  "URL https://": {"webhooks[0].clientConfig.url": "https://"}
  "URL https:a": {"webhooks[0].clientConfig.url": "https:a"}
  "URL https://:443": {"webhooks[0].clientConfig.url": "https://:443"}
  "URL https://@a.example": {"webhooks[0].clientConfig.url": "https://@a.example"}
  "URL https://a.example?": {"webhooks[0].clientConfig.url": "https://a.example?"}
  "URL https://a.example?b": {"webhooks[0].clientConfig.url": "https://a.example?b"}
  "URL https://a.example#": {"webhooks[0].clientConfig.url": "https://a.example#"}
  "URL https://a.example#b": {"webhooks[0].clientConfig.url": "https://a.example#b"}
  "URL https://a.example:b": {"webhooks[0].clientConfig.url": "https://a.example:b"}
  "URL https://a.example:1:2": {"webhooks[0].clientConfig.url": "https://a.example:1:2"}
  "URL https://a b.example": {"webhooks[0].clientConfig.url": "https://a b.example"}
  "URL https://a.example/b c": {"webhooks[0].clientConfig.url": "https://a.example/b c"}
  "URL https://a.example/%zz": {"webhooks[0].clientConfig.url": "https://a.example/%zz"}
  "URL https://[2001:db8::1]:443/a": {"webhooks[0].clientConfig.url": "https://[2001:db8::1]:443/a"}
  "URL https://[a]": {"webhooks[0].clientConfig.url": "https://[a]"}
  "Service path /": {"webhooks[0].clientConfig": {service: {name: a, namespace: a, path: "/"}}}
  "Service path //": {"webhooks[0].clientConfig": {service: {name: a, namespace: a, path: "//"}}}
  "Service path /a/": {"webhooks[0].clientConfig": {service: {name: a, namespace: a, path: "/a/"}}}
  "Service path /a//": {"webhooks[0].clientConfig": {service: {name: a, namespace: a, path: "/a//"}}}
  "Service path /a//b": {"webhooks[0].clientConfig": {service: {name: a, namespace: a, path: "/a//b"}}}
  "Service path a": {"webhooks[0].clientConfig": {service: {name: a, namespace: a, path: "a"}}}
  "Service path /A": {"webhooks[0].clientConfig": {service: {name: a, namespace: a, path: "/A"}}}
  "Service path /a_b": {"webhooks[0].clientConfig": {service: {name: a, namespace: a, path: "/a_b"}}}
  a Service with no name: {"webhooks[0].clientConfig": {service: {namespace: a}}}
  "resources [*, a]": {"webhooks[0].rules[0].resources": ["*", "a"]}
  "resources [a, *]": {"webhooks[0].rules[0].resources": ["a", "*"]}
  "resources [a/*, a/b]": {"webhooks[0].rules[0].resources": ["a/*", "a/b"]}
  "resources [a/b, a/*]": {"webhooks[0].rules[0].resources": ["a/b", "a/*"]}
  "resources [*/b, a/b]": {"webhooks[0].rules[0].resources": ["*/b", "a/b"]}
  "resources [*/*, a/b]": {"webhooks[0].rules[0].resources": ["*/*", "a/b"]}
  "resources [a/*, a/*]": {"webhooks[0].rules[0].resources": ["a/*", "a/*"]}
  "resources [a/b, a/b]": {"webhooks[0].rules[0].resources": ["a/b", "a/b"]}
  "resources [tokenreviews]": {"webhooks[0].rules[0].resources": ["tokenreviews"]}
  "resources [tokenreviews, *]": {"webhooks[0].rules[0].resources": ["tokenreviews", "*"]}
  a condition blank: {"webhooks[0].matchConditions[0].expression": " "}
  a condition not CEL: {"webhooks[0].matchConditions[0].expression": "a =="}
  a condition not a bool: {"webhooks[0].matchConditions[0].expression": "1"}
  a condition of no known type: {"webhooks[0].matchConditions[0].expression": "object.spec.enabled"}
  a condition of the object: {"webhooks[0].matchConditions[0].expression": "object.spec.enabled == true && oldObject == null"}
  a condition of params: {"webhooks[0].matchConditions[0].expression": "params.a == 1"}
  a condition of variables: {"webhooks[0].matchConditions[0].expression": "variables.a == 1"}
  a condition of self: {"webhooks[0].matchConditions[0].expression": "self.a == 1"}
  a condition of the namespace's name: {"webhooks[0].matchConditions[0].expression": "request.namespace != 'kube-system'"}
  a condition of an escaped name: {"webhooks[0].matchConditions[0].expression": "request.__namespace__ != ''"}
  a condition of no such field: {"webhooks[0].matchConditions[0].expression": "request.uid != ''"}
  a condition of two kinds: {"webhooks[0].matchConditions[0].expression": "request.kind == request.requestKind"}
  a condition of a kind and a resource: {"webhooks[0].matchConditions[0].expression": "request.kind == request.resource"}
  a condition of the wrong type: {"webhooks[0].matchConditions[0].expression": "request.name == 1"}
  a condition of the user: {"webhooks[0].matchConditions[0].expression": "request.userInfo.extra['a'].exists(b, b == request.userInfo.uid) && !request.dryRun"}
  a condition of options: {"webhooks[0].matchConditions[0].expression": "has(request.options.fieldManager)"}
  a condition of the namespace: {"webhooks[0].matchConditions[0].expression": "namespaceObject.metadata.labels['a'] == namespaceObject.status.conditions[0].type"}
  a condition of the namespace's uid: {"webhooks[0].matchConditions[0].expression": "namespaceObject.metadata.uid == ''"}
  a condition of a path's check: {"webhooks[0].matchConditions[0].expression": "authorizer.path('/a').check('get').allowed()"}
  a condition of the request's check: {"webhooks[0].matchConditions[0].expression": "authorizer.requestResource.subresource('a').check('get').reason() == ''"}
  a condition of an account's check: {"webhooks[0].matchConditions[0].expression": "authorizer.serviceAccount('a', 'b').group('').resource('c').namespace('d').name('e').check('get').errored()"}
  a condition of half a check: {"webhooks[0].matchConditions[0].expression": "authorizer.group('').check('get').allowed()"}
  a condition of a selector: {"webhooks[0].matchConditions[0].expression": "authorizer.requestResource.labelSelector('a=b').check('list').allowed()"}
  a condition with a bad pattern: {"webhooks[0].matchConditions[0].expression": "request.name.matches('(')"}
  a condition with optionals: {"webhooks[0].matchConditions[0].expression": "object.?spec.?a.orValue(1) == 1"}
  a condition with sets: {"webhooks[0].matchConditions[0].expression": "sets.contains([1], [1])"}
  a condition with an IP: {"webhooks[0].matchConditions[0].expression": "isIP(request.name)"}
  a condition with sorting: {"webhooks[0].matchConditions[0].expression": "request.userInfo.groups.sort() == []"}
  a condition with a mixed list: {"webhooks[0].matchConditions[0].expression": "object.a in [1, 'a']"}
  a condition that is costly: {"webhooks[0].matchConditions[0].expression": "object.a.all(b, object.a.all(c, object.a.all(d, b + c == d)))"}
---
operation: update
base:
  apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: {name: a}
  webhooks:
  - name: a.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {url: "https://example.com"}
    rules: [{operations: [CREATE], apiGroups: [authentication.k8s.io], apiVersions: [v1], resources: [a]}]
    matchConditions: [{name: a, expression: "true"}]
cases:
  a bad condition is added: {"webhooks[0].matchConditions[1]": {name: b, expression: "1"}}
  a name for static files stays: {old: {metadata.name: a.static.k8s.io}, metadata.labels.a: b}
