# Reserves resources for one rank of a training job for an hour.
apiVersion: scheduling.koordinator.sh/v1alpha1
kind: Reservation
metadata:
  name: training
  labels:
    use: training
spec:
  ttl: 1h
  owners:
    - labelSelector:
        matchLabels:
          app: train
  template:
    spec:
      schedulerName: koord-scheduler
      containers:
        - name: rank
          image: train:1
          resources:
            requests: &rank {cpu: "8", memory: 32Gi, nvidia.com/gpu: "2", koordinator.sh/rdma: "100"}
            limits: *rank
---
# One of four gang-scheduled ranks, with its GPUs and its RDMA NIC on the same PCIe switch.
apiVersion: v1
kind: Pod
metadata:
  name: train-0
  namespace: default
  labels:
    app: train
  annotations:
    gang.scheduling.koordinator.sh/name: train
    gang.scheduling.koordinator.sh/min-available: "4"
    gang.scheduling.koordinator.sh/waiting-time: 10m
    scheduling.koordinator.sh/numa-topology-spec: '{"numaTopologyPolicy": "SingleNUMANode"}'
    scheduling.koordinator.sh/device-joint-allocate: '{"deviceTypes": ["gpu", "rdma"], "requiredScope": "SamePCIe"}'
    scheduling.koordinator.sh/reservation-affinity: '{"reservationSelector": {"use": "training"}}'
spec:
  schedulerName: koord-scheduler
  containers:
    - name: rank
      image: train:1
      resources:
        requests: &rank {cpu: "8", memory: 32Gi, nvidia.com/gpu: "2", koordinator.sh/rdma: "100"}
        limits: *rank
