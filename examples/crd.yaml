apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: releases.charts.example.com
spec:
  group: charts.example.com
  scope: Namespaced
  names:
    kind: Release
    plural: releases
    shortNames: [rel]
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        description: A Release installs one chart.
        type: object
        properties:
          spec:
            type: object
            required: [chart]
            properties:
              chart:
                description: The chart's name.
                type: string
              retries:
                type: integer
                minimum: 0
                default: 3
              values:
                description: Passed to the chart as they are.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              extraObjects:
                description: Installed beside the chart. The items lack the marker, and lose their data.
                type: array
                items:
                  type: object
