// Package servicenow keeps tickets as incidents of a ServiceNow instance, through its Table API.
package servicenow

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/unstick-bot/unstick/internal/restcall"
)

// Settings name an instance, and say how its incidents are filled in.
type Settings struct {
	URL string `json:"url"`
	// Username makes the token that user's password. Without one it is an API key.
	Username string `json:"username"`
	// Fields are set on each new incident, by column name.
	Fields map[string]string `json:"fields"`
	// CloseCode is for an incident that was resolved, and UnfixedCloseCode for one that ended in any other way.
	CloseCode        string `json:"closeCode"`
	UnfixedCloseCode string `json:"unfixedCloseCode"`
}

// OwnFields are the columns that Unstick sets itself.
var OwnFields = []string{"short_description", "description", "correlation_id", "correlation_display", "state", "work_notes"}

// Tracker is a ticket.Tracker.
type Tracker struct {
	settings Settings
	http     *http.Client
}

const (
	apiKeyHeader = "X-Sn-Apikey"
	// tablePath names version 2, in which a query with no match is an empty list and not a 404.
	tablePath = "/api/now/v2/table/incident"
	maxReply  = 16 << 20
)

// New opens no connection.
func New(settings Settings, token restcall.Token) *Tracker {
	settings.URL = strings.TrimSuffix(settings.URL, "/")
	settings.CloseCode = cmp.Or(settings.CloseCode, "Solution provided")
	settings.UnfixedCloseCode = cmp.Or(settings.UnfixedCloseCode, "No resolution provided")
	return &Tracker{settings, restcall.NewHTTPClient(token, func(request *http.Request, token string) {
		if settings.Username != "" {
			request.SetBasicAuth(settings.Username, token)
		} else {
			request.Header.Set(apiKeyHeader, token)
		}
	})}
}

// row is an incident. ServiceNow leaves out each column that the user may not read.
type row struct {
	ID            string  `json:"sys_id"`
	Number        string  `json:"number"`
	State         string  `json:"state"`
	CorrelationID *string `json:"correlation_id"`
	WorkNotes     *string `json:"work_notes"`
}

const columns = "sys_id,number,state,correlation_id,work_notes"

// Reach confirms that the user may read incidents.
func (t *Tracker) Reach(ctx context.Context) error {
	_, err := t.list(ctx, url.Values{"sysparm_limit": {"1"}})
	return err
}

// Check cannot learn whether the user may write, which ServiceNow shows only on a write.
func (t *Tracker) Check(ctx context.Context) error {
	rows, err := t.list(ctx, url.Values{"sysparm_limit": {"1"}})
	if err == nil && len(rows) > 0 && (rows[0].CorrelationID == nil || rows[0].WorkNotes == nil) {
		return errColumnsHidden
	}
	return err
}

const giveRole = "give the user the role itil or sn_incident_write"

var errColumnsHidden = restcall.Refuse("ServiceNow hides an incident's state, correlation_id or work_notes from the user; " + giveRole)

func (t *Tracker) list(ctx context.Context, query url.Values) (rows []row, err error) {
	// Counting a large table takes far longer than reading one row.
	query.Set("sysparm_no_count", "true")
	err = t.call(ctx, http.MethodGet, "", query, nil, &rows)
	return rows, err
}

// call decodes the reply's result. id is empty for the table as a whole.
func (t *Tracker) call(ctx context.Context, method, id string, query url.Values, values map[string]string, result any) error {
	address := t.settings.URL + tablePath
	if id != "" {
		address += "/" + url.PathEscape(id)
	}
	query.Set("sysparm_fields", columns)
	var content []byte
	if values != nil {
		content, _ = json.Marshal(values) // Strings always encode.
	}
	request, err := http.NewRequestWithContext(ctx, method, address+"?"+query.Encode(), bytes.NewReader(content))
	if err != nil {
		return err
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("Content-Type", "application/json")
	response, err := t.http.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var reply struct {
		Result json.RawMessage
		Error  struct{ Message, Detail string }
		// Message is that of a gateway in front of the instance.
		Message string
	}
	err = json.NewDecoder(io.LimitReader(response.Body, maxReply)).Decode(&reply)
	if response.StatusCode >= http.StatusMultipleChoices {
		message := cmp.Or(strings.TrimSpace(reply.Error.Message+" "+reply.Error.Detail), reply.Message)
		if key := response.Request.Header.Get(apiKeyHeader); key != "" {
			message = strings.ReplaceAll(message, key, "[token]")
		}
		return restcall.Failure{Response: response, Message: message, Hint: hintFor(response.StatusCode)}.Err("ServiceNow")
	}
	if err != nil || json.Unmarshal(reply.Result, result) != nil {
		return errors.New("the answer of ServiceNow is not the JSON of its API; check servicenow.url, and that the instance is awake")
	}
	return nil
}

func hintFor(status int) string {
	switch status {
	case http.StatusUnauthorized:
		return "replace the token, or check servicenow.username and that the user has the role snc_basic_auth_api_access"
	case http.StatusForbidden:
		return giveRole + ", and put what the instance requires in servicenow.fields, servicenow.closeCode or servicenow.unfixedCloseCode"
	}
	return "check servicenow.url and servicenow.fields"
}
