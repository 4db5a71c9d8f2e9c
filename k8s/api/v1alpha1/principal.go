package v1alpha1

import (
	"cmp"
	"encoding/json"
	"strings"
)

// Principal is a person, a group of people, or the auto policy. Two are the same only if both fields are.
// It is stored as the text that String gives.
//
// +kubebuilder:validation:Type=string
type Principal struct {
	Provider Provider `json:"-"`
	// ID means something only to the provider.
	ID string `json:"-"`
}

// Provider is the system that vouches for a principal.
type Provider string

// The providers.
const (
	ProviderSlack Provider = "Slack"
	// ProviderKubernetes is the API server of the cluster that holds the Incidents.
	ProviderKubernetes Provider = "Kubernetes"
	// ProviderLocal is the operating system on which the command line runs.
	ProviderLocal Provider = "Local"
	// ProviderPolicy is Unstick's own policy.
	ProviderPolicy Provider = "Policy"
)

// AutoPolicy makes the changes that no person approved.
var AutoPolicy = Principal{Provider: ProviderPolicy, ID: "auto"}

// parsePrincipal reads PROVIDER:ID, "auto", or a bare id, which is taken to be Slack's.
func parsePrincipal(text string) Principal {
	provider, id, qualified := strings.Cut(text, ":")
	switch {
	case text == "":
		return Principal{}
	case text == AutoPolicy.ID:
		return AutoPolicy
	case qualified:
		return Principal{Provider: Provider(provider), ID: id}
	}
	return Principal{Provider: ProviderSlack, ID: text}
}

// String gives PROVIDER:ID. The providers that predate that form keep their bare ids.
// A local user's therefore does not say whose it is, and is stored only in the command line's own journal.
func (p Principal) String() string {
	if p.IsZero() || p == AutoPolicy || p.Provider == ProviderSlack || p.Provider == ProviderLocal {
		return p.ID
	}
	return string(p.Provider) + ":" + p.ID
}

// IsZero reports whether the principal is nobody.
func (p Principal) IsZero() bool { return p == Principal{} }

// Compare orders principals by provider, and then by id.
func (p Principal) Compare(other Principal) int {
	return cmp.Or(cmp.Compare(p.Provider, other.Provider), cmp.Compare(p.ID, other.ID))
}

// MarshalJSON writes the principal as a string.
func (p Principal) MarshalJSON() ([]byte, error) { return json.Marshal(p.String()) }

// UnmarshalJSON reads what parsePrincipal does.
func (p *Principal) UnmarshalJSON(data []byte) error {
	var text string
	err := json.Unmarshal(data, &text)
	*p = parsePrincipal(text)
	return err
}
