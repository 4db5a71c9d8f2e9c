package k8s

import (
	"testing"
	"testing/synctest"

	"k8s.io/apimachinery/pkg/watch"
)

func TestAWatchOfAnotherHistoryProvesNothingOnceTheServerHasPassedIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// etcd was restored to version 5, and the watch goes on from 10.
		server := &podServer{head: headAt("5", 2, "uid-a")}
		client := server.start(t)
		if client.CachedPods(t.Context()) != nil {
			t.Fatal("a watch that is ahead of the server proved the pods")
		}
		server.head = headAt("20", 2, "uid-a")
		if cachedPodsDuring(t, client, func() { server.send(watch.Modified, "b", "21") }) != nil {
			t.Error("the pods were proved without the restored etcd's changes from 6 to 10")
		}
	})
}
