package state

// AWSSaved is what saved AWS CLI output holds. A nil field was not saved; an empty one was saved and has nothing.
type AWSSaved struct {
	// Groups are ordered by name, and may include those of other clusters.
	Groups []AWSGroup
	// Hooks and Activities are keyed by group. The CLI's empty list does not say which group
	// it is about, and is kept under awsUnnamedGroup. Read them with HooksOf and ActivitiesOf.
	Hooks      map[string][]AWSHook
	Activities map[string][]AWSActivity
	// InstanceTypes are ordered by name, and may be only some of the region's unless AllInstanceTypes is set.
	InstanceTypes    []AWSInstanceType
	AllInstanceTypes bool
	// NodeGroups are in the order in which they were read.
	NodeGroups []AWSSavedNodeGroup
	// Subnets are ordered by id.
	Subnets []AWSSubnet
}

// AWSSavedNodeGroup is a managed node group, and the cluster that it is in.
type AWSSavedNodeGroup struct {
	Cluster string
	AWSNodeGroup
}

// awsUnnamedGroup is the key of an empty list that names no group.
const awsUnnamedGroup = ""

// HooksOf gives a group's hooks by name, and whether they were saved.
func (s AWSSaved) HooksOf(group string) ([]AWSHook, bool) {
	return awsSavedFor(group, s.Groups, s.Hooks)
}

// ActivitiesOf gives a group's activities, newest first, and whether they were saved.
func (s AWSSaved) ActivitiesOf(group string) ([]AWSActivity, bool) {
	return awsSavedFor(group, s.Groups, s.Activities)
}

// awsSavedFor gives an unnamed empty list to a group only when it cannot be about another.
func awsSavedFor[T any](name string, groups []AWSGroup, lists map[string][]T) ([]T, bool) {
	if list, saved := lists[name]; saved {
		return list, true
	}
	for _, other := range groups {
		if _, saved := lists[other.Name]; !saved && other.Name != name {
			return nil, false
		}
	}
	_, saved := lists[awsUnnamedGroup]
	return nil, saved
}
