package bot

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/unstick-bot/unstick/k8s/api/v1alpha1"
	"github.com/unstick-bot/unstick/test/people"
)

func TestAPauseSurvivesARestartAndShowsOnTheCard(t *testing.T) {
	p := newPodBot(t)
	click := p.opened()
	if p.bot.Pauser.Pause(t.Context(), people.Slack("U0BYSTANDER"), "") == nil || p.bot.Pauser.Restrictions() != "" {
		t.Fatal("someone who is no approver paused changes")
	}
	p.must(p.bot.Pauser.Pause(t.Context(), people.Slack("U0FIRST"), ""))
	if p.bot.Pauser.Resume(t.Context(), people.Slack("U0BYSTANDER")) == nil {
		t.Fatal("someone who is no approver resumed changes")
	}
	p.restart()
	p.bot.Pauser.Refresh(t.Context())
	p.runFor(time.Second)
	if barred := p.first().Spec.Offers[0].Barred.String(); !strings.Contains(barred, "paused (by U0FIRST") || !strings.HasPrefix(p.bot.Pauser.Restrictions(), "All changes are paused") {
		t.Errorf("the card says %q, and the status %q", barred, p.bot.Pauser.Restrictions())
	}
	p.mustRefuse(click, "paused")
	p.mustHavePatched(0)

	p.must(p.bot.Pauser.Resume(t.Context(), people.Slack("U0SECOND")))
	p.runFor(time.Second)
	p.must(p.bot.Approvals.Approve(t.Context(), click))
	p.runFor(time.Second)
	p.mustHavePatched(1)
}

func TestAPauseMadeWithKubectlStopsAFixThatIsAlreadyApproved(t *testing.T) {
	p := newPodBot(t)
	p.must(p.bot.Approvals.Approve(t.Context(), p.opened()))
	p.must(p.server.Apply(`{apiVersion: v1, kind: ConfigMap, metadata: {name: unstick-pause, namespace: unstick}}`))
	p.actOn(p.first())
	p.only(v1alpha1.PhaseStuck)
	p.mustHaveSaid("all changes are paused")
	p.mustHavePatched(0)
}

func TestAPauseThatCannotBeReadCountsAsOne(t *testing.T) {
	p := newPodBot(t)
	click := p.opened()
	p.server.Refuse("configmaps", http.StatusForbidden)
	p.bot.Pauser.Refresh(t.Context())
	p.mustRefuse(click, "whether they are paused")
	p.mustHavePatched(0)
}

type oneGroup struct {
	Directory
	members []string
	err     error
}

func (g *oneGroup) InGroup(_ context.Context, _, user v1alpha1.Principal) (bool, error) {
	return slices.Contains(g.members, user.ID), g.err
}

func TestAGroupsMembersApproveForAsLongAsTheyAreKnownToBeInIt(t *testing.T) {
	p := newPodBot(t)
	group := &oneGroup{}
	p.policy.Approvers = people.Group("S0ONCALL")
	p.configure(func(o *Options) { o.Directory = group })
	click := p.opened()
	p.mustRefuse(click, "not listed")
	group.members, group.err = []string{click.User.ID}, errors.New("ratelimited")
	p.mustRefuse(click, "cannot tell who is in")

	group.err = nil
	p.must(p.bot.Approvals.Approve(t.Context(), click))
	group.members = nil
	p.actOn(p.only(v1alpha1.PhaseApproved))
	p.mustHavePatched(0)

	group.members = []string{click.User.ID}
	p.must(p.clickLast(p.only(v1alpha1.PhaseStuck)))
	group.err = errors.New("ratelimited")
	if reconcile(t.Context(), p.bot, p.first()) == nil {
		t.Error("the group could not be read, and that was no error")
	}
	p.mustHavePatched(0)
	group.err = nil
	p.actOn(p.only(v1alpha1.PhaseApproved))
	p.mustHavePatched(1)
}
