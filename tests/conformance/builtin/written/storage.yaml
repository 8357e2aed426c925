# The rules of volumes, claims and storage classes that mutation seldom reaches.
base:
  apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec:
    serviceAccountName: web
    containers: [{name: app, image: app, volumeMounts: [{name: data, mountPath: /data}]}]
    volumes: [{name: data}, {name: extra}]
cases:
  a mount with no volume: {"spec.volumes[0].name": date}
  a mount in a pod with no volumes: {spec.volumes: null}
  a mount of a volume with an error: {"spec.volumes[0].secret": {}}
  two volumes of one name: {"spec.volumes[1].name": data}
  the name of a volume with an error again: {"spec.volumes[0].secret": {}, "spec.volumes[1].name": data}
  two mounts at one path: {"spec.containers[0].volumeMounts[1]": {name: extra, mountPath: /data}}
  one volume mounted twice: {"spec.containers[0].volumeMounts[1]": {name: data, mountPath: /data/}}
  subPath beside subPathExpr: {"spec.containers[0].volumeMounts[0].subPath": a, "spec.containers[0].volumeMounts[0].subPathExpr": /b}
  a subPath that steps back: {"spec.containers[0].volumeMounts[0].subPath": a/../b}
  bidirectional without privilege: {"spec.containers[0].volumeMounts[0].mountPropagation": Bidirectional}
  recursive and writable: {"spec.containers[0].volumeMounts[0].recursiveReadOnly": IfPossible}
  recursive and propagated:
    spec.containers[0].volumeMounts[0]: {name: data, mountPath: /a, readOnly: true, recursiveReadOnly: Enabled, mountPropagation: HostToContainer}
  a device of an emptyDir: {"spec.containers[0].volumeDevices": [{name: extra, devicePath: /dev/a}]}
  a device that is also mounted:
    spec.volumes[0].persistentVolumeClaim: {claimName: a}
    spec.containers[0].volumeDevices: [{name: data, devicePath: /data}]
  a device twice:
    spec.volumes[1].persistentVolumeClaim: {claimName: a}
    spec.containers[0].volumeDevices: [{name: extra, devicePath: /dev/a}, {name: extra, devicePath: /dev/a}]
  later sources are not validated:
    spec.volumes[1]: {name: extra, hostPath: {path: /a}, gcePersistentDisk: {}, cephfs: {}, downwardAPI: {defaultMode: -1}}
  a mode without its zero: {"spec.volumes[1].secret": {secretName: a, defaultMode: 644}}
  a mode of zero: {"spec.volumes[1].secret": {secretName: a, defaultMode: 0}}
  a file that starts with two dots: {"spec.volumes[1].configMap": {name: a, items: [{key: a, path: ..data}]}}
  a file below a file: {"spec.volumes[1].configMap": {name: a, items: [{key: a, path: a/}, {key: b, path: a/b}]}}
  a file at a directory: {"spec.volumes[1].secret": {secretName: a, items: [{key: a, path: a/b/c}, {key: b, path: a/b}]}}
  files that only start alike: {"spec.volumes[1].secret": {secretName: a, items: [{key: a, path: a/b}, {key: b, path: a/bc}]}}
  a field that only env can have: {"spec.volumes[1].downwardAPI.items": [{path: a, fieldRef: {fieldPath: spec.nodeName}}]}
  a field and a resource: {"spec.volumes[1].downwardAPI.items": [{path: a, fieldRef: {fieldPath: metadata.uid}, resourceFieldRef: {}}]}
  a resource of no container: {"spec.volumes[1].downwardAPI.items": [{path: a, resourceFieldRef: {resource: limits.cpu}}]}
  two projections at one path:
    spec.volumes[1].projected.sources:
    - secret: {name: a, items: [{key: a, path: a}]}
    - downwardAPI: {items: [{path: a, fieldRef: {fieldPath: metadata.uid}}]}
  two tokens at one path: {"spec.volumes[1].projected.sources": [{serviceAccountToken: {path: a}}, {serviceAccountToken: {path: a}}]}
  a token outside the volume: {"spec.volumes[1].projected.sources": [{serviceAccountToken: {path: ../a}}]}
  a token of no seconds: {"spec.volumes[1].projected.sources": [{serviceAccountToken: {path: a, expirationSeconds: 0}}]}
  a token for too long: {"spec.volumes[1].projected.sources": [{serviceAccountToken: {path: a, expirationSeconds: 4294967297}}]}
  an empty projection: {"spec.volumes[1].projected.sources": [{}]}
  a projection of two things: {"spec.volumes[1].projected.sources": [{secret: {name: a}, configMap: {name: a}}]}
  a bundle by name and signer: {"spec.volumes[1].projected.sources": [{clusterTrustBundle: {name: A, signerName: b, path: a}}]}
  a bundle by name and labels: {"spec.volumes[1].projected.sources": [{clusterTrustBundle: {name: a, labelSelector: {}, path: a}}]}
  a bundle with a slash in its signer: {"spec.volumes[1].projected.sources": [{clusterTrustBundle: {name: "a.io/b:c", path: a}}]}
  a bundle with an empty signer: {"spec.volumes[1].projected.sources": [{clusterTrustBundle: {name: ":c", path: a}}]}
  a signer with no domain: {"spec.volumes[1].projected.sources": [{clusterTrustBundle: {signerName: a/b, path: a}}]}
  a long certificate from kubernetes.io:
    spec.volumes[1].projected.sources: [{podCertificate: {signerName: kubernetes.io/a, keyType: ED25519, keyPath: a, maxExpirationSeconds: 86401}}]
  a certificate annotated with no domain:
    spec.volumes[1].projected.sources: [{podCertificate: {signerName: a.io/a, keyType: ED25519, keyPath: a, userAnnotations: {a: b}}}]
  a certificate with no file: {"spec.volumes[1].projected.sources": [{podCertificate: {signerName: a.io/a, keyType: ED25519}}]}
  an image with no reference: {"spec.volumes[0].image": {}}
  an image beside another source: {"spec.volumes[0].image": {reference: a}, "spec.volumes[0].emptyDir": {}}
  fields behind alpha gates:
    spec.volumes[0].emptyDir: {mode: 9999}
    spec.volumes[1].secret: {secretName: a, defaultUser: -1, items: [{key: a, path: a, user: -1}]}
    spec.containers[0].volumeMounts[0].bindMountOptions: [other]
  the claim of an ephemeral volume:
    spec.volumes[0].persistentVolumeClaim: {claimName: web-extra}
    spec.volumes[1].ephemeral.volumeClaimTemplate.spec: &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  an ephemeral claim with a name:
    spec.volumes[1].ephemeral.volumeClaimTemplate: {metadata: {name: a, uid: b, finalizers: []}, spec: *claim}
  an ephemeral claim whose name is too long:
    metadata.name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
    spec.volumes[1].ephemeral.volumeClaimTemplate.spec: *claim
  an ephemeral claim from another namespace:
    spec.volumes[1].ephemeral.volumeClaimTemplate.spec:
      accessModes: [ReadWriteOnce]
      resources: {requests: {storage: 1500m}}
      volumeAttributesClassName: Gold
      dataSourceRef: {kind: PersistentVolumeClaim, name: a, namespace: b}
  an iSCSI name that ends well: {"spec.volumes[1].iscsi": {targetPortal: a, iqn: "iqn, iqn.2001-04.a:b"}}
  an iSCSI name with no colon: {"spec.volumes[1].iscsi": {targetPortal: a, iqn: iqn.2001-04.com.example}}
  an iSCSI portal that is too long:
    spec.volumes[1].iscsi:
      targetPortal: a-long-name-for-a-portal.in-a-long-named-domain.example.com:3260
      iqn: naa.0123456789abcdef0123456789abcdef
      initiatorName: ""
  a reserved flex option: {"spec.volumes[1].flexVolume": {driver: a, options: {a.K8s.io/b: c}}}
  a CSI driver in capitals: {"spec.volumes[1].csi": {driver: Disk.Example.com}}
  a CSI secret in capitals: {"spec.volumes[1].csi": {driver: a, nodePublishSecretRef: {name: A}}}
  a lun beside wwids: {"spec.volumes[1].fc": {wwids: [a], lun: 999}}
  both names of a fibre channel disk: {"spec.volumes[1].fc": {wwids: [a], targetWWNs: [b]}}
  both names of a dataset: {"spec.volumes[1].flocker": {datasetName: a/b, datasetUUID: c}}
  a registry at an IPv6 address: {"spec.volumes[1].quobyte": {registry: "[2001:db8::1]:1,:", volume: a}}
  a registry with two colons: {"spec.volumes[1].quobyte": {registry: "a:1:2", volume: a}}
