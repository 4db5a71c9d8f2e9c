package chart

import (
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/unstick-bot/unstick/internal/templatecall"
)

// methods are those that a template may call: on Helm's own objects, and on the versions and times that functions return.
var methods = templatecall.Methods{
	"Get": {chartFiles.Get}, "Glob": {chartFiles.Glob}, "AsConfig": {fileSet.AsConfig}, "AsSecrets": {fileSet.AsSecrets},
	"Has": {apiVersions.Has}, "Version": {kubeVersion.Version}, "GitVersion": {kubeVersion.GitVersion},

	"String": {kubeVersion.String, (*semver.Version).String, time.Time.String, time.Duration.String, time.Month.String, time.Weekday.String},
	"Major":  {kubeVersion.Major, (*semver.Version).Major}, "Minor": {kubeVersion.Minor, (*semver.Version).Minor},
	"Equal": {(*semver.Version).Equal, time.Time.Equal}, "Compare": {(*semver.Version).Compare, time.Time.Compare},

	"Patch": {(*semver.Version).Patch}, "Prerelease": {(*semver.Version).Prerelease}, "Metadata": {(*semver.Version).Metadata},
	"Original": {(*semver.Version).Original}, "SetPrerelease": {(*semver.Version).SetPrerelease}, "SetMetadata": {(*semver.Version).SetMetadata},
	"IncMajor": {(*semver.Version).IncMajor}, "IncMinor": {(*semver.Version).IncMinor}, "IncPatch": {(*semver.Version).IncPatch},
	"LessThan": {(*semver.Version).LessThan}, "LessThanEqual": {(*semver.Version).LessThanEqual},
	"GreaterThan": {(*semver.Version).GreaterThan}, "GreaterThanEqual": {(*semver.Version).GreaterThanEqual},

	"Unix": {time.Time.Unix}, "UnixMilli": {time.Time.UnixMilli}, "UnixMicro": {time.Time.UnixMicro}, "UnixNano": {time.Time.UnixNano},
	"Year": {time.Time.Year}, "YearDay": {time.Time.YearDay}, "Month": {time.Time.Month}, "Day": {time.Time.Day}, "Weekday": {time.Time.Weekday},
	"Hour": {time.Time.Hour}, "Minute": {time.Time.Minute}, "Second": {time.Time.Second}, "Nanosecond": {time.Time.Nanosecond},
	"UTC": {time.Time.UTC}, "Local": {time.Time.Local}, "Format": {time.Time.Format}, "IsZero": {time.Time.IsZero},
	"Add": {time.Time.Add}, "AddDate": {time.Time.AddDate}, "Sub": {time.Time.Sub}, "Before": {time.Time.Before}, "After": {time.Time.After},
	"Round": {time.Time.Round, time.Duration.Round}, "Truncate": {time.Time.Truncate, time.Duration.Truncate},
	"Hours": {time.Duration.Hours}, "Minutes": {time.Duration.Minutes}, "Seconds": {time.Duration.Seconds},
	"Milliseconds": {time.Duration.Milliseconds},
}
