title: Unstick read
description: Read clusters, quotas, subnets and disks. Grant it on the project.
stage: GA
includedPermissions:
- cloudquotas.quotas.get
- compute.disks.list
- compute.machineTypes.get
- compute.projects.get
- compute.regions.get
- compute.subnetworks.get
- container.clusters.get
- container.clusters.list
- iam.serviceAccounts.getIamPolicy
- monitoring.timeSeries.list
- resourcemanager.projects.get