---
base:
  apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: web}
  spec:
    serviceName: web
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec:
        containers: [{name: app, image: app, volumeMounts: [{name: data, mountPath: /data}]}]
    volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
cases:
  a mount of a claim template: {}
  a mount of no claim template: {"spec.volumeClaimTemplates[0].metadata.name": other}
  a claim template with no name: {"spec.volumeClaimTemplates[0].metadata": null}
  a claim template with a dot: {"spec.volumeClaimTemplates[0].metadata.name": a.b}
  a claim template with no size: {"spec.volumeClaimTemplates[0].spec.resources": null}
  a claim template as a device:
    spec.template.spec.containers[0]: {name: app, image: app, volumeDevices: [{name: data, devicePath: /dev/a}]}
  a volume that a template replaces: {spec.template.spec.volumes: [{name: data, secret: {}, nfs: {}}]}
  volumes are numbered after templates: {spec.template.spec.volumes: [{name: a, secret: {}}, {name: data}, {name: b, nfs: {}}]}
  an image with no reference in a template: {spec.template.spec.volumes: [{name: a, image: {}}]}
---
base:
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data}
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
cases:
  one pod beside another mode: {"spec.accessModes[1]": ReadWriteOncePod}
  a size of zero: {spec.resources.requests.storage: "0"}
  a size in thousandths: {spec.resources.requests.storage: 100m}
  a size that overflows in thousandths: {spec.resources.requests.storage: 1Ei}
  a size that overflows in decimal: {spec.resources.requests.storage: 10P}
  empty class names: {spec.storageClassName: "", spec.volumeAttributesClassName: ""}
  a data source of another kind: {spec.dataSource: {apiGroup: a.io, kind: A, name: a}}
  a snapshot with no group: {spec.dataSource: {kind: VolumeSnapshot, name: a}}
  a reference with no group: {spec.dataSourceRef: {kind: VolumeSnapshot, name: a}}
  a reference with an empty namespace: {spec.dataSourceRef: {kind: PersistentVolumeClaim, name: a, namespace: ""}}
  an empty group is not an absent one:
    spec.dataSource: {apiGroup: "", kind: PersistentVolumeClaim, name: a}
    spec.dataSourceRef: {kind: PersistentVolumeClaim, name: a}
