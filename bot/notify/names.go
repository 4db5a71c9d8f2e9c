package notify

import (
	"context"
	"time"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

// Namer knows people's names.
type Namer interface {
	UserName(ctx context.Context, user v1alpha1.Principal) (string, error)
}

// nameTimeout keeps an outage of the directory from holding up a ticket or a pull request.
const nameTimeout = 2 * time.Second

// NameOf names a person for readers outside the chat system. names may be nil.
func NameOf(ctx context.Context, names Namer, user v1alpha1.Principal) string {
	if user == v1alpha1.AutoPolicy {
		return "the auto policy"
	}
	id := string(user.Provider) + " user " + user.ID
	if names != nil {
		ctx, cancel := context.WithTimeout(ctx, nameTimeout)
		defer cancel()
		if name, err := names.UserName(ctx, user); err == nil && name != "" {
			// Anyone can take any name, so the id stays.
			return name + " (" + id + ")"
		}
	}
	return id
}
