apiVersion: apps/v1
kind: Deployment
metadata:
  name: rolling
  annotations: {team: shop}
spec:
  replicas: 3
  minReadySeconds: 10
  progressDeadlineSeconds: 120
  revisionHistoryLimit: 4
  paused: true
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 50%, maxUnavailable: 0}
  selector:
    matchLabels: {app: shop}
    matchExpressions:
      - {key: tier, operator: In, values: [web, api]}
      - {key: track, operator: NotIn, values: [canary]}
      - {key: app, operator: Exists}
      - {key: retired, operator: DoesNotExist}
  template:
    metadata:
      labels: {app: shop, tier: web}
    spec:
      restartPolicy: Always
      containers: [{name: main, image: "shop:1"}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: recreated
  annotations: {deprecated.deployment.rollback.to: "2"}
spec:
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers: [{name: main, image: "shop:1"}]
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: replicas}
spec:
  replicas: 2
  minReadySeconds: 5
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      restartPolicy: Always
      containers: [{name: main, image: "shop:1"}]
---
apiVersion: v1
kind: ReplicationController
metadata:
  name: selected
  labels: {team: shop}
spec:
  replicas: 2
  minReadySeconds: 5
  selector: {app: shop}
  template:
    metadata:
      labels: {app: shop, tier: web}
    spec:
      restartPolicy: Always
      containers: [{name: main, image: "shop:1"}]
---
apiVersion: v1
kind: ReplicationController
metadata: {name: implied}
spec:
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers: [{name: main, image: "shop:1"}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: database}
spec:
  serviceName: database
  replicas: 3
  minReadySeconds: 5
  revisionHistoryLimit: 2
  podManagementPolicy: Parallel
  ordinals: {start: 1}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Retain}
  updateStrategy:
    type: RollingUpdate
    rollingUpdate: {partition: 1, maxUnavailable: 50%}
  selector:
    matchLabels: {app: database}
  template:
    metadata:
      labels: {app: database}
    spec:
      hostname: database
      subdomain: peers
      containers:
        - name: main
          image: database:1
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: scratch, mountPath: /tmp}
          volumeDevices: [{name: journal, devicePath: /dev/journal}]
      volumes: [{name: scratch, emptyDir: {}}]
  volumeClaimTemplates:
    - metadata:
        name: data
        labels: {app: database}
      spec:
        accessModes: [ReadWriteOnce]
        storageClassName: fast
        resources:
          requests: {storage: 1Gi}
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: journal}
      spec:
        accessModes: [ReadWriteOncePod]
        volumeMode: Block
        resources:
          requests: {storage: 512Mi}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: manual}
spec:
  updateStrategy: {type: OnDelete}
  selector:
    matchLabels: {app: database}
  template:
    metadata:
      labels: {app: database}
    spec:
      containers: [{name: main, image: "database:1"}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: surging}
spec:
  minReadySeconds: 5
  revisionHistoryLimit: 2
  updateStrategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 10%, maxUnavailable: 0}
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      containers: [{name: main, image: "agent:1"}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: manual
  annotations: {deprecated.daemonset.template.generation: "4"}
spec:
  updateStrategy:
    type: OnDelete
    rollingUpdate: {maxUnavailable: 2}
  selector:
    matchExpressions: [{key: app, operator: In, values: [agent]}]
  template:
    metadata:
      labels: {app: agent}
    spec:
      containers: [{name: main, image: "agent:1"}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: indexed}
spec:
  completionMode: Indexed
  completions: 10
  parallelism: 3
  backoffLimitPerIndex: 1
  maxFailedIndexes: 5
  activeDeadlineSeconds: 600
  ttlSecondsAfterFinished: 60
  podReplacementPolicy: Failed
  podFailurePolicy:
    rules:
      - action: FailIndex
        onExitCodes: {containerName: main, operator: In, values: [1, 2, 42]}
      - action: FailJob
        onExitCodes: {operator: NotIn, values: [0, 3]}
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: "work:1"}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: delegated}
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 8
  managedBy: example.com/queue
  successPolicy:
    rules:
      - {succeededIndexes: "0,2-4", succeededCount: 2}
      - {succeededCount: 6}
  template:
    metadata:
      labels: {app: work}
    spec:
      restartPolicy: OnFailure
      containers: [{name: main, image: "work:1"}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: suspended}
spec:
  suspend: true
  backoffLimit: 2
  manualSelector: true
  selector:
    matchLabels: {app: work}
  template:
    metadata:
      labels: {app: work, tier: batch}
      annotations: {queue: slow}
    spec:
      restartPolicy: Never
      nodeSelector: {pool: batch}
      tolerations: [{key: batch, operator: Exists}]
      schedulingGates: [{name: example.com/quota}]
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions: [{key: zone, operator: In, values: [a]}]
      initContainers:
        - name: fetch
          image: fetch:1
          resources:
            requests: {cpu: 100m}
      containers:
        - name: main
          image: work:1
          resources:
            limits: {memory: 1Gi}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly}
spec:
  schedule: "*/15 1-5,22 * jan-jun MON-FRI"
  timeZone: Europe/Berlin
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 30
  successfulJobsHistoryLimit: 2
  failedJobsHistoryLimit: 2
  suspend: true
  jobTemplate:
    metadata:
      labels: {app: report}
    spec:
      completionMode: Indexed
      completions: 4
      parallelism: 2
      backoffLimit: 3
      manualSelector: false
      podFailurePolicy:
        rules:
          - action: Count
            onPodConditions: [{type: DisruptionTarget, status: "False"}]
      template:
        spec:
          restartPolicy: Never
          containers: [{name: main, image: "report:1"}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: often}
spec:
  schedule: "@every 1h30m"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers: [{name: main, image: "report:1"}]
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: by-cpu}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
  minReplicas: 2
  maxReplicas: 6
  targetCPUUtilizationPercentage: 70
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: by-default}
spec:
  scaleTargetRef: {apiVersion: v1, kind: ReplicationController, name: shop}
  maxReplicas: 3
  behavior:
    scaleUp: {tolerance: 50m}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: by-everything}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
    - type: ContainerResource
      containerResource:
        name: memory
        container: main
        target: {type: AverageValue, averageValue: 500Mi}
    - type: Pods
      pods:
        metric:
          name: requests
          selector:
            matchLabels: {verb: GET}
        target: {type: AverageValue, averageValue: 1k}
    - type: Object
      object:
        describedObject: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: shop}
        metric: {name: hits}
        target: {type: Value, value: 2k}
    - type: External
      external:
        metric: {name: queue}
        target: {type: Value, value: "30"}
  behavior:
    scaleUp:
      stabilizationWindowSeconds: 30
      selectPolicy: Min
      policies:
        - {type: Pods, value: 2, periodSeconds: 60}
        - {type: Percent, value: 50, periodSeconds: 60}
    scaleDown: {selectPolicy: Disabled, stabilizationWindowSeconds: 600}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: at-least}
spec:
  minAvailable: 2
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app: shop}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: at-most}
spec:
  maxUnavailable: 25%
  selector:
    matchExpressions: [{key: app, operator: In, values: [shop]}]
