# docs/install.md explains these values. With the defaults, the bot diagnoses and runs no fixes.

# The configuration file, as in docs/configuration.md, with two differences:
# an action is off, and has no RBAC rules, unless it is listed under policy.actions;
# and the chart sets namespace and serve.address.
config: {}

# No image is published. Build the Dockerfile and push it where the cluster can pull it.
image:
  repository: unstick
  # The chart's appVersion, if empty.
  tag: ""
  # If set, this is used instead of the tag.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# An existing Secret whose keys become environment variables, such as SLACK_BOT_TOKEN, SLACK_APP_TOKEN and GITHUB_TOKEN.
tokenSecret: ""
# An existing Secret whose keys become files in /etc/unstick/files, such as kubeconfigs or a GitHub App's private key.
fileSecret: ""
# More environment variables, as in a container's env, such as HTTPS_PROXY.
env: []
# More volumes for the pod and mounts for its container, such as a CA bundle or a secrets store's CSI volume.
extraVolumes: []
extraVolumeMounts: []

serviceAccount:
  # Turn off to use a ServiceAccount that already exists in the release's namespace, and give its name.
  create: true
  # unstick, if empty. The RBAC bindings and the admission policy follow this name.
  name: ""
  # For Workload Identity or IRSA.
  annotations: {}

# Set these in a cluster that the bot watches from another cluster.
# The chart then installs only the bot's RBAC rules and the admission policy that narrows them.
member:
  # This cluster's name in config.clusters.
  cluster: ""
  # The Kubernetes user that the bot's cloud identity maps to here. If empty, the ServiceAccount above is used.
  user: ""

crd:
  # Turn off if something else manages the CRDs.
  install: true
# Lets only the bot write Incidents, so that nobody can forge an approval, vouches for who runs unstick approve,
# and lets the bot change only those fields of a node that its actions need.
admissionPolicy:
  enabled: true

replicas: 2
# The port of the health and metrics endpoints.
port: 8080
# The requests suit 500 nodes, and the limit leaves room for 5,000. See docs/performance.md.
resources:
  requests:
    cpu: 10m
    memory: 128Mi
  limits:
    memory: 1Gi
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
podLabels: {}
podAnnotations: {}

# Both need the Prometheus Operator.
serviceMonitor:
  enabled: false
  labels: {}
  interval: 30s
alertRules:
  enabled: false
  labels: {}
