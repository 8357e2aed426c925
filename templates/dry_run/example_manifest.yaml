apiVersion: example.com/v1
kind: Bundle
metadata:
  name: settings
spec:
  intreval: 5m
  manifests:
  - apiVersion: v1
    kind: ConfigMap
    data:
      colour: blue
