apiVersion: charts.example.com/v1
kind: Release
metadata:
  name: shop
spec:
  chart: shop
  values:
    image:
      tag: "1.4"
  extraObjects:
  - apiVersion: v1
    kind: ConfigMap
