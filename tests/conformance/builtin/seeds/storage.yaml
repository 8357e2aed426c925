# Valid objects that between them use every field of volumes, claims and storage classes.
---
apiVersion: v1
kind: Pod
metadata: {name: mounts}
spec:
  containers:
  - name: app
    image: example.com/app:1
    securityContext: {privileged: true}
    volumeMounts:
    - {name: scratch, mountPath: /tmp, subPath: app/tmp}
    - {name: host, mountPath: /host, mountPropagation: Bidirectional}
    - {name: data, mountPath: /data, readOnly: true, recursiveReadOnly: Enabled, mountPropagation: None}
    volumeDevices:
    - {name: disk, devicePath: /dev/xvda}
  initContainers:
  - name: prepare
    image: example.com/app:1
    volumeMounts:
    - {name: bare, mountPath: /work, subPathExpr: $(POD)/work, mountPropagation: HostToContainer}
    volumeDevices:
    - {name: disk, devicePath: /dev/xvda}
    - {name: data, devicePath: /dev/xvdb}
  volumes:
  - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 64Mi}}
  - {name: bare}
  - {name: host, hostPath: {path: /var/log, type: Directory}}
  - {name: data, persistentVolumeClaim: {claimName: data, readOnly: true}}
  - {name: disk, persistentVolumeClaim: {claimName: disk}}
---
apiVersion: v1
kind: Pod
metadata: {name: files}
spec:
  containers:
  - name: app
    image: example.com/app:1
  volumes:
  - name: settings
    configMap:
      name: settings
      defaultMode: 288
      optional: true
      items: [{key: a, path: app/a.ini, mode: 256}, {key: b, path: app/b.ini}]
  - name: keys
    secret:
      secretName: keys
      optional: false
      items: [{key: a, path: a.pem, mode: 256}, {key: b, path: b.pem}]
  - name: about
    downwardAPI:
      items:
      - {path: labels, mode: 292, fieldRef: {fieldPath: metadata.labels}}
      - {path: team, fieldRef: {apiVersion: v1, fieldPath: "metadata.annotations['example.com/team']"}}
      - {path: cpu, resourceFieldRef: {containerName: app, resource: limits.cpu, divisor: 1m}}
      - {path: memory, resourceFieldRef: {containerName: app, resource: requests.memory}}
---
apiVersion: v1
kind: Pod
metadata: {name: projected}
spec:
  serviceAccountName: web
  containers:
  - name: app
    image: example.com/app:1
  volumes:
  - name: all
    projected:
      defaultMode: 288
      sources:
      - secret: {name: keys, optional: true, items: [{key: a, path: a.pem, mode: 256}]}
      - configMap: {name: settings, optional: true, items: [{key: a, path: a.ini}]}
      - downwardAPI:
          items:
          - {path: name, fieldRef: {fieldPath: metadata.name}}
          - {path: pages, resourceFieldRef: {containerName: app, resource: limits.hugepages-2Mi, divisor: 1Mi}}
      - serviceAccountToken: {path: token, audience: vault, expirationSeconds: 600}
      - serviceAccountToken: {path: tokens/other}
---
apiVersion: v1
kind: Pod
metadata: {name: trust-bundles}
spec:
  containers:
  - name: app
    image: example.com/app:1
  volumes:
  - name: trust
    projected:
      sources:
      - clusterTrustBundle: {name: "example.com:signer:roots", path: named.pem, optional: true}
      - clusterTrustBundle: {signerName: example.com/signer, labelSelector: {matchLabels: {live: "yes"}}, path: signed.pem}
---
apiVersion: v1
kind: Pod
metadata: {name: certificates}
spec:
  containers:
  - name: app
    image: example.com/app:1
  volumes:
  - name: identity
    projected:
      sources:
      - podCertificate:
          signerName: example.com/signer
          keyType: ED25519
          maxExpirationSeconds: 7200
          credentialBundlePath: bundle.pem
          userAnnotations: {example.com/team: web}
      - podCertificate: {signerName: example.com/signer, keyType: RSA4096, keyPath: key.pem, certificateChainPath: chain.pem}
