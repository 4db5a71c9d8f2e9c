package guards

// guard says how to remove a condition that is marked in the product, and which test must then fail.
type guard struct {
	// removed is the condition's value with the guard removed.
	removed bool
	// test is the name of a test function, in whichever package declares it.
	test string
}

// guards has an entry for each marker, by its name.
var guards = map[string]guard{
	"policy.paused":                    {false, "TestEachGuardStopsTheWrite"},
	"mode off":                         {false, "TestEachGuardStopsTheWrite"},
	"a fix is no hold":                 {false, "TestAnEditedIncidentCausesNoWrite"},
	"cluster scope":                    {false, "TestEachGuardStopsTheWrite"},
	"namespace scope":                  {false, "TestEachGuardStopsTheWrite"},
	"allowlist":                        {false, "TestEachGuardStopsTheWrite"},
	"one change for each target":       {false, "TestEachGuardStopsTheWrite"},
	"ceiling":                          {false, "TestALimitNeverPassesItsCeiling"},
	"cooldown":                         {false, "TestEachGuardStopsTheWrite"},
	"budget":                           {false, "TestEachGuardStopsTheWrite"},
	"one request for a regional quota": {false, "TestClustersInOneRegionDoNotAskForAQuotaTogether"},

	"enough approvals":                    {false, "TestEachGuardStopsTheWrite"},
	"approval of this plan":               {true, "TestEachGuardStopsTheWrite"},
	"expiry":                              {false, "TestEachGuardStopsTheWrite"},
	"approval from the future":            {false, "TestAnActionsOwnExpiryReplacesThePolicys"},
	"listed approver":                     {true, "TestAGroupsMembersApproveForAsLongAsTheyAreKnownToBeInIt"},
	"team approver inside its namespaces": {false, "TestATeamsApproverApprovesNothingOutsideItsNamespaces"},
	"an action's own approvers":           {false, "TestATeamsApproverApprovesOnlyInsideItsNamespaces"},
	"group membership":                    {true, "TestWhatChangesUpToTheLastMomentStopsTheWrite"},
	"unreadable group":                    {false, "TestWhatChangesUpToTheLastMomentStopsTheWrite"},
	"auto is granted":                     {true, "TestEachGuardStopsTheWrite"},
	"auto and another tool's target":      {false, "TestAutoNeedsNoApprovalOnlyForAFixThatWillStay"},
	"auto and a reverted change":          {false, "TestAutoNeedsNoApprovalOnlyForAFixThatWillStay"},

	"plan's cluster":                 {false, "TestEachGuardStopsTheWrite"},
	"fresh plan":                     {false, "TestEachGuardStopsTheWrite"},
	"confirmed fix":                  {false, "TestAForgedEventYieldsNoFixThatCanRun"},
	"undo's values from the journal": {false, "TestAnUndoIsRefusedOnceAValueDiffers"},
	"target unchanged":               {false, "TestAnUndoIsRefusedOnceAValueDiffers"},
	"dry run":                        {false, "TestADryRunSaysWhatItWouldHaveDoneAndWritesNothing"},
	"live pause":                     {false, "TestAPauseMadeWithKubectlStopsAFixThatIsAlreadyApproved"},
	"only a hold passes a pause":     {true, "TestAPauseLetsAHoldBeApprovedAndNoFix"},
	"pause all stops holds":          {false, "TestOnlyAHoldPassesAPause"},
	"scope of a pause":               {false, "TestWhatStopsAHoldNamesEachInstanceAndWhenItIsLost"},
	"unreadable pause":               {false, "TestWhatChangesUpToTheLastMomentStopsTheWrite"},
	"last look before the write":     {false, "TestWhatChangesUpToTheLastMomentStopsTheWrite"},
	"fence":                          {true, "TestWhatChangesUpToTheLastMomentStopsTheWrite"},
	"intent before the write":        {false, "TestAfterACrashTheWorldIsReadAndNothingIsRepeated"},
	"no verdict during the write":    {false, "TestAChangeIsNotCalledFailedWhileItsWriteIsOnItsWay"},
	"replacement as planned":         {true, "TestAReplacementIsNotFinished"},
	"fixed only once seen":           {true, "TestAFixCountsOnlyOnceThePodIsPlaced"},
	"no verdict after a panic":       {false, "TestAVerifyThatPanicsLeavesTheReceiptPending"},
	"replacement is never given up":  {true, "TestAnUnfinishedReplacementIsNeverGivenUp"},
	"group of this account":          {false, "TestAnUndoDoesNotReachAGroupOfTheSameNameInAnotherAccount"},

	"Deployment unchanged since approval":       {false, "TestARollbackIsRefusedOnceTheDeploymentHasChanged"},
	"no rollback while paused":                  {false, "TestARollbackThatWouldNotWorkIsNotOfferedAndWritesNothing"},
	"no rollback to a failed revision":          {false, "TestARollbackThatWouldNotWorkIsNotOfferedAndWritesNothing"},
	"no rollback to pods that could not run":    {false, "TestARollbackThatWouldNotWorkIsNotOfferedAndWritesNothing"},
	"rollback to the Deployment's own revision": {false, "TestAnUndoNeedsTheReplicaSetThatWasRolledBackFrom"},

	"receipt never goes back":        {false, "TestALateSaveNeverMovesAReceiptBackwards"},
	"ceiling outlives pruning":       {false, "TestAFullLedgerForgetsNothingThatALimitIsCountedFrom"},
	"budget outlives pruning":        {false, "TestAFullLedgerForgetsNothingThatALimitIsCountedFrom"},
	"approval of this incident":      {true, "TestACopiedIncidentIsInert"},
	"voided approval is spent":       {true, "TestAnEditedIncidentCausesNoWrite"},
	"choice in the ledger":           {false, "TestAnEditedIncidentCausesNoWrite"},
	"undo of this incident's change": {false, "TestACopiedIncidentIsInert"},
	"receipt in the ledger":          {false, "TestAnEditedIncidentCausesNoWrite"},
	"history as the guards saw it":   {false, "TestAnIntentIsStoredOnlyOnWhatTheGuardsSaw"},
	"approval used once":             {false, "TestAnIntentIsStoredOnlyOnWhatTheGuardsSaw"},
	"button of this round":           {false, "TestANewCauseKeepsTheIncidentAndVoidsItsApprovals"},
	"resolved only once ready":       {false, "TestAnIncidentIsResolvedOnlyOnceItsPodsAreReady"},
	"frozen incident":                {false, "TestBlindIsNotResolved"},

	"vouched for by the API server": {false, "TestARequestThatTheServerDidNotVouchForCausesNoWrite"},
	"request newer than the policy": {false, "TestARequestThatTheServerDidNotVouchForCausesNoWrite"},
	"request answered once":         {false, "TestARequestThatTheServerDidNotVouchForCausesNoWrite"},
	"request still awaited":         {false, "TestARequestForAnythingButWhatWasShownCausesNoWrite"},
	"request for this incident":     {false, "TestARequestForAnythingButWhatWasShownCausesNoWrite"},
	"approvals of one provider":     {true, "TestSlackAndKubernetesApprovalsDoNotAddUp"},

	"auto and a copy":              {true, "TestACopiedIncidentIsInert"},
	"auto and no delivery":         {true, "TestAutoHoldsBackAndSaysWhy"},
	"auto and no destination":      {true, "TestAutoHoldsBackAndSaysWhy"},
	"auto and a snooze":            {false, "TestAutoHoldsBackAndSaysWhy"},
	"auto and its own storm":       {false, "TestAutoHoldsBackAndSaysWhy"},
	"auto and the cluster's storm": {false, "TestAutoHoldsBackAndSaysWhy"},
	"auto and a suspension":        {false, "TestAFixThatDidNotWorkStopsAutoInTheClusterUntilAPersonLiftsIt"},
	"auto and a repeat":            {false, "TestAutoNeverReappliesWhatWasPutBackEvenInANewIncident"},

	"lease by the monotonic clock": {false, "TestALeaderThatWasFrozenPastItsLeaseCannotWrite"},
	"lease by the server":          {false, "TestALeaderWhoseClockStoodStillAsksTheServer"},
	"a successor's lease":          {false, "TestALeaderThatWakesLeavesItsSuccessorsLeaseAlone"},
	"slow clock":                   {false, "TestAReplicaKeepsTheServersTimeWhateverItsOwn"},
	"fast clock":                   {false, "TestAReplicaKeepsTheServersTimeWhateverItsOwn"},
}
