# The pods of this workload match the profile `batch`. `usher review` shows the mutated pod.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: nightly
  namespace: analytics
spec:
  schedule: "0 2 * * *"
  jobTemplate:
    spec:
      template:
        metadata:
          labels:
            workload: batch
        spec:
          restartPolicy: Never
          containers:
            - name: rollup
              image: rollup:1
              resources:
                limits: {cpu: "4", memory: 8Gi}
