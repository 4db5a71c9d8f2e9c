package doctor

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"go.uber.org/zap"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/unstick-bot/unstick/bot/slack/client"
	"github.com/unstick-bot/unstick/deploy"
	"github.com/unstick-bot/unstick/internal/text"
	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
)

func (d Doctor) checkSlack(ctx context.Context) []Result {
	settings, err := d.Config.Slack.Settings()
	switch {
	case err != nil:
		return []Result{resultOf("Slack", "", err)}
	case settings == nil && d.Config.Slack.Channel == "":
		return []Result{{
			Verdict: Skipped, Subject: "Slack", Detail: "not configured, so the bot only logs and keeps Incidents; see docs/slack.md",
		}}
	case settings == nil:
		err := errors.New("there is a channel but no tokens, so nothing is posted; " +
			"set SLACK_BOT_TOKEN and SLACK_APP_TOKEN, which the chart takes from those keys of the Secret that tokenSecret names")
		return []Result{resultOf("Slack", "", err)}
	}

	api := client.New(*settings, zap.NewNop())
	installation, err := api.Installation(ctx)
	results := append([]Result{resultOf("Slack: bot token", "workspace "+installation.Workspace, err)}, checkSocket(ctx, api)...)
	if err != nil {
		return results
	}
	lacking := checkScopes(installation.Scopes)
	results = append(results, resultOf("Slack: scopes", "granted", lacking))
	for _, route := range d.Config.AllRoutes() {
		channel, _ := route.Receiver(v1alpha1.KindSlack)
		name, err := api.CheckChannel(ctx, channel.Name)
		if err != nil {
			err = fmt.Errorf("%s: %w", channel.Name, err)
		}
		results = append(results, resultOf("Slack: route "+route.Name, "the bot is in #"+name, err))
	}
	if lacking != nil {
		return results
	}
	return append(results, d.checkPeople(ctx, client.NewDirectory(api, time.Now))...)
}

func checkSocket(ctx context.Context, api *client.Client) []Result {
	address, err := api.CheckAppToken(ctx)
	results := []Result{resultOf("Slack: app token", "accepted", err)}
	if err != nil {
		return results
	}
	return append(results, resultOf("Slack: socket", "connected", client.CheckSocket(ctx, address)))
}

// checkPeople looks up each approver and mention, since a wrong ID would otherwise show only when someone has to approve.
func (d Doctor) checkPeople(ctx context.Context, directory *client.Directory) (results []Result) {
	approvers := sets.New[string]()
	for _, approver := range d.Config.AllApprovers() {
		if approver.Provider == v1alpha1.ProviderSlack {
			approvers.Insert(approver.ID)
		}
	}
	ids := sets.New[string]()
	for _, route := range d.Config.Routes {
		ids.Insert(route.Mention...)
	}
	for _, id := range sets.List(ids.Union(approvers)) {
		who, err := identify(ctx, directory, id, approvers.Has(id))
		if err != nil {
			err = fmt.Errorf("%w; check it under approvers and mention, against the ID in the person's or group's profile", err)
		}
		results = append(results, resultOf("Slack: "+id, who, err))
	}
	return results
}

func identify(ctx context.Context, directory *client.Directory, id string, approves bool) (string, error) {
	if !client.IsGroupID(id) {
		return directory.CheckUser(ctx, id, approves)
	}
	size, err := directory.CheckGroup(ctx, id)
	return "a user group of " + text.Count(size, "member"), err
}

func checkScopes(granted []string) error {
	needed, err := deploy.SlackScopes()
	if err != nil {
		return err
	}
	if missing := without(needed, granted); len(missing) > 0 {
		return fmt.Errorf("the app lacks %s; paste deploy/slack-manifest.yaml into its App Manifest page, and install it again",
			strings.Join(missing, ", "))
	}
	return nil
}
