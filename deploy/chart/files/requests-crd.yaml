---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: approvalrequests.unstick-bot.github.io
spec:
  group: unstick-bot.github.io
  names:
    kind: ApprovalRequest
    listKind: ApprovalRequestList
    plural: approvalrequests
    singular: approvalrequest
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.incident
      name: Incident
      type: string
    - jsonPath: .spec.user
      name: User
      type: string
    - jsonPath: .status.answer
      name: Answer
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          ApprovalRequest asks the bot to record a Kubernetes user's approval. It is a resource of its own, so that whoever may approve
          needs no right to write an Incident. The bot answers it once, and later deletes it.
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
            description: RequestedApproval names what a person was shown. It carries
              none of the plan's values.
            properties:
              incident:
                maxLength: 253
                type: string
              incidentUID:
                description: |-
                  UID is a type that holds unique ID values, including UUIDs.  Because we
                  don't ONLY use UUIDs, this is an alias to string.  Being a type captures
                  intent and helps make sure that UIDs and names do not get conflated.
                minLength: 1
                type: string
              planHash:
                maxLength: 64
                type: string
              round:
                type: integer
              user:
                description: User is the caller's name in Kubernetes. The admission
                  policy refuses any other.
                maxLength: 1024
                type: string
            required:
            - incident
            - incidentUID
            - planHash
            - round
            - user
            type: object
            x-kubernetes-validations:
            - message: an approval is never changed
              rule: self == oldSelf
          status:
            description: RequestStatus is the bot's answer. It is empty until there
              is one.
            properties:
              answer:
                description: RequestAnswer is what the bot did with a request.
                type: string
              reason:
                description: Reason says why the approval was not recorded.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
