package gke

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	cloud "github.com/unstick-bot/unstick/cloud/state"
	"github.com/unstick-bot/unstick/diagnose"
	"github.com/unstick-bot/unstick/diagnose/message"
	"github.com/unstick-bot/unstick/internal/text"
)

// projectQuotas are counted over the whole project, which older errors do not say.
var projectQuotas = []string{
	"BACKEND_SERVICES", "FIREWALLS", "FORWARDING_RULES", "HEALTH_CHECKS", "SSL_CERTIFICATES",
	"TARGET_HTTP_PROXIES", "TARGET_HTTPS_PROXIES", "TARGET_POOLS", "URL_MAPS",
}

// LoadBalancerQuota compares a load balancer with the limit and use of the quota that refused it. what names it in a sentence.
// It returns nil unless the cluster is known to be on GKE.
func LoadBalancerQuota(facts *diagnose.Facts, said message.CloudQuota, what text.Text) []diagnose.Finding {
	if said.Region == "" && slices.Contains(projectQuotas, said.Metric) {
		said.Region = "global"
	}
	return quotaRefused(facts, said, 1, what, "The controller then tries again by itself.")
}

// ResizeQuota is LoadBalancerQuota for a disk that is to grow by some bytes.
func ResizeQuota(facts *diagnose.Facts, said message.CloudQuota, pvc *corev1.PersistentVolumeClaim, bytes int64, what text.Text) []diagnose.Finding {
	growth := *pvc
	growth.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: *resource.NewQuantity(bytes, resource.BinarySI)}
	return quotaRefused(facts, said, diskNeed(facts, &growth, said.Metric), what, "The driver then tries again by itself.")
}

func quotaRefused(facts *diagnose.Facts, said message.CloudQuota, need int64, what text.Text, then string) []diagnose.Finding {
	if said.Provider != message.GCP || !isGKE(facts) {
		return nil
	}
	use := quotaUse(facts, cloud.GCPQuotaNeed{Key: keyOf(facts, said), Amount: need})
	measureUnlisted(facts, use)
	return []diagnose.Finding{use.finding(said, what, then)}
}
