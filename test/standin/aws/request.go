package aws

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The services, by the names that both signatures and IAM use.
const (
	autoScalingService = "autoscaling"
	ec2Service         = "ec2"
	eksService         = "eks"
	iamService         = "iam"
	// CloudWatch alone is signed by another name, "monitoring".
	metricsService = "cloudwatch"
	quotasService  = "servicequotas"
	stsService     = "sts"
)

// request is a call in any of the protocols, with its parameters flattened as Query does.
type request struct {
	accessKey, region string
	service, name     string
	action            string
	params            map[string]string
}

var credentialScope = regexp.MustCompile(`^AWS4-HMAC-SHA256 Credential=([^/]+)/\d{8}/([^/]+)/([^/]+)/aws4_request`)

var eksRoutes = map[string]*regexp.Regexp{
	"DescribeCluster":       regexp.MustCompile(`^GET /clusters/(?P<cluster>[^/]+)$`),
	"DescribeNodegroup":     regexp.MustCompile(`^GET /clusters/(?P<cluster>[^/]+)/node-groups/(?P<nodegroupName>[^/]+)$`),
	"UpdateNodegroupConfig": regexp.MustCompile(`^POST /clusters/(?P<cluster>[^/]+)/node-groups/(?P<nodegroupName>[^/]+)/update-config$`),
	"DescribeUpdate":        regexp.MustCompile(`^GET /clusters/(?P<cluster>[^/]+)/updates/(?P<updateId>[^/]+)$`),
}

func parseRequest(r *http.Request) (*request, error) {
	scope := credentialScope.FindStringSubmatch(r.Header.Get("Authorization"))
	if scope == nil {
		return nil, errors.New("the request is not signed")
	}
	if err := r.ParseForm(); err != nil {
		return nil, err
	}
	parsed := &request{accessKey: scope[1], region: scope[2], service: scope[3], params: map[string]string{}}
	for name := range r.Form {
		parsed.params[name] = r.Form.Get(name)
	}
	switch parsed.service {
	case eksService:
		parsed.routeEKS(r.Method + " " + r.URL.Path)
	case "monitoring":
		if err := parsed.parseCBOR(r); err != nil {
			return nil, err
		}
	case quotasService:
		parsed.name = strings.TrimPrefix(r.Header.Get("X-Amz-Target"), "ServiceQuotasV20190624.")
	default:
		parsed.name = parsed.params["Action"]
		delete(parsed.params, "Action")
		delete(parsed.params, "Version")
	}
	parsed.action = parsed.service + ":" + parsed.name
	if strings.Contains(r.Header.Get("Content-Type"), "json") {
		var body map[string]any
		if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
			return nil, err
		}
		parsed.flatten("", body)
	}
	return parsed, nil
}

func (r *request) routeEKS(route string) {
	r.name = route
	for name, pattern := range eksRoutes {
		if match := pattern.FindStringSubmatch(route); match != nil {
			r.name = name
			for i, param := range pattern.SubexpNames()[1:] {
				r.params[param] = match[i+1]
			}
		}
	}
}

func (r *request) flatten(prefix string, object map[string]any) {
	for name, value := range object {
		if nested, ok := value.(map[string]any); ok {
			r.flatten(prefix+name+".", nested)
		} else {
			r.params[prefix+name] = fmt.Sprint(value)
		}
	}
}

// describe leaves out the idempotency token, which differs on every run.
func (r *request) describe() string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(r.params)) {
		if name != "clientRequestToken" {
			pairs = append(pairs, name+"="+r.params[name])
		}
	}
	return strings.Join(pairs, " ")
}

// list reads prefix.1, prefix.2 and so on.
func (r *request) list(prefix string) []string {
	var values []string
	for {
		value, present := r.params[fmt.Sprintf("%s.%d", prefix, len(values)+1)]
		if !present {
			return values
		}
		values = append(values, value)
	}
}

// paging is an operation's rules for page sizes.
type paging struct {
	sizeParam          string
	least, usual, most int
}

// pageOf cuts out the page that the request asks for, and gives the next one's token.
func pageOf[T any](s *Server, r *request, rules paging, items []T) ([]T, string, *apiError) {
	size, start := rules.usual, 0
	var err error
	if asked, present := r.params[rules.sizeParam]; present {
		if size, err = strconv.Atoi(asked); err != nil || size < rules.least || size > rules.most {
			return nil, "", r.invalid("%s must be between %d and %d", rules.sizeParam, rules.least, rules.most)
		}
	}
	if token, present := r.params["NextToken"]; present {
		if _, err = fmt.Sscanf(token, r.name+"-%d", &start); err != nil || start < 0 {
			return nil, "", badRequest("InvalidNextToken", "The token '%s' is invalid", token)
		}
	}
	if s.options.PageSize > 0 {
		size = min(size, s.options.PageSize)
	}
	items = items[min(start, len(items)):]
	if len(items) <= size {
		return items, "", nil
	}
	return items[:size], fmt.Sprintf("%s-%d", r.name, start+size), nil
}
