---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: incidents.unstick-bot.github.io
spec:
  group: unstick-bot.github.io
  names:
    kind: Incident
    listKind: IncidentList
    plural: incidents
    singular: incident
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.cluster
      name: Cluster
      type: string
    - jsonPath: .status.namespaces
      name: Namespaces
      type: string
    - jsonPath: .spec.cause
      name: Cause
      type: string
    - jsonPath: .spec.subject.name
      name: Subject
      type: string
    - jsonPath: .spec.severity
      name: Severity
      type: string
    - jsonPath: .spec.affectedCount
      name: Blocks
      type: integer
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .spec.offers[0].plan.action
      name: Fix
      type: string
    - jsonPath: .spec.since
      name: Since
      type: date
    - jsonPath: .spec.summary
      name: Summary
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          Incident is a finding that outlasted its grace period, and all that was said and done about it.
          It has no status subresource, so that one compare-and-swap covers a plan, its approvals and its receipt.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: Diagnosis is the latest state of a finding.
            properties:
              advice:
                items:
                  description: Advice is a step for a person to take.
                  properties:
                    command:
                      type: string
                    text:
                      type: string
                  required:
                  - text
                  type: object
                type: array
              affected:
                description: Affected holds the first few of AffectedCount objects.
                items:
                  description: Ref names an object in the cluster or a resource in
                    its cloud.
                  properties:
                    group:
                      description: Group is the API group of an owner that is a custom
                        resource. It tells Volcano's Job from the built-in one.
                      type: string
                    kind:
                      type: string
                    name:
                      type: string
                    namespace:
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                type: array
              affectedCount:
                type: integer
              cause:
                type: string
              chain:
                items:
                  type: string
                type: array
              cluster:
                type: string
              deadline:
                description: Deadline is when waiting ends by itself.
                properties:
                  at:
                    format: date-time
                    type: string
                  event:
                    description: Event comes before the time, as in "Abandoned as
                      early as".
                    type: string
                required:
                - at
                - event
                type: object
              evidence:
                items:
                  type: string
                type: array
              findingID:
                type: string
              form:
                description: Form is set where an approver may choose a fix's values.
                properties:
                  action:
                    type: string
                  chosen:
                    type: boolean
                  path:
                    type: string
                  size:
                    description: Size and Path are how things stand.
                    type: string
                  suggested:
                    description: Suggested holds the person's last choice, if Chosen
                      is set, or else values to start from.
                    properties:
                      findingID:
                        type: string
                      path:
                        description: Path is a transfer's new source, such as gs://bucket/folder/.
                        type: string
                      size:
                        description: Size is a claim's new size, such as 200Gi.
                        type: string
                    required:
                    - findingID
                    type: object
                required:
                - action
                - path
                - size
                - suggested
                type: object
              gaps:
                items:
                  description: Gap is something that the diagnosis could not see.
                  properties:
                    key:
                      description: Key identifies what could not be seen, however
                        What is worded.
                      type: string
                    reason:
                      type: string
                    what:
                      type: string
                  required:
                  - reason
                  - what
                  type: object
                type: array
              offers:
                items:
                  description: Offer is a plan as it is shown to a person.
                  properties:
                    approvals:
                      description: Approvals is how many people must approve.
                      type: integer
                    asPlanned:
                      description: AsPlanned is set on an undo that was approved as
                        part of the change that it reverses.
                      type: boolean
                    barred:
                      description: Barred says why the offer cannot be approved now.
                      type: string
                    check:
                      description: Check says what the plan was found to do, or why
                        that cannot be computed.
                      type: string
                    choice:
                      description: Choice holds the values that a person gave, from
                        which the plan is made again before it runs.
                      properties:
                        findingID:
                          type: string
                        path:
                          description: Path is a transfer's new source, such as gs://bucket/folder/.
                          type: string
                        size:
                          description: Size is a claim's new size, such as 200Gi.
                          type: string
                      required:
                      - findingID
                      type: object
                    effects:
                      description: Effects says what the plan would do in each of
                        the first few namespaces, where the finding spans several.
                      items:
                        description: Effect is what a plan would do for the waiting
                          pods of one namespace.
                        properties:
                          namespace:
                            type: string
                          obstacle:
                            description: Obstacle says what would keep the first of
                              the others waiting.
                            type: string
                          placed:
                            type: integer
                          waiting:
                            type: integer
                        required:
                        - namespace
                        - placed
                        - waiting
                        type: object
                      type: array
                    expect:
                      description: Expectation is what a fix is for, and what must
                        be seen afterwards for it to count as having worked.
                      properties:
                        bound:
                          type: integer
                        findingID:
                          type: string
                        placed:
                          description: Placed is how many pods should get a node,
                            on top of the Bound that the workloads have.
                          type: integer
                        pods:
                          description: Pods holds the first few of the pods that wait.
                          items:
                            description: Ref names an object in the cluster or a resource
                              in its cloud.
                            properties:
                              group:
                                description: Group is the API group of an owner that
                                  is a custom resource. It tells Volcano's Job from
                                  the built-in one.
                                type: string
                              kind:
                                type: string
                              name:
                                type: string
                              namespace:
                                type: string
                            required:
                            - kind
                            - name
                            type: object
                          type: array
                        room:
                          description: Room is set where the fix is for low headroom.
                            Workloads are then the pools that should have it.
                          properties:
                            addresses:
                              format: int64
                              type: integer
                            disks:
                              format: int64
                              type: integer
                            nodes:
                              format: int64
                              type: integer
                          type: object
                        workloads:
                          items:
                            description: Ref names an object in the cluster or a resource
                              in its cloud.
                            properties:
                              group:
                                description: Group is the API group of an owner that
                                  is a custom resource. It tells Volcano's Job from
                                  the built-in one.
                                type: string
                              kind:
                                type: string
                              name:
                                type: string
                              namespace:
                                type: string
                            required:
                            - kind
                            - name
                            type: object
                          type: array
                      type: object
                    holds:
                      description: Holds is set where the change only buys time and
                        fixes nothing.
                      type: boolean
                    owner:
                      description: Owner is set where another tool will put the change
                        back.
                      properties:
                        commit:
                          description: Commit gives the fields and values to put in
                            the tool's source.
                          type: string
                        tool:
                          description: Tool is Argo CD, Flux, Helm or Terraform.
                          type: string
                        warning:
                          description: Warning says, in a sentence, that the change
                            will be reverted and by what.
                          type: string
                      required:
                      - commit
                      - tool
                      - warning
                      type: object
                    patchHash:
                      description: PatchHash identifies the same change as it would
                        be made in that tool's repository.
                      type: string
                    plan:
                      description: Plan is exactly what a fix changes. Approval is
                        for its hash.
                      properties:
                        action:
                          type: string
                        changes:
                          items:
                            description: Change is one field of the target. An empty
                              value means that the field is not set.
                            properties:
                              after:
                                type: string
                              before:
                                type: string
                              field:
                                type: string
                            required:
                            - field
                            type: object
                          type: array
                        cluster:
                          type: string
                        clusterUID:
                          description: ClusterUID tells the cluster from another that
                            is later given its name. It is empty where namespaces
                            cannot be read.
                          type: string
                        generation:
                          description: Generation is the target's, where any change
                            to its spec calls for a new approval.
                          format: int64
                          type: integer
                        target:
                          description: Ref names an object in the cluster or a resource
                            in its cloud.
                          properties:
                            group:
                              description: Group is the API group of an owner that
                                is a custom resource. It tells Volcano's Job from
                                the built-in one.
                              type: string
                            kind:
                              type: string
                            name:
                              type: string
                            namespace:
                              type: string
                          required:
                          - kind
                          - name
                          type: object
                        targetID:
                          description: 'TargetID tells the target from another of
                            the same name: its UID, or its full name in the cloud.'
                          type: string
                        until:
                          description: Until is set where the changes are temporary.
                            Approving the plan then also approves its undo.
                          properties:
                            atMost:
                              description: AtMost is how long the change stays, whatever
                                becomes of the drain.
                              type: string
                            drained:
                              description: Drained names the nodes whose drain the
                                change is for.
                              items:
                                type: string
                              type: array
                          required:
                          - atMost
                          type: object
                      required:
                      - action
                      - changes
                      - cluster
                      - target
                      type: object
                    reversible:
                      type: boolean
                    summary:
                      description: Summary follows "Fix:", as in "label node a with
                        k=v".
                      type: string
                    undoNote:
                      description: UndoNote says whether and how far the fix can be
                        undone.
                      type: string
                    undoes:
                      description: Undoes is the id of the receipt that this offer
                        reverses.
                      type: string
                  required:
                  - expect
                  - plan
                  - reversible
                  - summary
                  type: object
                type: array
              problems:
                description: Problems is set on the incident that counts a namespace's
                  findings which have no incident of their own.
                type: integer
              pullRequestOffers:
                description: PullRequestOffers holds the fixes and the steps of advice
                  whose target may be defined in a listed repository.
                items:
                  description: PullRequestOffer is a fix, or a step of advice, that
                    can be proposed to the repository that defines its target.
                  properties:
                    commit:
                      description: Commit gives the fields and values to put in the
                        repository, for a person who makes the change by hand.
                      type: string
                    hash:
                      description: Hash covers the cluster and the patches. A button
                        names the offer by it.
                      type: string
                    namespaces:
                      description: Namespaces are those whose teams the change is
                        for. With none, it is for all that its finding blocks.
                      items:
                        type: string
                      type: array
                    patches:
                      description: Patches holds the edits as JSON, so that they can
                        be looked for in the live target after the finding has gone.
                      type: string
                    plan:
                      description: Plan is the fix's. For advice it has only the cluster
                        and the target.
                      properties:
                        action:
                          type: string
                        changes:
                          items:
                            description: Change is one field of the target. An empty
                              value means that the field is not set.
                            properties:
                              after:
                                type: string
                              before:
                                type: string
                              field:
                                type: string
                            required:
                            - field
                            type: object
                          type: array
                        cluster:
                          type: string
                        clusterUID:
                          description: ClusterUID tells the cluster from another that
                            is later given its name. It is empty where namespaces
                            cannot be read.
                          type: string
                        generation:
                          description: Generation is the target's, where any change
                            to its spec calls for a new approval.
                          format: int64
                          type: integer
                        target:
                          description: Ref names an object in the cluster or a resource
                            in its cloud.
                          properties:
                            group:
                              description: Group is the API group of an owner that
                                is a custom resource. It tells Volcano's Job from
                                the built-in one.
                              type: string
                            kind:
                              type: string
                            name:
                              type: string
                            namespace:
                              type: string
                          required:
                          - kind
                          - name
                          type: object
                        targetID:
                          description: 'TargetID tells the target from another of
                            the same name: its UID, or its full name in the cloud.'
                          type: string
                        until:
                          description: Until is set where the changes are temporary.
                            Approving the plan then also approves its undo.
                          properties:
                            atMost:
                              description: AtMost is how long the change stays, whatever
                                becomes of the drain.
                              type: string
                            drained:
                              description: Drained names the nodes whose drain the
                                change is for.
                              items:
                                type: string
                              type: array
                          required:
                          - atMost
                          type: object
                      required:
                      - action
                      - changes
                      - cluster
                      - target
                      type: object
                    summary:
                      type: string
                  required:
                  - hash
                  - plan
                  - summary
                  type: object
                type: array
              severity:
                description: Severity is that of all that is blocked. Each route's
                  is in its alert.
                type: string
              since:
                format: date-time
                type: string
              subject:
                description: Ref names an object in the cluster or a resource in its
                  cloud.
                properties:
                  group:
                    description: Group is the API group of an owner that is a custom
                      resource. It tells Volcano's Job from the built-in one.
                    type: string
                  kind:
                    type: string
                  name:
                    type: string
                  namespace:
                    type: string
                required:
                - kind
                - name
                type: object
              summary:
                type: string
              title:
                description: Title replaces the cause's usual title where that would
                  mislead.
                type: string
              transfers:
                description: Transfers counts the PVCs that wait to be populated.
                type: integer
              withheld:
                description: Withheld says why an obvious fix is not offered.
                items:
                  type: string
                type: array
              wordings:
                description: Wordings holds one for each route, where the finding
                  takes several.
                items:
                  description: Wording is a diagnosis that several teams share, as
                    it reads for an object of one of them.
                  properties:
                    advice:
                      items:
                        description: Advice is a step for a person to take.
                        properties:
                          command:
                            type: string
                          text:
                            type: string
                        required:
                        - text
                        type: object
                      type: array
                    affectedCount:
                      description: The counts are of the team's own objects.
                      type: integer
                    chain:
                      items:
                        type: string
                      type: array
                    evidence:
                      items:
                        type: string
                      type: array
                    gaps:
                      items:
                        description: Gap is something that the diagnosis could not
                          see.
                        properties:
                          key:
                            description: Key identifies what could not be seen, however
                              What is worded.
                            type: string
                          reason:
                            type: string
                          what:
                            type: string
                        required:
                        - reason
                        - what
                        type: object
                      type: array
                    object:
                      description: Ref names an object in the cluster or a resource
                        in its cloud.
                      properties:
                        group:
                          description: Group is the API group of an owner that is
                            a custom resource. It tells Volcano's Job from the built-in
                            one.
                          type: string
                        kind:
                          type: string
                        name:
                          type: string
                        namespace:
                          type: string
                      required:
                      - kind
                      - name
                      type: object
                    summary:
                      type: string
                    transfers:
                      type: integer
                    withheld:
                      items:
                        type: string
                      type: array
                    workloadCount:
                      type: integer
                  required:
                  - object
                  - summary
                  type: object
                type: array
              workloadCount:
                description: WorkloadCount is set where Workloads holds only some
                  of them.
                type: integer
              workloads:
                items:
                  description: Ref names an object in the cluster or a resource in
                    its cloud.
                  properties:
                    group:
                      description: Group is the API group of an owner that is a custom
                        resource. It tells Volcano's Job from the built-in one.
                      type: string
                    kind:
                      type: string
                    name:
                      type: string
                    namespace:
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                type: array
            required:
            - affectedCount
            - cause
            - cluster
            - findingID
            - since
            - subject
            - summary
            type: object
          status:
            description: Progress is what has happened to an incident.
            properties:
              acknowledged:
                description: Acknowledgement is a person's word that they are on it.
                properties:
                  at:
                    format: date-time
                    type: string
                  user:
                    type: string
                required:
                - at
                - user
                type: object
              alerts:
                description: Alerts holds one for each route that the incident takes,
                  or has taken.
                items:
                  description: Alert is how an incident stands on one route. Nothing
                    in it bears on another route.
                  properties:
                    acknowledged:
                      description: Acknowledgement is a person's word that they are
                        on it.
                      properties:
                        at:
                          format: date-time
                          type: string
                        user:
                          type: string
                      required:
                      - at
                      - user
                      type: object
                    blocked:
                      description: Blocked counts the route's stuck objects.
                      type: integer
                    endedAt:
                      format: date-time
                      type: string
                    flapping:
                      description: Flapping is set while it comes back so often that
                        it is kept open, and its returns are not announced.
                      type: boolean
                    grouping:
                      description: Grouping is why an alert is in a digest, and has
                        no card until someone asks for one.
                      type: string
                    leftAt:
                      description: LeftAt is set while the cause blocks only other
                        routes' workloads, and EndedAt once that has lasted.
                      format: date-time
                      type: string
                    openedAt:
                      description: OpenedAt is when the incident came to the route,
                        or last came back.
                      format: date-time
                      type: string
                    reminded:
                      description: Reminded is set once the route has had its reminder
                        of what it was last told.
                      type: boolean
                    returns:
                      description: Returns holds the last few times at which the problem
                        came back.
                      items:
                        format: date-time
                        type: string
                      type: array
                    route:
                      type: string
                    severity:
                      description: Severity is the highest that the route's own workloads
                        have had since OpenedAt.
                      type: string
                    sharesTicket:
                      description: SharesTicket is set where a ticket that was opened
                        under another route's name serves this one too.
                      type: boolean
                    snooze:
                      description: Snooze is a person's wish to hear nothing for a
                        while. It is removed when its time is up, or the problem outgrows
                        it.
                      properties:
                        at:
                          format: date-time
                          type: string
                        blocked:
                          description: Blocked and Workloads are the alert's, as its
                            author saw it.
                          type: integer
                        until:
                          format: date-time
                          type: string
                        user:
                          type: string
                        workloads:
                          items:
                            type: string
                          type: array
                      required:
                      - at
                      - until
                      - user
                      type: object
                    told:
                      description: Told is how far a problem reached when a route
                        was last notified of it.
                      properties:
                        at:
                          format: date-time
                          type: string
                        blocked:
                          type: integer
                        namespaces:
                          description: Namespaces holds a short hash for each. It
                            is empty if they are too many.
                          items:
                            type: string
                          type: array
                      type: object
                    workloads:
                      description: Workloads holds a short hash for each of their
                        workloads. It is empty if they are too many.
                      items:
                        type: string
                      type: array
                  required:
                  - route
                  type: object
                type: array
              amongMany:
                description: AmongMany is set for an incident that opened among many
                  in its cluster, on whichever routes. That stops auto there for a
                  while.
                type: boolean
              appliedOffer:
                description: AppliedOffer is the pull request that would make the
                  last live fix permanent. It stays on offer after the finding has
                  gone.
                properties:
                  commit:
                    description: Commit gives the fields and values to put in the
                      repository, for a person who makes the change by hand.
                    type: string
                  hash:
                    description: Hash covers the cluster and the patches. A button
                      names the offer by it.
                    type: string
                  namespaces:
                    description: Namespaces are those whose teams the change is for.
                      With none, it is for all that its finding blocks.
                    items:
                      type: string
                    type: array
                  patches:
                    description: Patches holds the edits as JSON, so that they can
                      be looked for in the live target after the finding has gone.
                    type: string
                  plan:
                    description: Plan is the fix's. For advice it has only the cluster
                      and the target.
                    properties:
                      action:
                        type: string
                      changes:
                        items:
                          description: Change is one field of the target. An empty
                            value means that the field is not set.
                          properties:
                            after:
                              type: string
                            before:
                              type: string
                            field:
                              type: string
                          required:
                          - field
                          type: object
                        type: array
                      cluster:
                        type: string
                      clusterUID:
                        description: ClusterUID tells the cluster from another that
                          is later given its name. It is empty where namespaces cannot
                          be read.
                        type: string
                      generation:
                        description: Generation is the target's, where any change
                          to its spec calls for a new approval.
                        format: int64
                        type: integer
                      target:
                        description: Ref names an object in the cluster or a resource
                          in its cloud.
                        properties:
                          group:
                            description: Group is the API group of an owner that is
                              a custom resource. It tells Volcano's Job from the built-in
                              one.
                            type: string
                          kind:
                            type: string
                          name:
                            type: string
                          namespace:
                            type: string
                        required:
                        - kind
                        - name
                        type: object
                      targetID:
                        description: 'TargetID tells the target from another of the
                          same name: its UID, or its full name in the cloud.'
                        type: string
                      until:
                        description: Until is set where the changes are temporary.
                          Approving the plan then also approves its undo.
                        properties:
                          atMost:
                            description: AtMost is how long the change stays, whatever
                              becomes of the drain.
                            type: string
                          drained:
                            description: Drained names the nodes whose drain the change
                              is for.
                            items:
                              type: string
                            type: array
                        required:
                        - atMost
                        type: object
                    required:
                    - action
                    - changes
                    - cluster
                    - target
                    type: object
                  summary:
                    type: string
                required:
                - hash
                - plan
                - summary
                type: object
              approvals:
                items:
                  description: Approval is one person's approval of one plan.
                  properties:
                    at:
                      format: date-time
                      type: string
                    digest:
                      type: string
                    group:
                      description: Group is the group that made the person an approver,
                        if they are not listed themselves.
                      type: string
                    user:
                      type: string
                  required:
                  - at
                  - digest
                  - user
                  type: object
                type: array
              cards:
                description: StoredCards and StoredTicket are empty in memory, where
                  Deliveries holds every record.
                items:
                  description: Card is the stored form of a Slack message's DeliveryRecord.
                  properties:
                    channel:
                      type: string
                    content:
                      description: Content is a hash of what the card last showed.
                        It outlasts a card that someone deletes.
                      type: string
                    link:
                      description: Link is the message's address.
                      type: string
                    mentions:
                      description: Mentions is nil for a card that was posted before
                        they were recorded.
                      properties:
                        at:
                          format: date-time
                          type: string
                        ids:
                          description: IDs are the destination's ids of people and
                            groups.
                          items:
                            type: string
                          type: array
                        posts:
                          description: Posts counts the posts that have set IDs, and
                            At is the time of the last.
                          type: integer
                      required:
                      - at
                      type: object
                    postingSince:
                      description: PostingSince is set before each post and cleared
                        after it. While it is set, the post may or may not have been
                        made.
                      format: date-time
                      type: string
                    timestamp:
                      type: string
                    told:
                      description: Told is the number of the last timeline entry in
                        the thread.
                      type: integer
                  required:
                  - channel
                  type: object
                type: array
              choice:
                description: Choice holds the values that an approver last gave for
                  the fix, until it runs.
                properties:
                  findingID:
                    type: string
                  path:
                    description: Path is a transfer's new source, such as gs://bucket/folder/.
                    type: string
                  size:
                    description: Size is a claim's new size, such as 200Gi.
                    type: string
                required:
                - findingID
                type: object
              clearedAt:
                description: ClearedAt is when the cause was first found to be gone.
                  It is unset while the cause holds.
                format: date-time
                type: string
              deliveries:
                description: |-
                  Deliveries holds a record for each channel, and for each route's other receivers, once it is about to be told of the incident.
                  Slack's and the first ticket's are stored under cards and ticket instead.
                items:
                  description: |-
                    DeliveryRecord is what one destination has been told of an incident. Each kind uses the fields that it needs.
                    A channel has one for all the routes that lead to it. Any other destination has one for each.
                  properties:
                    audience:
                      description: Audience is the route that the record is for, even
                        if the incident is later routed elsewhere. A channel's has
                        none.
                      properties:
                        namespaces:
                          description: Namespaces is empty where nothing that is stuck
                            lies in one.
                          items:
                            type: string
                          type: array
                        route:
                          type: string
                      required:
                      - route
                      type: object
                    failure:
                      description: Failure is the destination's last refusal, while
                        it lasts, and what a person can do about it.
                      type: string
                    hash:
                      description: Hash is of the content that was last sent. It outlasts
                        a message that someone deletes.
                      type: string
                    id:
                      description: ID is the destination's own id for the message,
                        ticket or alert. It is set once that exists.
                      type: string
                    key:
                      description: 'Key is its name for people, such as OPS-12 or
                        #34.'
                      type: string
                    kind:
                      description: Kind names the system, such as slack.
                      type: string
                    mentions:
                      description: Mentions is nil for a message that was posted before
                        they were recorded.
                      properties:
                        at:
                          format: date-time
                          type: string
                        ids:
                          description: IDs are the destination's ids of people and
                            groups.
                          items:
                            type: string
                          type: array
                        posts:
                          description: Posts counts the posts that have set IDs, and
                            At is the time of the last.
                          type: integer
                      required:
                      - at
                      type: object
                    name:
                      description: Name is the place within that system, such as a
                        channel's id.
                      type: string
                    passedTo:
                      description: PassedTo is the later incident that has taken the
                        delivery over.
                      type: string
                    pending:
                      description: Pending is set before a write and cleared after
                        it. While it is set, the write may or may not have been made.
                      properties:
                        marker:
                          description: |-
                            Marker is a random word in the text, by which the write is recognised after a lost reply.
                            It is empty where the write carries another id.
                          type: string
                        since:
                          format: date-time
                          type: string
                        tells:
                          description: Tells is what the destination will have been
                            told once the write is made.
                          properties:
                            ending:
                              description: Phase is an incident's state in a word.
                              type: string
                            entry:
                              description: Entry is the number of the last timeline
                                entry that was sent.
                              type: integer
                            findingID:
                              type: string
                            linked:
                              description: Linked is set once the destination has
                                the address of the card.
                              type: boolean
                            openedAt:
                              format: date-time
                              type: string
                          type: object
                      required:
                      - marker
                      - since
                      - tells
                      type: object
                    requestedBy:
                      description: RequestedBy is the person who asked for the delivery,
                        and RequestedOn is the route on whose card they asked.
                      type: string
                    requestedOn:
                      type: string
                    state:
                      description: DeliveryState is the state of a ticket or an alert.
                        Each kind of destination has its own values.
                      type: string
                    told:
                      description: Checkpoint is how much of an incident a destination
                        has been told.
                      properties:
                        ending:
                          description: Phase is an incident's state in a word.
                          type: string
                        entry:
                          description: Entry is the number of the last timeline entry
                            that was sent.
                          type: integer
                        findingID:
                          type: string
                        linked:
                          description: Linked is set once the destination has the
                            address of the card.
                          type: boolean
                        openedAt:
                          format: date-time
                          type: string
                      type: object
                    url:
                      type: string
                  required:
                  - kind
                  type: object
                type: array
              ending:
                description: Ending is how and when an incident ended.
                properties:
                  at:
                    format: date-time
                    type: string
                  phase:
                    description: Phase is an incident's state in a word.
                    type: string
                required:
                - at
                - phase
                type: object
              frozen:
                description: Frozen says what can no longer be seen. A frozen incident
                  does not change, end or run fixes.
                type: string
              frozenReason:
                description: FrozenReason is why an incident is frozen.
                type: string
              healthySince:
                description: HealthySince is when the workloads were first seen with
                  nothing left to wait for.
                format: date-time
                type: string
              holds:
                description: Holds is set while a pause is in force and the incident
                  has instances that a hold could keep waiting.
                properties:
                  instances:
                    description: Instances holds the ids of those that Text names.
                    items:
                      type: string
                    type: array
                  stopped:
                    description: Stopped is set where the pause stops holds too.
                    type: boolean
                  text:
                    description: Text is a few paragraphs for people.
                    items:
                      type: string
                    type: array
                required:
                - text
                type: object
              lost:
                description: Lost holds what has run out of time since the incident
                  last became stuck. With any, it ends as Lost.
                items:
                  description: Loss is an object that stopped being stuck because
                    it ran out of time.
                  properties:
                    object:
                      description: Ref names an object in the cluster or a resource
                        in its cloud.
                      properties:
                        group:
                          description: Group is the API group of an owner that is
                            a custom resource. It tells Volcano's Job from the built-in
                            one.
                          type: string
                        kind:
                          type: string
                        name:
                          type: string
                        namespace:
                          type: string
                      required:
                      - kind
                      - name
                      type: object
                    text:
                      type: string
                  required:
                  - object
                  - text
                  type: object
                type: array
              namespaces:
                description: StoredNamespaces names the namespaces of what is stuck,
                  for kubectl get. It is empty in memory.
                type: string
              openedAt:
                description: OpenedAt is when the incident was opened, or last reopened.
                format: date-time
                type: string
              overdue:
                description: Overdue is set once people have been told that the cause
                  has cleared and the workloads are still not ready.
                type: boolean
              phase:
                description: Phase sums up the other fields.
                type: string
              pullRequest:
                description: PullRequest is set once a person has asked for one.
                properties:
                  changedAt:
                    description: ChangedAt is when State last changed.
                    format: date-time
                    type: string
                  conflicting:
                    description: Conflicting is set while an open pull request cannot
                      be merged into its base branch.
                    type: boolean
                  detail:
                    description: Detail says why it was declined, or what keeps it
                      from being opened or followed for now.
                    type: string
                  name:
                    description: Name reads like acme/deploy#12, or acme/deploy!12
                      on GitLab.
                    type: string
                  number:
                    type: integer
                  offer:
                    description: PullRequestOffer is a fix, or a step of advice, that
                      can be proposed to the repository that defines its target.
                    properties:
                      commit:
                        description: Commit gives the fields and values to put in
                          the repository, for a person who makes the change by hand.
                        type: string
                      hash:
                        description: Hash covers the cluster and the patches. A button
                          names the offer by it.
                        type: string
                      namespaces:
                        description: Namespaces are those whose teams the change is
                          for. With none, it is for all that its finding blocks.
                        items:
                          type: string
                        type: array
                      patches:
                        description: Patches holds the edits as JSON, so that they
                          can be looked for in the live target after the finding has
                          gone.
                        type: string
                      plan:
                        description: Plan is the fix's. For advice it has only the
                          cluster and the target.
                        properties:
                          action:
                            type: string
                          changes:
                            items:
                              description: Change is one field of the target. An empty
                                value means that the field is not set.
                              properties:
                                after:
                                  type: string
                                before:
                                  type: string
                                field:
                                  type: string
                              required:
                              - field
                              type: object
                            type: array
                          cluster:
                            type: string
                          clusterUID:
                            description: ClusterUID tells the cluster from another
                              that is later given its name. It is empty where namespaces
                              cannot be read.
                            type: string
                          generation:
                            description: Generation is the target's, where any change
                              to its spec calls for a new approval.
                            format: int64
                            type: integer
                          target:
                            description: Ref names an object in the cluster or a resource
                              in its cloud.
                            properties:
                              group:
                                description: Group is the API group of an owner that
                                  is a custom resource. It tells Volcano's Job from
                                  the built-in one.
                                type: string
                              kind:
                                type: string
                              name:
                                type: string
                              namespace:
                                type: string
                            required:
                            - kind
                            - name
                            type: object
                          targetID:
                            description: 'TargetID tells the target from another of
                              the same name: its UID, or its full name in the cloud.'
                            type: string
                          until:
                            description: Until is set where the changes are temporary.
                              Approving the plan then also approves its undo.
                            properties:
                              atMost:
                                description: AtMost is how long the change stays,
                                  whatever becomes of the drain.
                                type: string
                              drained:
                                description: Drained names the nodes whose drain the
                                  change is for.
                                items:
                                  type: string
                                type: array
                            required:
                            - atMost
                            type: object
                        required:
                        - action
                        - changes
                        - cluster
                        - target
                        type: object
                      summary:
                        type: string
                    required:
                    - hash
                    - plan
                    - summary
                    type: object
                  repository:
                    description: Repository is stored before the first write to it.
                      From then on the pull request may exist, even without a Number.
                    type: string
                  requestedAt:
                    format: date-time
                    type: string
                  requestedBy:
                    type: string
                  retryAt:
                    description: RetryAt is when the Git host may next be called about
                      it, after a rate limit or an outage.
                    format: date-time
                    type: string
                  state:
                    description: PullRequestState is how far a pull request has got.
                    type: string
                  unfollowed:
                    description: Unfollowed is set once Unstick stops reading it.
                    type: boolean
                  url:
                    type: string
                required:
                - changedAt
                - offer
                - requestedAt
                - requestedBy
                - state
                type: object
              pullRequestRound:
                description: PullRequestRound rises with each request for one, so
                  that a button works once.
                type: integer
              receipts:
                items:
                  description: Receipt records one attempt at a change. It is stored
                    before the write.
                  properties:
                    by:
                      description: By holds the approvers, the command line's user,
                        or AutoPolicy.
                      items:
                        type: string
                      type: array
                    detail:
                      type: string
                    endedAt:
                      format: date-time
                      type: string
                    id:
                      type: string
                    keptAt:
                      description: KeptAt is when the planned undo of a temporary
                        change was given up. Detail then says why.
                      format: date-time
                      type: string
                    offer:
                      description: Offer is a plan as it is shown to a person.
                      properties:
                        approvals:
                          description: Approvals is how many people must approve.
                          type: integer
                        asPlanned:
                          description: AsPlanned is set on an undo that was approved
                            as part of the change that it reverses.
                          type: boolean
                        barred:
                          description: Barred says why the offer cannot be approved
                            now.
                          type: string
                        check:
                          description: Check says what the plan was found to do, or
                            why that cannot be computed.
                          type: string
                        choice:
                          description: Choice holds the values that a person gave,
                            from which the plan is made again before it runs.
                          properties:
                            findingID:
                              type: string
                            path:
                              description: Path is a transfer's new source, such as
                                gs://bucket/folder/.
                              type: string
                            size:
                              description: Size is a claim's new size, such as 200Gi.
                              type: string
                          required:
                          - findingID
                          type: object
                        effects:
                          description: Effects says what the plan would do in each
                            of the first few namespaces, where the finding spans several.
                          items:
                            description: Effect is what a plan would do for the waiting
                              pods of one namespace.
                            properties:
                              namespace:
                                type: string
                              obstacle:
                                description: Obstacle says what would keep the first
                                  of the others waiting.
                                type: string
                              placed:
                                type: integer
                              waiting:
                                type: integer
                            required:
                            - namespace
                            - placed
                            - waiting
                            type: object
                          type: array
                        expect:
                          description: Expectation is what a fix is for, and what
                            must be seen afterwards for it to count as having worked.
                          properties:
                            bound:
                              type: integer
                            findingID:
                              type: string
                            placed:
                              description: Placed is how many pods should get a node,
                                on top of the Bound that the workloads have.
                              type: integer
                            pods:
                              description: Pods holds the first few of the pods that
                                wait.
                              items:
                                description: Ref names an object in the cluster or
                                  a resource in its cloud.
                                properties:
                                  group:
                                    description: Group is the API group of an owner
                                      that is a custom resource. It tells Volcano's
                                      Job from the built-in one.
                                    type: string
                                  kind:
                                    type: string
                                  name:
                                    type: string
                                  namespace:
                                    type: string
                                required:
                                - kind
                                - name
                                type: object
                              type: array
                            room:
                              description: Room is set where the fix is for low headroom.
                                Workloads are then the pools that should have it.
                              properties:
                                addresses:
                                  format: int64
                                  type: integer
                                disks:
                                  format: int64
                                  type: integer
                                nodes:
                                  format: int64
                                  type: integer
                              type: object
                            workloads:
                              items:
                                description: Ref names an object in the cluster or
                                  a resource in its cloud.
                                properties:
                                  group:
                                    description: Group is the API group of an owner
                                      that is a custom resource. It tells Volcano's
                                      Job from the built-in one.
                                    type: string
                                  kind:
                                    type: string
                                  name:
                                    type: string
                                  namespace:
                                    type: string
                                required:
                                - kind
                                - name
                                type: object
                              type: array
                          type: object
                        holds:
                          description: Holds is set where the change only buys time
                            and fixes nothing.
                          type: boolean
                        owner:
                          description: Owner is set where another tool will put the
                            change back.
                          properties:
                            commit:
                              description: Commit gives the fields and values to put
                                in the tool's source.
                              type: string
                            tool:
                              description: Tool is Argo CD, Flux, Helm or Terraform.
                              type: string
                            warning:
                              description: Warning says, in a sentence, that the change
                                will be reverted and by what.
                              type: string
                          required:
                          - commit
                          - tool
                          - warning
                          type: object
                        patchHash:
                          description: PatchHash identifies the same change as it
                            would be made in that tool's repository.
                          type: string
                        plan:
                          description: Plan is exactly what a fix changes. Approval
                            is for its hash.
                          properties:
                            action:
                              type: string
                            changes:
                              items:
                                description: Change is one field of the target. An
                                  empty value means that the field is not set.
                                properties:
                                  after:
                                    type: string
                                  before:
                                    type: string
                                  field:
                                    type: string
                                required:
                                - field
                                type: object
                              type: array
                            cluster:
                              type: string
                            clusterUID:
                              description: ClusterUID tells the cluster from another
                                that is later given its name. It is empty where namespaces
                                cannot be read.
                              type: string
                            generation:
                              description: Generation is the target's, where any change
                                to its spec calls for a new approval.
                              format: int64
                              type: integer
                            target:
                              description: Ref names an object in the cluster or a
                                resource in its cloud.
                              properties:
                                group:
                                  description: Group is the API group of an owner
                                    that is a custom resource. It tells Volcano's
                                    Job from the built-in one.
                                  type: string
                                kind:
                                  type: string
                                name:
                                  type: string
                                namespace:
                                  type: string
                              required:
                              - kind
                              - name
                              type: object
                            targetID:
                              description: 'TargetID tells the target from another
                                of the same name: its UID, or its full name in the
                                cloud.'
                              type: string
                            until:
                              description: Until is set where the changes are temporary.
                                Approving the plan then also approves its undo.
                              properties:
                                atMost:
                                  description: AtMost is how long the change stays,
                                    whatever becomes of the drain.
                                  type: string
                                drained:
                                  description: Drained names the nodes whose drain
                                    the change is for.
                                  items:
                                    type: string
                                  type: array
                              required:
                              - atMost
                              type: object
                          required:
                          - action
                          - changes
                          - cluster
                          - target
                          type: object
                        reversible:
                          type: boolean
                        summary:
                          description: Summary follows "Fix:", as in "label node a
                            with k=v".
                          type: string
                        undoNote:
                          description: UndoNote says whether and how far the fix can
                            be undone.
                          type: string
                        undoes:
                          description: Undoes is the id of the receipt that this offer
                            reverses.
                          type: string
                      required:
                      - expect
                      - plan
                      - reversible
                      - summary
                      type: object
                    operation:
                      description: Operation is the cloud's name for a write that
                        it carries out after accepting it.
                      type: string
                    outcome:
                      description: Outcome is how far a change has got.
                      type: string
                    replacement:
                      description: Replacement holds, as JSON, the objects that take
                        the place of those that the change deletes.
                      type: string
                    revertedAt:
                      description: RevertedAt is when the change was found to have
                        been put back by something else.
                      format: date-time
                      type: string
                    startedAt:
                      format: date-time
                      type: string
                    unansweredAt:
                      description: UnansweredAt is when the wait for a clear answer
                        to the write ended. The write may land later still.
                      format: date-time
                      type: string
                  required:
                  - by
                  - id
                  - offer
                  - outcome
                  - startedAt
                  type: object
                type: array
              recoveries:
                description: Recoveries holds one for each route once the cause has
                  cleared, where the workloads take several routes.
                items:
                  description: RouteRecovery is how one route's workloads are doing,
                    in an incident that teams share. It has either a WaitingFor or
                    a Verdict.
                  properties:
                    overdue:
                      description: Overdue is set once the route has been told that
                        its workloads are still not ready.
                      type: boolean
                    route:
                      type: string
                    verdict:
                      description: Verdict is the ending that these workloads alone
                        would give the incident.
                      type: string
                    waitingFor:
                      description: WaitingFor says what is not ready yet.
                      type: string
                  required:
                  - route
                  type: object
                type: array
              reminded:
                items:
                  type: string
                type: array
              round:
                description: Round rises whenever approvals are used or lapse. An
                  approval counts only in the round that it was given for.
                type: integer
              routings:
                items:
                  description: Routing is one route that an incident takes, and the
                    namespaces that put it there.
                  properties:
                    namespaces:
                      description: Namespaces is empty where nothing that is stuck
                        lies in one.
                      items:
                        type: string
                      type: array
                    route:
                      type: string
                  required:
                  - route
                  type: object
                type: array
              snooze:
                description: Snooze is a person's wish to hear nothing for a while.
                  It is removed when its time is up, or the problem outgrows it.
                properties:
                  at:
                    format: date-time
                    type: string
                  blocked:
                    description: Blocked and Workloads are the alert's, as its author
                      saw it.
                    type: integer
                  until:
                    format: date-time
                    type: string
                  user:
                    type: string
                  workloads:
                    items:
                      type: string
                    type: array
                required:
                - at
                - until
                - user
                type: object
              spans:
                description: Spans is set only in storage. In memory each sentence
                  holds its own.
                properties:
                  checksum:
                    description: Checksum covers the sentences and the items. After
                      an edit to either, every sentence is hidden from single teams.
                    type: string
                  items:
                    items:
                      description: Span is a run of words in one sentence.
                      properties:
                        end:
                          type: integer
                        field:
                          description: Field is the path to the sentence, such as
                            spec.advice[0].command.
                          type: string
                        kind:
                          description: Kind is "quoted" for another program's words,
                            and "legacy" for a sentence that was first stored without
                            spans.
                          type: string
                        namespaces:
                          description: Namespaces own the words of any other span.
                          items:
                            type: string
                          type: array
                        standIn:
                          description: StandIn is what other teams read instead.
                          type: string
                        start:
                          description: Start and End are byte offsets.
                          type: integer
                      required:
                      - end
                      - field
                      type: object
                    type: array
                required:
                - checksum
                type: object
              storm:
                description: StoredStorm and the three fields after it sum up Alerts
                  for a release that knows nothing of those. They are empty in memory.
                type: boolean
              ticket:
                description: Ticket is the stored form of a ticket's DeliveryRecord.
                properties:
                  audience:
                    description: Routing is one route that an incident takes, and
                      the namespaces that put it there.
                    properties:
                      namespaces:
                        description: Namespaces is empty where nothing that is stuck
                          lies in one.
                        items:
                          type: string
                        type: array
                      route:
                        type: string
                    required:
                    - route
                    type: object
                  destination:
                    description: Destination names the tracker that has the ticket,
                      and Audience is whom the ticket is for.
                    type: string
                  failure:
                    description: Failure is the tracker's last refusal, while it lasts,
                      and what a person can do about it.
                    type: string
                  id:
                    description: ID tells the ticket from one with the same key in
                      another repository or on another site.
                    type: string
                  key:
                    description: 'Key is the tracker''s name for the ticket, such
                      as OPS-12 or #34. It, URL and ID are set once the ticket exists.'
                    type: string
                  passedTo:
                    description: PassedTo is the later incident that has taken the
                      ticket over.
                    type: string
                  pending:
                    description: Pending is set before the ticket or a comment is
                      sent, and cleared after. While it is set, that may or may not
                      have been made.
                    properties:
                      marker:
                        description: |-
                          Marker is a random word in the text, by which the write is recognised after a lost reply.
                          It is empty where the write carries another id.
                        type: string
                      since:
                        format: date-time
                        type: string
                      tells:
                        description: Tells is what the destination will have been
                          told once the write is made.
                        properties:
                          ending:
                            description: Phase is an incident's state in a word.
                            type: string
                          entry:
                            description: Entry is the number of the last timeline
                              entry that was sent.
                            type: integer
                          findingID:
                            type: string
                          linked:
                            description: Linked is set once the destination has the
                              address of the card.
                            type: boolean
                          openedAt:
                            format: date-time
                            type: string
                        type: object
                    required:
                    - marker
                    - since
                    - tells
                    type: object
                  requestedBy:
                    description: RequestedBy is the person who asked for the ticket,
                      and Route is that of the card on which they asked.
                    type: string
                  route:
                    type: string
                  state:
                    description: DeliveryState is the state of a ticket or an alert.
                      Each kind of destination has its own values.
                    type: string
                  told:
                    description: Checkpoint is how much of an incident a destination
                      has been told.
                    properties:
                      ending:
                        description: Phase is an incident's state in a word.
                        type: string
                      entry:
                        description: Entry is the number of the last timeline entry
                          that was sent.
                        type: integer
                      findingID:
                        type: string
                      linked:
                        description: Linked is set once the destination has the address
                          of the card.
                        type: boolean
                      openedAt:
                        format: date-time
                        type: string
                    type: object
                  url:
                    type: string
                type: object
              timeline:
                items:
                  description: Entry is one line of an incident's history. Text is
                    for people; code goes by the other fields.
                  properties:
                    at:
                      format: date-time
                      type: string
                    calls:
                      description: Notify is set where the entry is meant to get people's
                        attention.
                      type: boolean
                    incident:
                      description: Incident names the other incident that made that
                        change.
                      type: string
                    number:
                      description: Number counts from 1 and keeps rising when old
                        entries are dropped.
                      type: integer
                    planHash:
                      description: PlanHash is that of the plan that the entry is
                        about, where there is no receipt.
                      type: string
                    reason:
                      description: Reason is what a timeline entry reports.
                      type: string
                    receipt:
                      description: Receipt is the id of the change that the entry
                        is about.
                      type: string
                    route:
                      description: Route is set where the entry is for that route
                        alone.
                      type: string
                    text:
                      type: string
                    user:
                      description: User is the person who did it, if any. Text then
                        follows their name.
                      type: string
                  required:
                  - at
                  - number
                  - text
                  type: object
                type: array
              unready:
                description: Unready holds the first few workloads that the cause
                  has stopped blocking and that have yet to be seen ready.
                items:
                  description: Ref names an object in the cluster or a resource in
                    its cloud.
                  properties:
                    group:
                      description: Group is the API group of an owner that is a custom
                        resource. It tells Volcano's Job from the built-in one.
                      type: string
                    kind:
                      type: string
                    name:
                      type: string
                    namespace:
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                type: array
              unseen:
                description: Unseen names the resources that were already unreadable
                  at the last diagnosis, and so do not freeze it.
                items:
                  type: string
                type: array
              unseenKeys:
                description: UnseenKeys holds the keys of the same resources, which
                  stay the same when their names are reworded.
                items:
                  type: string
                type: array
              waitingFor:
                description: WaitingFor says what is not ready yet, once the cause
                  has cleared.
                type: string
            required:
            - phase
            - round
            type: object
        required:
        - spec
        - status
        type: object
    served: true
    storage: true
    subresources: {}
