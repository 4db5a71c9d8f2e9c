package github

import (
	"context"
	"crypto"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/unstick-bot/unstick/internal/restcall"
)

// installation signs requests as an App. Its tokens are good for one repository, and for contents and pull requests alone.
type installation struct {
	owner, name string
	// asApp signs with the App's key.
	asApp *github.Client

	mu      sync.Mutex
	token   string
	renewAt time.Time
}

// GitHub's tokens last an hour. Counting from our own clock makes a difference from GitHub's harmless.
const tokenLife = 50 * time.Minute

func (i *installation) sign(request *http.Request) error {
	i.mu.Lock()
	defer i.mu.Unlock()
	if time.Now().After(i.renewAt) {
		token, err := i.newToken(request.Context())
		if err != nil {
			return err
		}
		i.token, i.renewAt = token, time.Now().Add(tokenLife)
	}
	restcall.Bearer(request, i.token)
	return nil
}

// forget has the next request get a new token.
func (i *installation) forget() {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.renewAt = time.Time{}
}

func (i *installation) newToken(ctx context.Context) (string, error) {
	found, response, err := i.asApp.Apps.GetRepositoryInstallation(ctx, i.owner, i.name)
	if err != nil {
		return "", Explain(response, err, i.hint)
	}
	token, response, err := i.asApp.Apps.CreateInstallationToken(ctx, found.GetID(), &github.InstallationTokenOptions{
		Repositories: []string{i.name},
		Permissions:  &github.InstallationPermissions{Contents: new("write"), PullRequests: new("write")},
	})
	return token.GetToken(), Explain(response, err, i.hint)
}

func (i *installation) hint(status int) string {
	if status == http.StatusUnauthorized {
		return "check github.appID, the App's private key and this machine's clock"
	}
	return fmt.Sprintf("install the App on %s/%s, with write access to Contents and Pull requests", i.owner, i.name)
}

// appToken returns the JSON Web Tokens with which an App proves who it is.
func appToken(id int64, privateKey restcall.Token) restcall.Token {
	return func() (string, error) {
		text, err := privateKey()
		if err != nil {
			return "", err
		}
		key, err := ParsePrivateKey(text)
		if err != nil {
			return "", err
		}
		// GitHub takes at most ten minutes, and advises a minute's allowance for clocks.
		now, encode := time.Now(), base64.RawURLEncoding.EncodeToString
		claims := fmt.Appendf(nil, `{"iat":%d,"exp":%d,"iss":"%d"}`, now.Add(-time.Minute).Unix(), now.Add(5*time.Minute).Unix(), id)
		signed := encode([]byte(`{"alg":"RS256","typ":"JWT"}`)) + "." + encode(claims)
		digest := sha256.Sum256([]byte(signed))
		signature, err := rsa.SignPKCS1v15(nil, key, crypto.SHA256, digest[:])
		return signed + "." + encode(signature), err
	}
}

// ParsePrivateKey reads an App's key. Its error holds none of it.
func ParsePrivateKey(text string) (*rsa.PrivateKey, error) {
	if block, _ := pem.Decode([]byte(text)); block != nil {
		if key, err := x509.ParsePKCS1PrivateKey(block.Bytes); err == nil {
			return key, nil
		}
		parsed, _ := x509.ParsePKCS8PrivateKey(block.Bytes)
		if key, isRSA := parsed.(*rsa.PrivateKey); isRSA {
			return key, nil
		}
	}
	return nil, errors.New("the App's private key is not an RSA key in PEM form; use the .pem file that GitHub generated")
}
