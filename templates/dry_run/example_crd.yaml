apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: bundles.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Bundle, plural: bundles}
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
              replicas: {type: integer, minimum: 1, default: 1}
              interval: {type: string, format: duration}
              manifests:
                type: array
                items: {type: object}
