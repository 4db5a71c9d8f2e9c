package faults

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"
)

const fullRuns = 215

var (
	patienceFlag = flag.Duration("patience", 4*time.Minute, "how long a run may wait for any one thing; only a failing run spends it")
	binaryFlag   = flag.String("binary", "", "the absolute path of a binary to try, in place of one built from this tree")
)

// TestEachKindOfFault is the short version. It has every action, and one fault of each kind.
func TestEachKindOfFault(t *testing.T) {
	var scripts []script
	add := func(scenario *scenario, kind *kind, side side, at *step, phase phase) {
		scripts = append(scripts, script{len(scripts) + 1, scenario, fault{kind, side, at, phase}})
	}
	add(extendLaunch, longFreeze, after, fence, fixPhase)
	add(restartTransfer, kill, after, theWrite, fixPhase)
	add(raiseGKEPool, kill, after, ticketCreation, fixPhase)
	add(abandonLaunch, lostReply, after, cardPost, fixPhase)
	add(raiseManagedGroup, slowStandby, after, approvalShown, fixPhase)
	add(completeLaunch, slackFailing, before, cardEdit, fixPhase)
	add(widenNodePool, expiredCredentials, before, theWrite, fixPhase)
	add(labelNode, apiRestart, after, intentStored, fixPhase)
	add(requestAWSQuota, lostReply, after, theWrite, fixPhase)
	add(enableAutoprovisioning, brokenWatches, after, approvalShown, fixPhase)
	add(raiseNodePoolLimit, expiredWatches, after, theWrite, fixPhase)
	add(addZone, droppedSocket, after, approvalShown, fixPhase)
	add(uncordonNode, redelivery, after, theWrite, undoPhase)
	add(requestGCPQuota, slackLimited, before, cardPost, fixPhase)
	add(raiseGKELimit, contest, before, press, undoPhase)
	add(grantBucket, editOtherField, before, theWrite, fixPhase)
	add(addReplica, lostReply, after, theWrite, undoPhase)
	add(deletePod, stalledWatch, after, approvalShown, fixPhase)
	add(labelNode, unseenPod, before, approvalShown, fixPhase)
	// How long a failover takes is only reported here, since a loaded machine may stall for any time.
	t.Log(summarise(newBench(t).playAll(t, scripts, len(scripts))))
}

// summarise ends with the line of counts.
func summarise(results []result) string {
	total := verdict{}
	var failovers []time.Duration
	var writes, unstruck, unfinished int
	for _, each := range results {
		for kind, instances := range each.verdict {
			total[kind] = append(total[kind], instances...)
		}
		if each.failover > 0 {
			failovers = append(failovers, each.failover)
		}
		if !each.struck {
			unstruck++
		}
		if !each.finished {
			unfinished++
		}
		writes += each.writes
	}
	text := fmt.Sprintf("%d writes accepted; %d failovers", writes, len(failovers))
	if slices.Sort(failovers); len(failovers) > 0 {
		text += fmt.Sprintf(", median %.1f s, longest %.1f s", failovers[len(failovers)/2].Seconds(), slices.Max(failovers).Seconds())
	}
	return fmt.Sprintf("%s\n%d runs: %s, %d faults not dealt, %d runs unfinished", text, len(results), total, unstruck, unfinished)
}
