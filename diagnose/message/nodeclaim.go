package message

var unregisteredResource = compile(`Resource "([\w./-]{1,100})" was requested`)

// UnregisteredResource returns the resource that a NodeClaim's Initialized condition says its node does not offer, or "".
func UnregisteredResource(text string) string { return group(unregisteredResource, text) }
