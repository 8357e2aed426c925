An overlay that drops a route and an argument:
  kustomization:
    prod/kustomization.yaml: |
      resources:
      - ../base
      namePrefix: prod-
      patches:
      - path: route.yaml
      - target:
          kind: Deployment
        patch: |
          kind: Deployment
          metadata:
            name: any
          spec:
            template:
              spec:
                containers:
                - name: web
                  args:
                  - --log-level=warn
    prod/route.yaml: |
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      metadata:
        name: web
      spec:
        parentRefs:
        - name: public
    base/kustomization.yaml: |
      resources:
      - web.yaml
    base/web.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        template:
          spec:
            containers:
            - name: web
              image: example.com/web:1
              args:
              - --log-level=debug
              - --require-tls
      ---
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      metadata:
        name: web
      spec:
        parentRefs:
        - name: internal
