package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Digests is the content of the ConfigMap unstick-digests.
type Digests struct {
	Items []Digest `json:"items,omitempty"`
}

// Digest is one Slack message that stands for many incidents.
type Digest struct {
	ID   string     `json:"id"`
	Kind DigestKind `json:"kind"`
	// Route is empty for a digest of the whole channel.
	Route string `json:"route,omitempty"`
	Card  Card   `json:"card"`
	// Members hold an incident's name, "@", and the Unix time of the opening that is meant.
	Members   []string    `json:"members"`
	StartedAt metav1.Time `json:"startedAt"`
	JoinedAt  metav1.Time `json:"joinedAt"`
	// Told is set for a route's digest.
	Told *DigestTold `json:"told,omitempty"`
}

// DigestTold is what a digest's posts have said. What only an edit has added is not in it.
type DigestTold struct {
	// Blocked counts the objects that were stuck.
	Blocked int `json:"blocked"`
	// Topics holds a short hash for each cause in each namespace.
	Topics []string `json:"topics,omitempty"`
	// Updates counts the replies that have become due, and UpdatedAt is when the last did. The card's Told counts those posted.
	Updates int `json:"updates,omitempty"`
	// +optional
	UpdatedAt metav1.Time `json:"updatedAt,omitzero"`
}

// DigestKind is why incidents were put together.
type DigestKind string

// The kinds.
const (
	// StormDigest holds incidents that opened among many.
	StormDigest DigestKind = "storm"
	// MissedDigest holds incidents that ended before Slack could be told of them.
	MissedDigest DigestKind = "missed"
)