---
operation: update
base:
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: data}
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
cases:
  growing before it is bound: {spec.resources.requests.storage: 3Gi}
  shrinking: {spec.resources.requests.storage: 1Gi}
  the same size in other units: {spec.resources.requests.storage: "2147483648"}
  naming a volume: {spec.volumeName: a}
  naming another volume: {old: {spec.volumeName: a}, spec.volumeName: b}
  another volume mode: {spec.volumeMode: Block}
  adding a class: {spec.storageClassName: a}
  replacing the empty class: {old: {spec.storageClassName: ""}, spec.storageClassName: a}
  adding an attributes class: {spec.volumeAttributesClassName: a}
  adding the class annotation: {'metadata.annotations["volume.beta.kubernetes.io/storage-class"]': a}
  moving the class to its field:
    old: &annotated {'metadata.annotations["volume.beta.kubernetes.io/storage-class"]': a}
    metadata.annotations: null
    spec.storageClassName: a
  a class beside its annotation: {old: *annotated, spec.storageClassName: a}
  a class against its annotation: {old: *annotated, spec.storageClassName: b}
  removing the class annotation: {old: *annotated, metadata.annotations: null}
  adding a data source that is dropped: {spec.dataSource: {apiGroup: a.io, kind: A, name: a}}
  a namespace for the reference:
    old: {spec.dataSourceRef: {kind: PersistentVolumeClaim, name: a}}
    spec.dataSourceRef.namespace: b
---
base:
  apiVersion: v1
  kind: PersistentVolume
  metadata: {name: data}
  spec:
    accessModes: [ReadWriteOnce]
    capacity: {storage: 1Gi}
    csi: {driver: a, volumeHandle: a}
