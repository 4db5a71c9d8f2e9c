package nodepool

import "github.com/unstick-bot/unstick/internal/text"

// Obstacle says why the pool would launch nothing for a pod whatever its limits, or returns "".
func (v Verdict) Obstacle() text.Text {
	switch scarce := v.TooFewFit; {
	case scarce != nil:
		return text.Sprintf("the types that fit it would have %d of the %d values of %s that minValues asks for",
			len(scarce.Values), scarce.MinValues, scarce.Key)
	case len(v.Fitting) > 0:
		return ""
	case len(v.NotOffered) > 0:
		return "EC2 offers no type that fits it in a zone that it can use"
	case v.PortClash != nil:
		return "a DaemonSet would hold its host port"
	}
	return "no type that the pool allows would fit it"
}
