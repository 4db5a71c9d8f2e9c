package github

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/unstick-bot/unstick/test/standin/tracker"
)

// AppID is that of an App which is installed on every Git repository.
const AppID = 4242

const installationID = "77"

var appKey = sync.OnceValue(func() *rsa.PrivateKey {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		panic(err)
	}
	return key
})

// AppKey returns the App's private key as GitHub hands it out. Each process makes its own.
func AppKey() string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(appKey())}))
}

type app struct {
	// tokens holds the repositories, without their owner, that each is good for.
	tokens map[string][]string
}

// RevokeAppTokens ends the tokens that the App has been given.
func (s *Server) RevokeAppTokens() { s.Locked(func() { clear(s.app.tokens) }) }

func (s *Server) serveApp() {
	s.app.tokens = map[string][]string{}
	s.Handle("GET "+api+"/repos/{owner}/{name}/installation", tracker.GetToken, asApp(func(r tracker.Request) tracker.Reply {
		if s.Repositories[nameOf(r)] == nil {
			return failure(http.StatusNotFound)
		}
		return ok(object{"id": json.Number(installationID)})
	}))
	s.Handle("POST "+api+"/app/installations/"+installationID+"/access_tokens", tracker.GetToken, asApp(s.createToken))
}

func (s *Server) createToken(r tracker.Request) tracker.Reply {
	var given struct {
		Repositories []string
		Permissions  struct {
			Contents     string
			PullRequests string `json:"pull_requests"`
		}
	}
	if err := r.Decode(&given); err != nil || len(given.Repositories) == 0 || given.Permissions.Contents == "" {
		return invalid("the token is not narrowed to its repositories, their contents and their pull requests")
	}
	for name, repository := range s.Repositories {
		if settings := repository.Settings(); strings.HasSuffix(name, "/"+given.Repositories[0]) && (settings.ReadOnly || settings.NoPullRequests) {
			return refuse(http.StatusUnprocessableEntity, "The permissions requested are not granted to this installation.")
		}
	}
	token := "ghs_" + rand.Text()
	s.app.tokens[token] = given.Repositories
	return created(object{"token": token, "expires_at": time.Now().Add(time.Hour)})
}

func asApp(handler func(tracker.Request) tracker.Reply) func(tracker.Request) tracker.Reply {
	return func(r tracker.Request) tracker.Reply {
		if !isAppToken(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")) {
			return refuse(http.StatusUnauthorized, "A JSON web token could not be decoded")
		}
		return handler(r)
	}
}

func isAppToken(token string) bool {
	parts := strings.Split(token, ".")
	if len(parts) != 3 {
		return false
	}
	decode := func(part string) []byte {
		decoded, _ := base64.RawURLEncoding.DecodeString(part)
		return decoded
	}
	var header struct{ Alg string }
	var claims struct {
		Iat, Exp int64
		Iss      json.Number
	}
	if json.Unmarshal(decode(parts[0]), &header) != nil || json.Unmarshal(decode(parts[1]), &claims) != nil {
		return false
	}
	digest, now := sha256.Sum256([]byte(parts[0]+"."+parts[1])), time.Now().Unix()
	current := claims.Iat <= now && now < claims.Exp && claims.Exp <= now+600
	return header.Alg == "RS256" && current && claims.Iss.String() == strconv.Itoa(AppID) &&
		rsa.VerifyPKCS1v15(&appKey().PublicKey, crypto.SHA256, digest[:], decode(parts[2])) == nil
}
