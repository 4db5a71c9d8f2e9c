package config_test

import (
	"strings"
	"testing"

	"github.com/unstick-bot/unstick/cmd/config"
)

func TestMistakesInReceiversNameTheirField(t *testing.T) {
	for file, want := range map[string]string{
		"receivers: [{pagerduty: {}}]":                                                              "receivers[0].name",
		"receivers: [{name: a, pagerduty: null}]":                                                   "pagerduty: {}",
		"receivers: [{name: a, pagerduty: {}, webhook: {url: 'https://h'}}]":                        "give one of",
		"receivers: [{name: slack, pagerduty: {}}]":                                                 "already names",
		"receivers: [{name: a, pagerduty: {}}, {name: a, pagerduty: {}}]":                           "receivers[1].name",
		"receivers: [{name: a, pagerduty: {}, tokenEnv: secret}]":                                   "receivers[0].tokenEnv",
		"receivers: [{name: a, pagerduty: {url: 'http://p.example'}}]":                              "must be https",
		"receivers: [{name: a, webhook: {}}]":                                                       "webhook.url",
		"receivers: [{name: a, webhook: {url: 'ftp://h.example'}}]":                                 "must start with",
		"receivers: [{name: a, webhook: {url: 'https://h.example/?key=secret'}}]":                   "no query",
		"receivers: [{name: a, alertmanager: {}}]":                                                  "alertmanager.urls",
		"receivers: [{name: a, alertmanager: {urls: ['http://am']}, tokenEnv: AM}]":                 "urls[0]: the token is sent there",
		"receivers: [{name: a, alertmanager: {urls: ['https://am'], username: bot}}]":               "alertmanager.username",
		"receivers: [{name: a, alertmanager: {urls: ['http://am'], heartbeat: 1s}}]":                "alertmanager.heartbeat",
		"tickets: [{name: a, servicenow: {}}]":                                                      "servicenow.url",
		"tickets: [{name: a, servicenow: {url: 'https://now.example', fields: {state: 'Closed'}}}]": "servicenow.fields",
	} {
		_, err := config.Load(write(t, file))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %q and no secret", file, err, want)
		}
	}
}

func TestARouteLeadsToItsNamedReceiversWithoutSlack(t *testing.T) {
	c := mustLoad(t, `
receivers: [{name: pager, pagerduty: {}}, {name: am, alertmanager: {urls: ['http://am:9093']}}]
routes: [{name: all, receivers: [{name: pager, minSeverity: critical}, {name: am}]}]`)
	var got []string
	for _, receiver := range c.AllRoutes()[0].Receivers {
		got = append(got, receiver.String()+" "+string(receiver.MinSeverity))
	}
	if got := strings.Join(got, ", "); got != "pagerduty/pager critical, alertmanager/am " {
		t.Errorf("got %q", got)
	}
}
