package scrub

import (
	"regexp"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
)

// Probe keeps the timing and the target. It drops the command, the headers and the query, which may hold a credential.
func Probe(probe *corev1.Probe) *corev1.Probe {
	if probe == nil {
		return nil
	}
	scrubbed := *probe
	scrubbed.ProbeHandler = corev1.ProbeHandler{TCPSocket: probe.TCPSocket, GRPC: probe.GRPC}
	if probe.Exec != nil {
		scrubbed.Exec = &corev1.ExecAction{}
	}
	if get := probe.HTTPGet; get != nil {
		scrubbed.HTTPGet = &corev1.HTTPGetAction{Path: probePath(get.Path), Port: get.Port, Host: get.Host, Scheme: get.Scheme}
	}
	return &scrubbed
}

// plainSegment matches a part of a path that is a short word or a version, such as "healthz" or "v1".
var plainSegment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([A-Z]?[a-z._-]{0,20}|v\d{1,2})$`) })

// probePath keeps only the plain parts, since a path can hold a token.
func probePath(path string) string {
	path, _, _ = strings.Cut(path, "?")
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if !plainSegment().MatchString(segment) {
			segments[i] = redacted
		}
	}
	return strings.Join(segments, "/")
}
