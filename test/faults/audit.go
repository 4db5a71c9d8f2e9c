package faults

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// auditPolicy logs every write, with the stored object for Incidents and for the kinds that an action can change.
// A binding is also logged as it arrives, so that killing the API server cannot lose one that took effect.
const auditPolicy = `
apiVersion: audit.k8s.io/v1
kind: Policy
omitManagedFields: true
rules:
- {level: None, verbs: [get, list, watch]}
- {level: None, resources: [{group: "", resources: [events]}, {group: events.k8s.io}]}
- {level: Metadata, resources: [{group: "", resources: [pods/binding]}]}
- level: RequestResponse
  omitStages: [RequestReceived]
  resources:
  - {group: "", resources: [nodes, nodes/status, persistentvolumeclaims]}
  - {group: apps, resources: [deployments, deployments/status, deployments/scale]}
  - {group: unstick-bot.github.io}
  - {group: karpenter.sh}
  - {group: datalayer.gke.io}
- {level: Metadata, omitStages: [RequestReceived]}
`

// auditEntry is one line of the API server's audit log.
type auditEntry struct {
	At        time.Time `json:"requestReceivedTimestamp"`
	Verb      string    `json:"verb"`
	URI       string    `json:"requestURI"`
	UserAgent string    `json:"userAgent"`
	Object    struct {
		Resource, Subresource, Namespace, Name string
	} `json:"objectRef"`
	Status   struct{ Code int } `json:"responseStatus"`
	Request  json.RawMessage    `json:"requestObject"`
	Response json.RawMessage    `json:"responseObject"`
}

// runSuffix ends the name of everything that belongs to one run, its replicas included.
var runSuffix = regexp.MustCompile(`-r\d{3,}\b`)

// agentPrefix begins the user agent that a proxy gives to its replica's requests. The replica's name follows.
const agentPrefix = "unstick/"

// replica returns "" for a request that anything else made.
func (e auditEntry) replica() string {
	if name, isReplica := strings.CutPrefix(e.UserAgent, agentPrefix); isReplica {
		return name
	}
	return ""
}

func (e auditEntry) accepted() bool { return succeeded(e.Status.Code) }

func succeeded(status int) bool {
	return status >= http.StatusOK && status < http.StatusMultipleChoices
}

func (e auditEntry) dryRun() bool { return isDryRun(e.URI, e.Request) }

// isDryRun also looks in the body, where a deletion has its options.
func isDryRun(uri string, body []byte) bool {
	return strings.Contains(uri, "dryRun=") || strings.Contains(string(body), `"dryRun":[`)
}

// isOwnRecord reports whether a resource is one in which the bot keeps its own state.
func isOwnRecord(resource string) bool {
	return slices.Contains([]string{"incidents", "approvalrequests", "configmaps", "leases", "events"}, resource)
}

// notAuthored matches what the API server and its controllers keep in an object.
var notAuthored = regexp.MustCompile(`^(status\.|metadata\.(uid|resourceVersion|generation|creationTimestamp|deletion|finalizers|annotations\.(pv|volume)\.))`)

// clusterWrites returns each attempt by a replica to change anything but its own records.
func clusterWrites(audit []auditEntry) []write {
	var writes []write
	stored := map[string]fields{}
	for _, entry := range audit {
		if entry.dryRun() || isOwnRecord(entry.Object.Resource) {
			continue
		}
		object := entry.Object.Resource + "/" + runSuffix.ReplaceAllString(entry.Object.Name, "")
		changes := fields{}
		switch {
		case !entry.accepted():
		case entry.Verb == "delete" || entry.Response == nil:
			changes[object] = entry.Verb
		case entry.Object.Subresource == "scale":
			// It can change nothing else.
			changes[object+" spec.replicas"] = flatten(entry.Response, notAuthored)["spec.replicas"]
		default:
			now := flatten(entry.Response, notAuthored)
			for path, value := range now.since(stored[object]) {
				changes[object+" "+path] = value
			}
			stored[object] = now
		}
		if entry.replica() != "" {
			writes = append(writes, write{
				at: entry.At, by: entry.replica(), step: entry.Verb + " " + object, accepted: entry.accepted(), changes: changes,
			})
		}
	}
	return writes
}

// leaderAt returns the replica that had last written the lease.
func leaderAt(audit []auditEntry, moment time.Time) string {
	for _, entry := range slices.Backward(audit) {
		if entry.Object.Resource == "leases" && entry.accepted() && !entry.dryRun() && entry.At.Before(moment) {
			return entry.replica()
		}
	}
	return ""
}

// version is an Incident as the API server stored it at one moment.
type version struct {
	at time.Time
	v1alpha1.Incident
}

// incidentVersions returns the versions of each Incident, oldest first.
func incidentVersions(audit []auditEntry) (map[string][]version, error) {
	versions := map[string][]version{}
	for _, entry := range audit {
		if entry.Object.Resource != "incidents" || !entry.accepted() || entry.Verb == "delete" {
			continue
		}
		stored := version{at: entry.At}
		if err := json.Unmarshal(entry.Response, &stored.Incident); err != nil {
			return nil, err
		}
		versions[stored.Name] = append(versions[stored.Name], stored)
	}
	return versions, nil
}
