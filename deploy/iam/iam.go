// Package iam holds the cloud permissions that Unstick needs, as the files that people install, and checks an identity against them.
//
// Each cloud has a file for reading, and one named after each action that writes to that cloud.
package iam

import (
	"embed"
	"io/fs"
	"path"
	"slices"
	"strings"
)

//go:embed gcp/*.yaml aws/*.json
var files embed.FS

// The files that belong to no action.
const (
	Read = "read"
	// ReadBucket is Google Cloud's, for each bucket that transfers and mounts use.
	ReadBucket = "read-bucket"
	// Doctor is AWS's, and lets CheckAWS judge the writes.
	Doctor = "doctor"
)

// ForHeadroom reports whether the permission is one of Read's that no diagnosis needs.
func ForHeadroom(permission string) bool {
	return slices.Contains([]string{"cloudwatch:GetMetricData", "compute.subnetworks.get", "monitoring.timeSeries.list"}, permission)
}

// Report is what a check found.
type Report struct {
	Identity string
	Missing  []Missing
	// Unchecked holds a sentence for each thing that could not be judged, with the reason.
	Unchecked []string
}

// Missing is the part of one file that the identity lacks.
type Missing struct {
	// Policy is Read, ReadBucket or an action.
	Policy      string
	Permissions []string
	// On is the project, the bucket or the account.
	On string
	// Advice says what to grant.
	Advice string
}

// Names lists the files of a cloud, "gcp" or "aws", without their endings.
func Names(cloud string) []string {
	paths, _ := fs.Glob(files, cloud+"/*") // Only a malformed pattern fails.
	for i, file := range paths {
		paths[i] = strings.TrimSuffix(path.Base(file), path.Ext(file))
	}
	return paths
}
