package jira

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"

	"github.com/unstick-bot/unstick/bot/ticket"
	"github.com/unstick-bot/unstick/internal/restcall"
)

const (
	transitionsPath = "/transitions"
	resolutionField = "resolution"
)

// inEnglish overrides the account's language. Data Center ignores it.
var inEnglish = http.Header{"Accept-Language": {"en"}, "X-Force-Accept-Language": {"true"}}

// screenField is a field on a transition's screen.
type screenField struct {
	Required bool
	// AllowedValues has another form for each type of field.
	AllowedValues json.RawMessage
}

type resolution struct {
	ID, Name string
	english  string
}

func (r resolution) names() []string { return []string{r.Name, r.english} }

func (f screenField) resolutions() (allowed []resolution) {
	if json.Unmarshal(f.AllowedValues, &allowed) != nil {
		return nil
	}
	return allowed
}

// englishResolutions returns the English names of the resolutions on the transitions' screens, by id.
// It reads the screens again, since a resolution, unlike a status, comes with no untranslated name.
func (t *Tracker) englishResolutions(ctx context.Context, ref ticket.Ref, steps []transition) (map[string]string, error) {
	names := map[string]string{}
	if !slices.ContainsFunc(steps, func(step transition) bool { return len(step.resolutions()) > 0 }) {
		return names, nil
	}
	offered, err := t.transitions(ctx, ref, inEnglish)
	for _, step := range offered {
		for _, resolution := range step.resolutions() {
			if resolution.ID != "" {
				names[resolution.ID] = resolution.Name
			}
		}
	}
	return names, err
}

// take sends only fields that are on the screen, since Jira refuses any other.
func (t *Tracker) take(ctx context.Context, ref ticket.Ref, step *transition, resolution string) error {
	var request struct {
		Transition struct {
			ID string `json:"id"`
		} `json:"transition"`
		Fields map[string]json.RawMessage `json:"fields,omitempty"`
	}
	request.Transition.ID, request.Fields = step.ID, map[string]json.RawMessage{}
	asCreated := map[string]json.RawMessage{}
	for id, field := range step.Fields {
		if value, set := t.settings.TransitionFields[id]; set {
			request.Fields[id] = value
		} else if value, set := t.settings.Fields[id]; set && field.Required && id != resolutionField {
			asCreated[id] = value
		}
	}
	if resolution != "" {
		request.Fields[resolutionField], _ = json.Marshal(named{resolution}) // A name always marshals.
	}
	err := t.post(ctx, pathOf(ref.Key)+transitionsPath, request, nil)
	// The values of a new ticket go only where Jira insists, since they would undo a person's edits.
	if restcall.StatusOf(err) == http.StatusBadRequest && len(asCreated) > 0 {
		maps.Copy(request.Fields, asCreated)
		return t.post(ctx, pathOf(ref.Key)+transitionsPath, request, nil)
	}
	return err
}