---
apiVersion: v1
kind: Pod
metadata: {name: images}
spec:
  containers:
  - name: app
    image: example.com/app:1
    volumeMounts:
    - {name: model, mountPath: /model, subPath: weights}
  volumes:
  - {name: model, image: {reference: "example.com/model:1"}}
  - {name: newest, image: {reference: example.com/model}}
  - {name: local, image: {reference: "example.com/model:2", pullPolicy: Never}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: provisioned}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: app
        image: example.com/app:1
        volumeMounts: [{name: vault, mountPath: /vault}, {name: model, mountPath: /model}]
        volumeDevices: [{name: cache, devicePath: /dev/xvda}]
      volumes:
      - {name: model, image: {reference: "example.com/model:1"}}
      - name: vault
        csi:
          driver: secrets.example.com
          readOnly: true
          fsType: ext4
          volumeAttributes: {class: vault}
          nodePublishSecretRef: {name: login}
      - name: cache
        ephemeral:
          volumeClaimTemplate:
            metadata: {labels: {app: web}, annotations: {example.com/team: web}}
            spec:
              accessModes: [ReadWriteOnce]
              volumeMode: Block
              volumeAttributesClassName: gold
              resources: {requests: {storage: 1Gi}}
              dataSourceRef: {kind: PersistentVolumeClaim, name: origin}
---
apiVersion: v1
kind: Pod
metadata: {name: ephemeral}
spec:
  containers:
  - name: app
    image: example.com/app:1
  volumes:
  - name: cache
    ephemeral:
      volumeClaimTemplate:
        spec:
          accessModes: [ReadWriteOncePod]
          resources: {requests: {storage: 1Gi}}
          selector: {matchLabels: {tier: fast}}
          dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
---
apiVersion: v1
kind: Pod
metadata: {name: cloud-disks}
spec:
  containers:
  - name: app
    image: example.com/app:1
  volumes:
  - name: awselasticblockstore
    awsElasticBlockStore:
      volumeID: vol-1
      fsType: ext4
      partition: 1
      readOnly: true
  - name: gcepersistentdisk
    gcePersistentDisk:
      pdName: data
      fsType: ext4
      partition: 1
      readOnly: true
  - name: azuredisk
    azureDisk:
      diskName: data
      diskURI: /subscriptions/1/disks/data
      kind: Managed
      cachingMode: None
      fsType: xfs
      readOnly: true
  - name: azurefile
    azureFile:
      secretName: login
      shareName: data
      readOnly: true
  - name: cinder
    cinder:
      volumeID: vol-1
      fsType: ext4
      readOnly: true
      secretRef: {name: login}
  - name: vspherevolume
    vsphereVolume:
      volumePath: data.vmdk
      fsType: ext4
      storagePolicyName: gold
      storagePolicyID: gold-1
  - {name: blob, azureDisk: {diskName: data, diskURI: "https://example.com/data.vhd"}}
---
apiVersion: v1
kind: Pod
metadata: {name: network-disks}
spec:
  containers:
  - name: app
    image: example.com/app:1
  volumes:
  - name: nfs
    nfs:
      server: nfs.example.com
      path: /exports
      readOnly: true
  - name: iscsi
    iscsi:
      targetPortal: iscsi.example.com:3260
      portals: [other.example.com]
      iqn: iqn.2001-04.com.example:disk
      lun: 1
      initiatorName: eui.0123456789ABCDEF
      chapAuthDiscovery: true
      chapAuthSession: true
      fsType: ext4
      secretRef: {name: login}
  - name: fc
    fc:
      targetWWNs: [500a0982991b8dc5]
      lun: 2
      fsType: ext4
      readOnly: true
  - name: flexvolume
    flexVolume:
      driver: example.com/lvm
      fsType: ext4
      options: {example.com/size: 1g}
      secretRef: {name: login}
  - name: portworxvolume
    portworxVolume:
      volumeID: vol-1
      fsType: ext4
      readOnly: true
  - {name: wwids, fc: {wwids: [3600508b400105e21]}}
