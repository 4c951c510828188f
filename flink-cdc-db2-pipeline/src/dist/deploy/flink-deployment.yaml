# db2-sync under Flink's Kubernetes operator. This file has not been run: the project's tests have no Kubernetes.
#
# Build the image from flink:2.2. Add the sync jar as /opt/flink/usrlib/db2-sync.jar, and the JDBC drivers to /opt/flink/lib.
#   kubectl create configmap db2-sync --from-file=job.yaml
#   kubectl create secret generic db2-sync --from-file=db2-password
# In job.yaml, write: password: ${file:/run/secrets/db2-sync/db2-password}
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: db2-sync
spec:
  image: db2-sync-flink:latest
  flinkVersion: v2_2
  serviceAccount: flink
  flinkConfiguration:
    taskmanager.numberOfTaskSlots: "2"
    execution.checkpointing.interval: 10 s
    execution.checkpointing.dir: file:///state/checkpoints
    execution.checkpointing.savepoint-dir: file:///state/savepoints
    execution.checkpointing.externalized-checkpoint-retention: RETAIN_ON_CANCELLATION
    # Without it, a new JobManager would not find the last checkpoint.
    high-availability.type: kubernetes
    high-availability.storageDir: file:///state/ha
    metrics.reporter.prometheus.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
  jobManager:
    resource: {memory: 1024m, cpu: 0.5}
  taskManager:
    resource: {memory: 2048m, cpu: 1}
  podTemplate:
    spec:
      containers:
        - name: flink-main-container
          volumeMounts:
            - {name: state, mountPath: /state}
            - {name: job, mountPath: /etc/db2-sync}
            - {name: secrets, mountPath: /run/secrets/db2-sync}
      volumes:
        # The claim must be ReadWriteMany.
        - {name: state, persistentVolumeClaim: {claimName: db2-sync-state}}
        - {name: job, configMap: {name: db2-sync}}
        - {name: secrets, secret: {secretName: db2-sync}}
  job:
    jarURI: local:///opt/flink/usrlib/db2-sync.jar
    args: [/etc/db2-sync/job.yaml]
    upgradeMode: savepoint
