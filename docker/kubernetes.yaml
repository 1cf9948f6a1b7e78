# The orders service with its relay as a sidecar (Kubernetes 1.29 or later). It expects a secret:
#   kubectl create secret generic orders --from-literal=DATABASE_URL=… --from-literal=AMQP_URL=… --from-literal=API_TOKEN=…
apiVersion: apps/v1
kind: Deployment
metadata:
  name: orders
spec:
  # One relay holds the lease and the other stands by.
  replicas: 2
  selector:
    matchLabels: { app: orders }
  template:
    metadata:
      labels: { app: orders }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      initContainers:
        # Migrations take a lock, so pods may start together.
        - name: migrate
          image: tandem:0.3.0
          args: [migrate, --service, orders]
          envFrom:
            - secretRef: { name: orders }
          securityContext: &restricted
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }

        # `restartPolicy: Always` makes it a sidecar: started before the service, and stopped after it.
        # It has no readiness probe, because that would take the API out of service while the broker is
        # down, which is just when an outbox should keep taking orders.
        - name: relay
          restartPolicy: Always
          image: tandem:0.3.0
          args: [relay, --topology, dist/topology/orders.json]
          envFrom:
            - secretRef: { name: orders }
          env:
            - { name: PORT, value: "3001" }
          ports:
            - { name: relay, containerPort: 3001 }
          livenessProbe:
            httpGet: { path: /healthz, port: 3001 }
            timeoutSeconds: 5
            initialDelaySeconds: 10
          resources:
            requests: { cpu: 100m, memory: 128Mi }
          securityContext: *restricted

      containers:
        - name: orders
          image: tandem:0.3.0
          args: [serve, orders]
          envFrom:
            - secretRef: { name: orders }
          ports:
            - { name: http, containerPort: 3000 }
          # Requests keep coming for a moment after a pod is told to stop.
          lifecycle:
            preStop:
              exec: { command: [node, -e, "setTimeout(() => {}, 5000)"] }
          # /readyz waits up to 2 s for the database, and a probe's own default is 1 s.
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            initialDelaySeconds: 10
          resources:
            requests: { cpu: 250m, memory: 256Mi }
          securityContext: *restricted
---
apiVersion: v1
kind: Service
metadata:
  name: orders
spec:
  selector: { app: orders }
  ports:
    - { name: http, port: 80, targetPort: http }