---
apiVersion: v1
kind: Pod
metadata: {name: retired-drivers}
spec:
  containers:
  - name: app
    image: example.com/app:1
  volumes:
  - name: photonpersistentdisk
    photonPersistentDisk:
      pdID: disk-1
      fsType: ext4
  - name: cephfs
    cephfs:
      monitors: [ceph.example.com:6789]
      path: /data
      user: web
      secretFile: /etc/ceph/web
      secretRef: {name: login}
  - name: rbd
    rbd:
      monitors: [ceph.example.com:6789]
      image: data
      fsType: ext4
      secretRef: {name: login}
  - name: glusterfs
    glusterfs:
      endpoints: gluster
      path: data
      readOnly: true
  - name: flocker
    flocker:
      datasetName: data
  - name: quobyte
    quobyte:
      registry: a.example.com:7861,b.example.com:7861
      volume: data
      tenant: web
      user: web
      group: web
  - name: scaleio
    scaleIO:
      gateway: https://scaleio.example.com
      system: main
      volumeName: data
      sslEnabled: true
      protectionDomain: a
      storagePool: b
      secretRef: {name: login}
  - name: storageos
    storageos:
      volumeName: data
      volumeNamespace: web
      fsType: ext4
      secretRef: {name: login}
  - {name: git, gitRepo: {repository: "https://example.com/app.git", revision: main, directory: app}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: awselasticblockstore}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  awsElasticBlockStore:
    volumeID: vol-1
    fsType: ext4
    partition: 1
    readOnly: true
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: gcepersistentdisk}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  gcePersistentDisk:
    pdName: data
    fsType: ext4
    partition: 1
    readOnly: true
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: azuredisk}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  azureDisk:
    diskName: data
    diskURI: /subscriptions/1/disks/data
    kind: Managed
    cachingMode: None
    fsType: xfs
    readOnly: true
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: azurefile}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  azureFile:
    secretName: login
    shareName: data
    readOnly: true
    secretNamespace: web
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: cinder}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  cinder:
    volumeID: vol-1
    fsType: ext4
    readOnly: true
    secretRef: {name: login, namespace: web}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: vspherevolume}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  vsphereVolume:
    volumePath: data.vmdk
    fsType: ext4
    storagePolicyName: gold
    storagePolicyID: gold-1
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: nfs
  annotations: {volume.beta.kubernetes.io/mount-options: hard, volume.beta.kubernetes.io/storage-class: slow}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  nfs:
    server: nfs.example.com
    path: /exports
    readOnly: true
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: iscsi}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  iscsi:
    targetPortal: iscsi.example.com:3260
    portals: [other.example.com]
    iqn: iqn.2001-04.com.example:disk
    lun: 1
    initiatorName: eui.0123456789ABCDEF
    chapAuthDiscovery: true
    chapAuthSession: true
    fsType: ext4
    secretRef: {name: login, namespace: web}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: fc}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  fc:
    targetWWNs: [500a0982991b8dc5]
    lun: 2
    fsType: ext4
    readOnly: true
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: flexvolume}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  flexVolume:
    driver: example.com/lvm
    fsType: ext4
    options: {example.com/size: 1g}
    secretRef: {name: login, namespace: web}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: portworxvolume}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  portworxVolume:
    volumeID: vol-1
    fsType: ext4
    readOnly: true
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: photonpersistentdisk}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  photonPersistentDisk:
    pdID: disk-1
    fsType: ext4
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: cephfs}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  cephfs:
    monitors: [ceph.example.com:6789]
    path: /data
    user: web
    secretFile: /etc/ceph/web
    secretRef: {name: login, namespace: web}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: rbd}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  rbd:
    monitors: [ceph.example.com:6789]
    image: data
    fsType: ext4
    secretRef: {name: login, namespace: web}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: glusterfs}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  glusterfs:
    endpoints: gluster
    path: data
    readOnly: true
    endpointsNamespace: web
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: flocker}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  flocker:
    datasetUUID: 0b5c
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: quobyte}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  quobyte:
    registry: a.example.com:7861,b.example.com:7861
    volume: data
    tenant: web
    user: web
    group: web
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: scaleio}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  scaleIO:
    gateway: https://scaleio.example.com
    system: main
    volumeName: data
    sslEnabled: true
    protectionDomain: a
    storagePool: b
    secretRef: {name: login, namespace: web}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: storageos}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  storageos:
    volumeName: data
    volumeNamespace: web
    fsType: ext4
    secretRef: {name: login, namespace: web}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: hostpath}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  persistentVolumeReclaimPolicy: Recycle
  hostPath:
    path: /data
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: local}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  volumeMode: Block
  nodeAffinity:
    required:
      nodeSelectorTerms:
      - matchExpressions: [{key: failure-domain.beta.kubernetes.io/zone, operator: In, values: [a]}]
        matchFields: [{key: metadata.name, operator: In, values: [node-1]}]
  local:
    path: /mnt/disk
    fsType: ext4
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: csi}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteOnce]
  storageClassName: fast
  volumeAttributesClassName: gold
  persistentVolumeReclaimPolicy: Delete
  mountOptions: [noatime]
  claimRef: {namespace: web, name: data}
  csi:
    driver: disk.example.com
    volumeHandle: vol-1
    fsType: ext4
    volumeAttributes: {tier: fast}
    controllerPublishSecretRef: {name: login, namespace: web}
    controllerExpandSecretRef: {name: login, namespace: web}
    nodeStageSecretRef: {name: login, namespace: web}
    nodePublishSecretRef: {name: login, namespace: web}
    nodeExpandSecretRef: {name: login, namespace: web}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: selected}
