A custom resource loses an item:
  base: |
    apiVersion: example.com/v1
    kind: Pipeline
    metadata:
      name: build
    spec:
      steps:
      - name: compile
        image: golang:1.25
      - name: test
        image: golang:1.25
  patch: |
    apiVersion: example.com/v1
    kind: Pipeline
    metadata:
      name: build
    spec:
      steps:
      - name: compile
        image: golang:1.26
  schema: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: pipelines.example.com
    spec:
      group: example.com
      scope: Namespaced
      names: {kind: Pipeline, plural: pipelines}
      versions:
      - name: v1
        served: true
        storage: true
        schema:
          openAPIV3Schema:
            type: object
            properties:
              spec:
                type: object
                properties:
                  steps:
                    type: array
                    x-kubernetes-list-type: map
                    x-kubernetes-list-map-keys: [name]
                    items:
                      type: object
                      required: [name]
                      properties:
                        name: {type: string}
                        image: {type: string}
Containers merge, tolerations do not:
  base: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
          - name: app
            image: app:1
            args: [--verbose]
          - name: proxy
            image: proxy:1
          tolerations:
          - key: spot
            operator: Exists
  patch: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      template:
        spec:
          containers:
          - name: proxy
            image: proxy:2
          tolerations:
          - key: gpu
            operator: Exists
Port 53 over TCP and UDP:
  base: |
    apiVersion: v1
    kind: Service
    metadata:
      name: dns
    spec:
      ports:
      - {name: tcp, port: 53, protocol: TCP}
      - {name: udp, port: 53, protocol: UDP}
  patch: |
    apiVersion: v1
    kind: Service
    metadata:
      name: dns
    spec:
      ports:
      - {port: 53, protocol: UDP, targetPort: 5353}
Three ways, as in kubectl apply:
  base: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings
    data:
      colour: blue
      size: large
      added-by-hand: stays
  last_applied: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings
    data:
      colour: blue
      size: large
  patch: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings
    data:
      colour: green
A JSON patch:
  base: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      selector:
        matchLabels: {app: web}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
          - name: app
            image: app:1
  patch: |
    - op: add
      path: /spec/template/spec/containers/0/args
      value: [--verbose]
