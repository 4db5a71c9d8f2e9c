package field

import (
	"cmp"
	"strings"

	"github.com/unstick-bot/unstick/remediate/internal/source/repo"
	"github.com/unstick-bot/unstick/remediate/internal/source/yamltree"
)

// Image is a reference to a container image, in its parts.
type Image struct{ Name, Tag, Digest string }

// ParseImage splits NAME[:TAG][@DIGEST]. A registry's port belongs to the name.
func ParseImage(reference string) Image {
	var image Image
	image.Name, image.Digest, _ = strings.Cut(reference, "@")
	if colon := strings.LastIndex(image.Name, ":"); colon > strings.LastIndex(image.Name, "/") {
		image.Name, image.Tag = image.Name[:colon], image.Name[colon+1:]
	}
	return image
}

func (i Image) String() string {
	return i.Name + strings.TrimSuffix(":"+i.Tag, ":") + strings.TrimSuffix("@"+i.Digest, "@")
}

// Overridden returns the image as an entry of a kustomization's images leaves it.
func (i Image) Overridden(entry *yamltree.Node) Image {
	i.Name = cmp.Or(entry.Text("newName"), i.Name)
	if tag, digest := entry.Text("newTag"), entry.Text("digest"); tag != "" || digest != "" {
		i.Tag, i.Digest = tag, digest
	} else if suffix := entry.Text("tagSuffix"); suffix != "" {
		i.Tag, i.Digest = i.Tag+suffix, ""
	}
	return i
}

// imagePart returns the next string to change, and its new value, to bring an image closer to the wanted one.
func imagePart(node *yamltree.Node, want Image) (*yamltree.Node, string, error) {
	if node.Image == nil {
		return node, want.String(), nil
	}
	entry, have, original := node.Image.Entry, ParseImage(node.Value), ParseImage(node.Image.Original.Value)
	sets := func(key string) bool { return entry.Text(key) != "" }
	switch {
	case have.Name != want.Name && sets("newName"):
		return entry.Get("newName"), want.Name, nil
	case have.Tag != want.Tag && want.Tag != "" && sets("newTag"):
		return entry.Get("newTag"), want.Tag, nil
	case have.Digest != want.Digest && want.Digest != "" && sets("digest"):
		return entry.Get("digest"), want.Digest, nil
	case have.Name == want.Name && !sets("newTag") && !sets("digest") && !sets("tagSuffix"):
		return imagePart(node.Image.Original, Image{original.Name, want.Tag, want.Digest})
	}
	return nil, "", repo.Decline("The images entry at %s has no field for the part of the image that changes. Rewrite that entry.", entry.Place())
}