spec:
  accessModes: [ReadWriteOnce, ReadOnlyMany]
  resources: {requests: {storage: 5Gi}, limits: {storage: 10Gi}}
  storageClassName: fast
  volumeName: csi
  volumeMode: Block
  volumeAttributesClassName: gold
  selector:
    matchLabels: {tier: fast}
    matchExpressions: [{key: zone, operator: In, values: [a]}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: annotated, annotations: {volume.beta.kubernetes.io/storage-class: slow}}
spec:
  accessModes: [ReadWriteOnce, ReadOnlyMany]
  resources: {requests: {storage: 5Gi}, limits: {storage: 10Gi}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: cloned}
spec:
  accessModes: [ReadWriteOnce, ReadOnlyMany]
  resources: {requests: {storage: 5Gi}, limits: {storage: 10Gi}}
  dataSource: {kind: PersistentVolumeClaim, name: origin}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: restored}
spec:
  accessModes: [ReadWriteOnce, ReadOnlyMany]
  resources: {requests: {storage: 5Gi}, limits: {storage: 10Gi}}
  dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
  dataSourceRef: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: populated}
spec:
  accessModes: [ReadWriteOnce, ReadOnlyMany]
  resources: {requests: {storage: 5Gi}, limits: {storage: 10Gi}}
  dataSourceRef: {apiGroup: example.com, kind: Dataset, name: rows}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: borrowed}
spec:
  accessModes: [ReadWriteOnce, ReadOnlyMany]
  resources: {requests: {storage: 5Gi}, limits: {storage: 10Gi}}
  dataSourceRef: {kind: PersistentVolumeClaim, name: origin, namespace: other}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disk.example.com
parameters: {type: ssd, csi.storage.k8s.io/fstype: ext4}
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
mountOptions: [noatime]
allowedTopologies:
- matchLabelExpressions:
  - {key: topology.kubernetes.io/zone, values: [a, b]}
  - {key: beta.kubernetes.io/arch, values: [arm64]}
- matchLabelExpressions:
  - {key: topology.kubernetes.io/zone, values: [c]}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: manual}
provisioner: kubernetes.io/no-provisioner
