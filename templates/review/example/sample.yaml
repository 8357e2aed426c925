apiVersion: example.com/v1
kind: Backup
metadata:
  name: nightly
spec:
  bucket: archive
  retention: 2d