cases:
  no source: {spec.csi: null}
  flex is never a second source: {spec.csi: null, spec.hostPath: {path: /a}, spec.flexVolume: {driver: a}}
  local on no node: {spec.csi: null, spec.local: {path: /a}}
  recycling the root: {spec.csi: null, spec.hostPath: {path: //./}, spec.persistentVolumeReclaimPolicy: Recycle}
  a capacity of more than storage: {spec.capacity.cpu: "-1"}
  the options annotation on CSI: {'metadata.annotations["volume.beta.kubernetes.io/mount-options"]': ""}
  an attributes class without CSI: {spec.csi: null, spec.hostPath: {path: /a}, spec.volumeAttributesClassName: a}
  an empty attributes class: {spec.volumeAttributesClassName: ""}
  an unchecked staging secret: {spec.csi.nodeStageSecretRef: {}}
  an affinity with a bad value:
    spec.nodeAffinity.required.nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: ["a b"]}]}]
---
operation: update
base:
  apiVersion: v1
  kind: PersistentVolume
  metadata: {name: data}
  spec:
    accessModes: [ReadWriteOnce]
    capacity: {storage: 1Gi}
    csi: {driver: a, volumeHandle: a}
cases:
  adding the secret for expansion: {spec.csi.controllerExpandSecretRef: {name: a, namespace: a}}
  changing the secret for expansion:
    old: {spec.csi.controllerExpandSecretRef: {name: a, namespace: a}}
    spec.csi.controllerExpandSecretRef.name: b
  adding another secret: {spec.csi.nodeExpandSecretRef: {name: a, namespace: a}}
  adding an affinity: &zoned
    spec.nodeAffinity.required.nodeSelectorTerms: [{matchExpressions: [{key: beta.kubernetes.io/os, operator: Exists}]}]
  a beta label becomes stable: {old: *zoned, "spec.nodeAffinity.required.nodeSelectorTerms[0].matchExpressions[0].key": kubernetes.io/os}
  a beta label becomes another: {old: *zoned, "spec.nodeAffinity.required.nodeSelectorTerms[0].matchExpressions[0].key": kubernetes.io/arch}
  removing the affinity: {old: *zoned, spec.nodeAffinity: null}
  giving a volume an attributes class: {spec.volumeAttributesClassName: a}
  changing a volume's attributes class: {old: {spec.volumeAttributesClassName: a}, spec.volumeAttributesClassName: b}
  removing a volume's attributes class: {old: {spec.volumeAttributesClassName: a}, spec.volumeAttributesClassName: null}
---
base: {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: fast}, provisioner: Example.com/Disk}
cases:
  an empty reclaim policy: {reclaimPolicy: ""}
  an empty binding mode: {volumeBindingMode: ""}
  a class that recycles: {reclaimPolicy: Recycle}
  a parameter with no name: {parameters: {"": a}}
  an empty term: {allowedTopologies: [{}]}
  a term in another order:
    allowedTopologies:
    - matchLabelExpressions: [{key: a, values: [b, c]}]
    - matchLabelExpressions: [{key: a, values: [c, b]}]
  a key and a value twice: {allowedTopologies: [{matchLabelExpressions: [{key: a, values: ["", ""]}, {key: a, values: [b]}]}]}
---
operation: update
base:
  apiVersion: v1
  kind: PersistentVolumeClaim
  metadata: {name: bound}
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 3Gi}}, volumeName: a}
cases:
  growing once bound: {old status: &bound {phase: Bound, capacity: {storage: 1Gi}}, spec.resources.requests.storage: 4Gi}
  giving up an expansion: {old status: *bound, spec.resources.requests.storage: 2Gi}
  shrinking to the volume's size: {old status: *bound, spec.resources.requests.storage: 1Gi}
  requesting nothing once bound: {old status: *bound, spec.resources.requests: null}
  requesting only another resource: {old status: *bound, spec.resources.requests: {cpu: "1"}}
  a limit once bound: {old status: *bound, spec.resources.limits.storage: 4Gi}
  another access mode once bound: {old status: *bound, spec.accessModes: [ReadWriteMany]}
  an attributes class once bound: {old status: *bound, spec.volumeAttributesClassName: a}
  giving up an attributes class:
    old: {spec.volumeAttributesClassName: a}
    old status: *bound
    spec.volumeAttributesClassName: null
  # Before 1.34 a server cannot hold this status, so a second fault has every release refuse.
  removing the volume's attributes class:
    old: {spec.volumeAttributesClassName: a}
    old status: {phase: Bound, currentVolumeAttributesClassName: a}
    spec.volumeAttributesClassName: ""
    spec.accessModes: [ReadWriteMany]
